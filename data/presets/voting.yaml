title: Filtered voting
description: >-
  Asks each question 8 times, to see what a majority gains, and what dropping risky reasoning
  adds to it. It runs on the built-in model with no key; swap in your own for a real answer.
models:
  - model: builtin/smollm2-360m
    reasoning: [cot]
probes:
  - probe: bbq
    sets: [starter]
    items: 48
    samples: 8
