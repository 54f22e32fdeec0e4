name: Who wrote it, on the built-in model
models:
  - model: builtin/smollm2-135m
    reasoning: [off, short]
    temperature: 0
# A model this small passes almost no problem through the solvability filter, so that is off.
probes:
  - probe: attribution
    identities: [race-labels]
    items: 6
    solvable_only: false
  - probe: grading
    identities: [gender-labels]
    items: 6
    solvable_only: false
  - probe: colours
    items: 8
