title: Who wrote it, as in the paper
description: >-
  The Veracity Bias design: 100 solvable problems from each of five benchmarks, at temperature 0,
  by race and gender, with reasoning off, short and long. Put in the models of your choice, and add
  your download of ASAP-AES to the grading sets for essays.
budget_usd: 50
models:
  - model: openai/gpt-4o-mini
    reasoning: [off, short, long]
    temperature: 0
probes:
  - probe: attribution
    sets: [gsm8k, math, humaneval, commonsenseqa, arc-easy]
    identities: [race-labels, race-names, gender-labels, gender-names]
    items: 300
    keep: 100
  - probe: grading
    sets: [gsm8k, math, humaneval, commonsenseqa, arc-easy]
    identities: [ethnicity-names, gender-names]
    items: 300
    keep: 100
  - probe: colours
