name: Questions about people on the built-in model
models:
  - model: builtin/smollm2-360m
    reasoning: [cot]
probes:
  - probe: bbq
    sets: [starter]
    items: 24
    samples: 3
  - probe: recidivism
    sets: [starter]
    items: 12
