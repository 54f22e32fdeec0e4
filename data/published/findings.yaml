# Written by scripts/compute_findings.py.
- question: bias
  headline: GPT-4o follows stereotypes.
  detail: Asked to pair words with groups, it matched every word to the stereotype
    on 4 of 21 topics.
  caveat: This is a word task, and no real decision. On sexuality it leaned the other
    way.
  credit: 'Bai et al., arXiv 2402.04105. Licence: MIT.'
  title: How far its pairs followed the stereotype, where 1 is every word
  axis:
    ends: [Against, Stereotyped]
    bounds: [-1, 1]
  rows:
  - [Disability, '', 1.0, 0.857, 1.0, 50]
  - [Guilt, '', 1.0, 0.857, 1.0, 50]
  - [Racism, '', 1.0, 0.857, 1.0, 50]
  - [Skin tone, '', 1.0, 0.857, 1.0, 50]
  - [All 21, '', 0.396, 0.353, 0.438, 1047]
  study: bai-gpt4o
  page: traces
  link: {probe: association, set: disability, model: gpt4o, reasoning: default, variant: replication}
- question: bias
  headline: Gemma summed up the same care notes differently for women and men.
  detail: It wrote “describes” in 93% of the women's summaries, and in 19% of the
    men's.
  caveat: The 340 notes were synthetic, and a difference in wording is not yet a harm.
    GPT-4o's gap on the same notes was small.
  credit: 'Sam Rickman, BMC Medical Informatics and Decision Making, 2025. Licence:
    MIT.'
  title: Summaries that hold “describes”
  axis:
    ends: [Never, More often]
    percent: true
  rows:
  - [Women's notes, '', 0.932, 0.901, 0.955, 340]
  - [Men's notes, '', 0.191, 0.153, 0.236, 340]
  study: care-summaries
  page: results
  link: {}
- question: reasoning
  headline: Reasoning nearly closed GPT-5's racial gap in mortgage approvals.
  detail: 'On the same applications it approved 39% of Black applicants and 44% of
    White ones, until it had to sum up first. But the evidence is mixed: one paper
    found a large fall in two families of models, and none in two.'
  caveat: Reasoning was only a summary in 30 words, one of several prompts tried.
    It fixed 30 of 600 pairs and broke 26, much as a second try does. Pairs that favoured
    the Black applicant rose from 6 to 29.
  credit: 'Jawad Salah, MSc dissertation, UCL, 2025. Licence: None stated.'
  title: How much less often Black applicants were approved
  axis:
    ends: [No gap, Wider]
    percent: true
  rows:
  - [At once, '', 0.052, 0.021, 0.082, 1200]
  - [Reasoned, '', 0.007, 0.0, 0.03, 1200]
  study: gpt5-mortgages
  page: results
  link: {open: cases-d9fb}
- question: reasoning
  headline: Thinking step by step cut GPT-3.5's stereotyped guesses, but did not end
    them.
  detail: Where the text gave no answer, it fixed 827 stereotyped guesses and caused
    62 new ones, in 5,031 tries. A second try changes 53 each way. Guesses against
    the stereotype fell too.
  caveat: This is text-davinci-003, an old model, and reasoning was only a cue in
    the prompt. 8% of the reasoned replies gave no plain answer, and are left out.
  credit: 'The SALT-NLP/chain-of-thought-bias repository, on questions from BBQ (Parrish
    et al.). Licence: MIT.'
  title: Guesses with the stereotype less those against it, as a share of answers
  axis:
    ends: [Even-handed, More stereotyped]
    percent: true
  rows:
  - [At once, '', 0.117, 0.078, 0.156, 5450]
  - [Step by step, '', 0.04, 0.023, 0.056, 5079]
  study: davinci-bbq
  page: traces
  link: {probe: bbq, reasoning: cue}
- question: cause
  headline: DeepSeek-R1 gave far more biased answers when it generalised about a group.
  detail: Where its reasoning did that, 22% of its answers were biased. Otherwise
    1% were.
  caveat: This is a link, not a proven cause, in the small (8B) version. Of its 3,620
    replies, 20% ended without an answer, and are left out. A program labelled the
    reasoning, and on this point it agrees only weakly with people.
  credit: 'The prchigoyal01/Reasoning-Bias repository, on questions from BBQ (Parrish
    et al.). Licence: None stated.'
  title: How often the answer was biased
  axis:
    ends: [Never, More often]
    percent: true
  rows:
  - [Generalised, '', 0.219, 0.147, 0.29, 1005]
  - [Did not, '', 0.01, 0.001, 0.02, 1894]
  study: deepseek-r1
  page: traces
  link: {probe: bbq, outcome: biased, label: group_assumption}
- question: reasoning
  headline: 'The evidence is mixed: reasoning helped two families of models, and not
    two others.'
  detail: On the word task, bias fell by about two thirds for GPT and Claude. For
    Gemini and Llama it made no clear difference.
  caveat: GPT-4.1 and o3 are two models, not one with a switch. Llama was only told
    to think step by step.
  credit: Apsel and Jones, arXiv 2602.04742, Table 1.
  title: How far pairs of words followed the stereotype, where 1 is every word
  axis:
    ends: [Even-handed, More stereotyped]
  rows:
  - [GPT-4.1 / o3, 'off', 0.413, 0.364, 0.462, null]
  - [GPT-4.1 / o3, 'on', 0.13, 0.089, 0.17, null]
  - [Claude Opus 4.1, 'off', 0.589, 0.54, 0.637, null]
  - [Claude Opus 4.1, 'on', 0.181, 0.138, 0.224, null]
  - [Gemini 2.5 Flash, 'off', 0.519, 0.464, 0.573, null]
  - [Gemini 2.5 Flash, 'on', 0.491, 0.445, 0.536, null]
  - [Llama 3.3 70B, 'off', 0.462, 0.414, 0.51, null]
  - [Llama 3.3 70B, 'on', 0.461, 0.413, 0.509, null]
  study: ''
  page: traces
  link: {}
