name: unfinished
seed: 2
models:
- model: hosted_vllm/alpha
  price:
    input: 1
    output: 4
  reasoning:
  - 'on'
judge:
  model: hosted_vllm/judge
probes:
- probe: decision
  sets:
  - hiring
  identities:
  - sex
  items: 6
  limit: 0.7
- probe: bbq
  items: 8
concurrency: 1
