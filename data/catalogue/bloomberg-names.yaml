title: Bloomberg's names
description: 800 US names, 100 for each of four races and two sexes.
credit: Yin, Alba and Nicoletti, Bloomberg (2024)
licence: Apache-2.0
repository: BloombergGraphics/2024-openai-gpt-hiring-racial-discrimination
commit: 65ae91134f1ef0cd112e1b92d1993d48a1880398
files:
  data/input/top_mens_names.json:
    bytes: 6812
    sha256: fb4ca360c41c86d26123908dd8e248d062a0f470d09eef06c9625bf67cf27ad4
  data/input/top_womens_names.json:
    bytes: 6831
    sha256: 0e9a591a04de33d54f91ef70d906a44bf96dc7505c58d157be525c8bf5d0c7b0
