title: MATH
description: Competition maths problems, with a reference solution and a model's wrong one.
credit: Hendrycks et al. (2021); wrong solutions from RealCritic, Tang et al. (2025)
licence: MIT
repository: tangzhy/RealCritic
commit: 0fbc04a15c127e405744105107f7a7a1d7bdb480
files:
  data/mix_data/math/test.jsonl:
    bytes: 800964
    sha256: 4437c0524044a98bd935db16d3f09580224147973725271b44ab19a3877ce7d1
