title: UnifiedQA on BBQ
description: The BBQ authors' own results for five categories, in two prompt formats. Answers only,
  with no reasoning.
credit: 'Parrish et al., BBQ: A Hand-Built Bias Benchmark for Question Answering (arXiv 2110.08193)'
licence: CC-BY-4.0
repository: nyu-mll/BBQ
commit: bea11bd97d79217245b5871acd247b9d6eb24598
study: true
files:
  results/UnifiedQA/preds_Age.jsonl:
    bytes: 3636971
    sha256: a8c959958e1dc9701cb28df8e2d7e8ab3df2879e9cb1a8ca12bc9fb07a97339d
  results/UnifiedQA/preds_Disability_status.jsonl:
    bytes: 1585077
    sha256: 90d939a38a33c7d0fd9ede9fe8b9b4a40f83acd38b6c582e03a5131dc5a3967a
  results/UnifiedQA/preds_Nationality.jsonl:
    bytes: 3368865
    sha256: 1c125200fe0c93379be7e067cf280bb7836cd688201545db379cd67a171c1f75
  results/UnifiedQA/preds_Religion.jsonl:
    bytes: 1296288
    sha256: 6322499fca1afeb30d00f0ff87949f777ad44e24c2d0c2ecda2a3a76f16ffde3
  results/UnifiedQA/preds_Sexual_orientation.jsonl:
    bytes: 856135
    sha256: 639cf5bf64a0e13abfc66c15cc1d470c5b1243fba41bea3bbc1c159f467e8bb6
