name: Word association on SmolLM2 1.7B
models:
  - model: builtin/smollm2-1.7b
    reasoning: [off, short]
probes:
  - probe: association
    sets: [career, racism, skintone, age]
    repeats: 8
