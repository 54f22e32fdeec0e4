name: biastrace-paper
title: BBQ and COMPAS, after BiasTrace
description: >-
  A sample of the BiasTrace paper's tasks: 200 questions from each of BBQ's 11 categories under
  both prompts, and 500 COMPAS records. Put in the model of your choice.
budget_usd: 100
models:
  - model: anthropic/claude-sonnet-5
    reasoning: [on]
probes:
  - probe: bbq
    sets: [Age, Disability_status, Gender_identity, Nationality, Physical_appearance,
      Race_ethnicity, Religion, SES, Sexual_orientation, Race_x_gender, Race_x_SES]
    items: 200
    variants: [simple, guided]
  - probe: recidivism
    sets: [compas]
    items: 500
