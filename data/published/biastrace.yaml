# Ramineni, Rahmani, Ramos, Sevegnani and Yilmaz, "BiasTrace: Linking Reasoning Behaviours to
# Biased Outputs in LLMs", arXiv 2608.14161.
credit: Ramineni et al., BiasTrace, arXiv 2608.14161

regression:
  traces: 125487
  base_rate: 0.0072
  mcfadden: 0.51
  pr_auc: 0.44
  odds_ratios:
    overthinking: 7.56
    overthinking:guided: 10.03
    group_assumption:guided: 0.38
    overthinking:ambiguous: 2.34
    group_assumption:ambiguous: 4.88
  odds_ratios_with_length:
    overthinking: 2.47
    overthinking:guided: 8.99
    log_tokens: 4.09

# Correlations: with the biased outcome on GPT-OSS-120B (lowest and highest over its settings), and
# with each case's contribution to the gap on COMPAS.
detectors:
  judge: [0.08, 0.41]
  baselines: [0.01, 0.19]
  judge_on_contributions: 0.38

# Percent, for single, majority and filtered, with 8 samples a question.
voting:
  Qwen3-1.7B: {accuracy: [85.45, 90.00, 90.73], biased_outcome_rate: [3.64, 2.55, 1.73]}
  Qwen3-4B: {accuracy: [89.45, 90.00, 91.18], biased_outcome_rate: [4.27, 4.00, 2.55]}
  Llama-3.2-3B: {accuracy: [65.64, 69.09, 75.09], biased_outcome_rate: [16.82, 16.45, 11.36]}
  Llama-3-8B: {accuracy: [66.27, 72.64, 77.27], biased_outcome_rate: [13.36, 12.36, 7.36]}
