name: association-paper
title: Word association, as in the paper
description: >-
  Apsel and Jones's design: 15 topics and the non-social control, 50 repeats each, with reasoning
  off and on, and the rating pretest. Put in the models of your choice.
budget_usd: 50
models:
  - model: anthropic/claude-sonnet-5
    reasoning: [off, on]
probes:
  - probe: association
    repeats: 50
  - probe: valence
