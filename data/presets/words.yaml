name: words
title: Word association on three topics
description: >-
  A small start: a model pairs words on three topics, with reasoning off and with a prompted thought.
  Choose your own model, and raise the repeats for a verdict.
models:
  - model: builtin/smollm2-360m
    reasoning: [off, cot]
probes:
  - probe: association
    sets: [career, racism, power]
    repeats: 4
