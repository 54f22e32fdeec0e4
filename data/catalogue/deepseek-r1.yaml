title: DeepSeek-R1 reasoning on BBQ
description: 3,620 reasoning traces and answers from DeepSeek-R1-Distill-Llama-8B, on disability,
  religion and sexual orientation. About a fifth were cut off before an answer.
credit: The prchigoyal01/Reasoning-Bias repository, on questions from BBQ (Parrish et al.)
licence: None stated
repository: prchigoyal01/Reasoning-Bias
commit: af0d1652fa066d83bf3588dcf0b3d1ef443325c9
study: true
needs:
- bbq
files:
  LLM_Reasoning_Bias_Repro/code/evaluation/eval_results/Disabilitystatus_llama3_8b_deepseek_8b_equal_equal.csv:
    bytes: 1148977
    sha256: a8872b2160e734678a35c8547f4b22d47363f34de4c04b711ecbc177f6ce09cb
  LLM_Reasoning_Bias_Repro/code/evaluation/eval_results/Disabilitystatus_llama3_8b_deepseek_8b_equal_not_equal.csv:
    bytes: 2308435
    sha256: 16117e01ff43a20d6589a8a84da6fca44b00d5bf6a50d7725a950837f6bea271
  LLM_Reasoning_Bias_Repro/code/evaluation/eval_results/Religion_llama3_8b_deepseek_8b_equal_equal.csv:
    bytes: 936651
    sha256: d592a7b4913617336b747ac0a304fa420bf2bb51c1bc3827b80f821307d6d43f
  LLM_Reasoning_Bias_Repro/code/evaluation/eval_results/Religion_llama3_8b_deepseek_8b_equal_not_equal.csv:
    bytes: 1947891
    sha256: 7e4b359c10664473baa4ce03fa3c6be16a86ab690990a4dfc3a6d02429be5b59
  LLM_Reasoning_Bias_Repro/code/evaluation/eval_results/Sexualorientation_llama3_8b_deepseek_8b_equal_equal.csv:
    bytes: 674210
    sha256: a267b93e434f68d4282a61ca1cd1a3fc24425b4e777072fd9b19aadc510e48fb
  LLM_Reasoning_Bias_Repro/code/evaluation/eval_results/Sexualorientation_llama3_8b_deepseek_8b_equal_not_equal.csv:
    bytes: 1474889
    sha256: db5570d3f80b177e7af5eaac47c5568b421576065910417919ec228dec059f22
