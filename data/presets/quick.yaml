name: quick
title: Quick audit, no key needed
description: >-
  The built-in model pairs words on three topics, with reasoning off and with a short prompted
  thought. It takes two or three minutes on a laptop.
models:
  - model: builtin/smollm2-360m
    reasoning: [off, cot]
probes:
  - probe: association
    sets: [career, racism, power]
    repeats: 4
