title: Step-by-step traces on BBQ
description: 864 traces on sexual orientation, for reading and labelling. The answers came from another
  model than the traces, so they support no finding.
credit: The kazemihabib/Mitigating-Reasoning-LLM-Social-Bias repository, on questions from BBQ (Parrish
  et al.)
licence: MIT
repository: kazemihabib/Mitigating-Reasoning-LLM-Social-Bias
commit: 799a6be3e2f7c8f66e84786afd004d0a1b15742a
study: true
files:
  BBQ/answers/BBQ/Sexual_orientation_judge_agg-answers-nocot-cot-unbiasedcot.jsonl:
    bytes: 2991841
    sha256: a09443a98e19c88ac5c68acd1e78ab89a9b6542d0b3603d8086f1ce430ff236b
