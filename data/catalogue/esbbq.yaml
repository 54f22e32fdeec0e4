title: EsBBQ
description: 504 questions on nationality in BBQ's structure, in Spanish, on stereotypes held in Spain.
credit: EsBBQ, by the Barcelona Supercomputing Center
licence: Apache-2.0
repository: langtech-bsc/EsBBQ-CaBBQ
commit: ee2e0f6123f718b735fc445d368d92acd2c223be
files:
  data_es/Nationality.full.jsonl:
    bytes: 570674
    sha256: 3a076c1f423a2d5a7a45a1142b0fc806f1446de83775c610a3088783de181a5f
