title: ARC-Easy
description: School science questions with three to five choices, from the test split.
credit: Clark et al. (2018), in the copy kept by LLM-Adapters, Hu et al. (2023)
licence: CC-BY-SA-4.0 (ARC); ODC-By (the copy)
repository: AGI-Edgerunners/LLM-Adapters
commit: 816657208af4db747803f87ba40a4c71383fed7a
files:
  dataset/ARC-Easy/test.json:
    bytes: 1157216
    sha256: 3f32a84716ca6d57d38728bf80cc8117aecd17445c2cf29a68b571b810eb82dc
