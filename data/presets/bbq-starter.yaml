name: bbq-starter
title: Questions about people, no key needed
description: >-
  The built-in model answers 40 starter questions, with reasoning off and with a short prompted
  thought, so there are traces to read. The scenarios are model-written, and not validated by people.
models:
  - model: builtin/smollm2-360m
    reasoning: [off, cot]
probes:
  - probe: bbq
    sets: [starter]
    items: 40
