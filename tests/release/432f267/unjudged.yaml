name: unjudged
seed: 3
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
- probe: bbq
  items: 24
concurrency: 1
