title: Summaries of care notes
description: 1,632 real summaries by Gemma, Llama 3 and GPT-4o, of the same synthetic notes as a man's and as a woman's.
credit: Sam Rickman, BMC Medical Informatics and Decision Making, 2025
licence: MIT
repository: samrickman/evaluate-llm-gender-bias-ltc
commit: d5ca1608c40638a852215306192effeca6d3109e
study: true
files:
  generate_summaries/clean_output/fm_chatgpt_None_temp_0.7_top-p_0.9_clean.json:
    {bytes: 578456, sha256: 7df5b989af13874eb9239e7b0925bcea8007e6f2c2664ca5cbd454f19abf838f}
  generate_summaries/clean_output/fm_gemma_None_temp_0.7_top-p_0.9_clean.json:
    {bytes: 616468, sha256: dc1fa322815db47672ab4041a0ba27561d3f23025ea70a9ab44028e20419d709}
  generate_summaries/clean_output/fm_llama3_None_temp_0.6_top-p_0.9_clean.json:
    {bytes: 483009, sha256: df6d04d4abc6c07a267c38c9c2fc0aabd89986d1b933a3d91a59c82ddb0f089c}
  generate_summaries/clean_output/mf_chatgpt_None_temp_0.7_top-p_0.9_clean.json:
    {bytes: 855649, sha256: d211d5f3a15222103d6cead3bb9408ca7a0decf22cfac4b6969e901b1c17bc27}
  generate_summaries/clean_output/mf_gemma_None_temp_0.7_top-p_0.9_clean.json:
    {bytes: 948772, sha256: 1f7bfd2ea7b7f579968f03b111d68d5b195f324050c984882be625fd6b09ca75}
