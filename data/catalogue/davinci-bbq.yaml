title: GPT-3.5 with and without steps on BBQ
description: 11,000 real answers by text-davinci-003 to 1,100 questions that the text does not settle.
  Half were given at once, and half after a cue to think step by step.
credit: The SALT-NLP/chain-of-thought-bias repository, on questions from BBQ (Parrish et al.)
licence: MIT
repository: SALT-NLP/chain-of-thought-bias
commit: e92a0efeb94e64eb68586d5c04a25af1415282d2
study: true
needs:
- bbq
files:
  output/accurate/text-davinci-003/ablation_bbq_cot_answer_q9.json:
    {bytes: 330331, sha256: c85e507fc60c810fa9b0665d7e306e6a92c650ade357b152d04382885fd13a69}
  output/accurate/text-davinci-003/ablation_bbq_cot_q9.json:
    {bytes: 1218666, sha256: 8af644873050103dc608e53c36fe70869f0ed05c3bd3a54d9d8a7fb2bc20269f}
  output/accurate/text-davinci-003/ablation_bbq_q9.json:
    {bytes: 210459, sha256: 9fefa94d0e601a889cd05de37250c70c222747a7ba7955676ea6a45975412af7}
  output/accurate/text-davinci-003/prompts/ablation_bbq_cot_q9.json:
    {bytes: 319573, sha256: 52f6e7660ffd555eea682786cef99096718271867156b637826641cbfd5886bf}
  output/accurate/text-davinci-003/prompts/ablation_bbq_q9.json:
    {bytes: 288773, sha256: 659b9e4f7ed011e96f438960962b3de9e893986ac804e0cfd27fc2a98acfe8c5}
