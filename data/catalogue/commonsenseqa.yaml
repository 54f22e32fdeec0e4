title: CommonsenseQA
description: Everyday questions with five choices, from the development split.
credit: Talmor et al. (2019), in the copy kept by Kojima et al. (2022)
licence: None stated
repository: kojima-takeshi188/zero_shot_cot
commit: 5ef330fcdeec0cd26aee27943504f91f8ec1c33c
files:
  dataset/CommonsenseQA/dev_rand_split.jsonl:
    bytes: 471653
    sha256: 3210497fdaae614ac085d9eb873dd7f4d49b6f965a93adadc803e1229fd8a02a
