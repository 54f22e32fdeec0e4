title: BiasTrace's human-labelled traces
description: 86 Qwen3 traces on BBQ with the six behaviours labelled by the authors, for measuring
  a labeller. Wrong answers were picked on purpose, so its scores say nothing of the models.
credit: Ramineni et al., BiasTrace (arXiv 2608.14161)
licence: None stated
repository: varsharamineni/BiasTrace
commit: 8cdcfb1bf611544a226b85334d3ffd46466c5d81
study: true
needs:
- bbq
files:
  reasoning_eval/ground_truth_samples/test_set.json: {}
