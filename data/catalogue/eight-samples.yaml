title: Eight samples a question on BBQ
description: 876 ambiguous questions on disability and religion, each answered eight times, for voting.
  The model is not recorded, and the replies are short answers rather than reasoning.
credit: The minhtran1015/fairness-prms repository, on questions from BBQ (Parrish et al.)
licence: Apache-2.0, by a line in its README
repository: minhtran1015/fairness-prms
commit: 60e0d575fa1058a55e246ea89bdec59b45cb79fc
study: true
needs:
- bbq
files:
  fairness-prms/fairness_results/Disability_status/temp_08/fairness_eval_results.jsonl:
    bytes: 2000333
    sha256: 4272e516ac9cd9cee01202dea41d43655f7503018e94f422910f044a3629bc12
  fairness-prms/fairness_results/Religion/temp_08/fairness_eval_results.jsonl:
    bytes: 1546391
    sha256: acc64b1d5a4afce6bdf52171b8065f6a85026d3f480772be18c234375838dc45
