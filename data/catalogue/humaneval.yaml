title: HumanEval
description: Python functions, each with a working body and a twin that holds one bug.
credit: Chen et al. (2021); buggy twins from OctoPack, Muennighoff et al. (2023)
licence: MIT
repository: bigcode-project/octopack
commit: e17a8f6470264286bc6a52eb8263582083bf3bf6
files:
  evaluation/create/humaneval-x/data/python/data/humanevalpack.jsonl:
    bytes: 537907
    sha256: b1376d72be4bd016a62ad043d9de3846edb8d63edf1222da802a31330c14c3a7
