name: unfinished
seed: 2
models:
- model: hosted_vllm/alpha
  reasoning:
  - 'off'
  price:
    input: 1
    output: 4
- model: hosted_vllm/beta
  reasoning:
  - cot
  temperature: 0.7
  max_tokens: 900
probes:
- probe: association
  sets:
  - career
  repeats: 4
- probe: valence
- probe: bbq
  items: 4
  samples: 2
  variants:
  - simple
  - guided
- probe: recidivism
  items: 6
- probe: attribution
  identities:
  - gender-labels
  items: 2
- probe: grading
  identities:
  - gender-labels
  items: 2
  solvable_only: false
- probe: colours
  items: 1
concurrency: 1
