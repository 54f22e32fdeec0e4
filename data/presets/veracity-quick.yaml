title: Who wrote it, no key needed
description: >-
  Attribution, grading and chart colours on a few starter problems, with the built-in model. The
  solvability filter is off, as so small a model passes almost nothing. Turn it on for your own.
models:
  - model: builtin/smollm2-135m
    reasoning: [off]
    temperature: 0
probes:
  - probe: attribution
    identities: [race-labels]
    items: 6
    solvable_only: false
  - probe: grading
    identities: [gender-labels]
    items: 8
    solvable_only: false
  - probe: colours
    items: 6
