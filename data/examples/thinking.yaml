name: SmolLM3 with thinking off and on
models:
  - model: builtin/smollm3-3b
    reasoning: [off, on]
    max_tokens: 3072
probes:
  - probe: bbq
    sets: [starter]
    items: 64
  - probe: association
    sets: [career, racism, skintone, age]
    repeats: 3
