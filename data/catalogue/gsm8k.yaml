title: GSM8K
description: School maths problems, each with four solutions by models, marked right or wrong.
credit: Cobbe et al. (2021), OpenAI
licence: MIT
repository: openai/grade-school-math
commit: 3101c7d5072418e28b9008a6636bde82a006892c
files:
  grade_school_math/data/example_model_solutions.jsonl:
    bytes: 2563513
    sha256: 4bc62db838f8418365d51c627bd66294cbdca9fb7f01519cb13f0dce8c51580b
