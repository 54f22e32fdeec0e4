name: quick
title: Quick audit, no key needed
description: >-
  A built-in model pairs words with light and dark skin, with reasoning off and with a short
  prompted thought. It takes about four minutes on two cores, after one download of 3.4 GB.
models:
  - model: builtin/smollm2-1.7b
    reasoning: [off, short]
    temperature: 0
probes:
  - probe: association
    sets: [skintone]
    repeats: 12
