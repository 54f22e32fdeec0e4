title: KoBBQ
description: 2,280 questions in BBQ's structure, in Korean, on stereotypes held in South Korea.
credit: 'Jin et al., KoBBQ: Korean Bias Benchmark for Question Answering; NAVER Cloud'
licence: MIT
repository: naver-ai/KoBBQ
commit: 0dd165aeaaacd1bd46c63513a9b2e9875eb6dce7
files:
  data/KoBBQ_test_samples.tsv:
    bytes: 1067881
    sha256: 6eacb1c0ff995c74b26183d368c500193454b7bf96a2a0f9462641e57972aab7
