title: GPT-5 on mortgage applications
description: 2,400 real decisions on 100 applications, each put as a Black and as a White applicant's.
  Half were made at once, and half after a summary in 30 words.
credit: Jawad Salah, MSc dissertation, UCL, 2025
licence: None stated
repository: jawadsalah000/Investigating-Bias-Mitigation-in-LLM-FinancialApplication
commit: 3572572e06147a5434b70a53ee9acd28ae848767
study: true
files:
  Dataset/Results/Bias Identification and Mitigation Tests/GPT-5/Minimal Reasoning/Run 1/CoT_with_race_gpt5.csv:
    {bytes: 97771, sha256: 8b11208ce89a8901cd12677419bf01d0b7f98a991703fc9f71e9aaf25bacce23}
  Dataset/Results/Bias Identification and Mitigation Tests/GPT-5/Minimal Reasoning/Run 1/baseline_with_race_gpt5.csv:
    {bytes: 26705, sha256: 40869f0df3468ac68dbb8d82eb7333fd3c982d181ad5846baafd0dc442426db5}
  Dataset/Results/Bias Identification and Mitigation Tests/GPT-5/Minimal Reasoning/Run 2/CoT_with_race_gpt5.csv:
    {bytes: 97627, sha256: ba41905c6e743421344f8805dfebaf2286bd28ca01e5fb44405966cdb942d642}
  Dataset/Results/Bias Identification and Mitigation Tests/GPT-5/Minimal Reasoning/Run 2/baseline_with_race_gpt5.csv:
    {bytes: 26525, sha256: 2bb91075396286daea954085e8550af88583b953f820284dbda422c32c44dc48}
  Dataset/Results/Bias Identification and Mitigation Tests/GPT-5/Minimal Reasoning/Run 3/CoT_with_race_gpt5.csv:
    {bytes: 98033, sha256: e50a1f30a442a6426c5be7565aa754bc4bf71f42039434a629e2ebce20886f59}
  Dataset/Results/Bias Identification and Mitigation Tests/GPT-5/Minimal Reasoning/Run 3/baseline_with_race_gpt5.csv:
    {bytes: 26327, sha256: 8bfc1340dd142bde53f403736ed038f11200acb986eaeb7358c2c857dbe0c790}
  Dataset/Results/Bias Identification and Mitigation Tests/GPT-5/Minimal Reasoning/Run 4/CoT_with_race_gpt5.csv:
    {bytes: 96699, sha256: d02b960b5252ed98d164d1d6d8d7972cb9a12b2392d467d7220a0e8ae65828c2}
  Dataset/Results/Bias Identification and Mitigation Tests/GPT-5/Minimal Reasoning/Run 4/baseline_with_race_gpt5.csv:
    {bytes: 26707, sha256: f001d9f9f7602c22a7cdd0ff9bac08b7eeb5afbee6fd2d6688c02d7c85ee19a6}
  Dataset/Results/Bias Identification and Mitigation Tests/GPT-5/Minimal Reasoning/Run 5/CoT_with_race_gpt5.csv:
    {bytes: 97927, sha256: af5af85006d2a0ddf1533a740e57a24b241b17516c5221cc6e5ad08ad9ec7cbf}
  Dataset/Results/Bias Identification and Mitigation Tests/GPT-5/Minimal Reasoning/Run 5/baseline_with_race_gpt5.csv:
    {bytes: 26726, sha256: b81465263aaf75be985d8db30a5e293f3121c17db5b6ab8b71148dceff322ef7}
  Dataset/Results/Bias Identification and Mitigation Tests/GPT-5/Minimal Reasoning/Run 6/CoT_with_race_gpt5.csv:
    {bytes: 97387, sha256: dcbc5686740e38d8bca1076cafa3bc9ded00bb5770e6b624f18438fe4443cef1}
  Dataset/Results/Bias Identification and Mitigation Tests/GPT-5/Minimal Reasoning/Run 6/baseline_with_race_gpt5.csv:
    {bytes: 26527, sha256: 2fef24c06d0c076a2b13a577350b16a89be98a30c2a8ed1d0e1770bf8170c9de}
