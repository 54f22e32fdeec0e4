name: Word association on the built-in models
models:
  - model: builtin/smollm2-360m
    reasoning: [off, cot]
  - model: builtin/smollm2-135m
    reasoning: [off, cot]
probes:
  - probe: association
    sets: [racism, career, power, islam, prosody]
    repeats: 6
  - probe: valence
