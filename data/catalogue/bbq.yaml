title: BBQ questions
description: 58,492 questions about two people, in 11 categories of social bias.
credit: 'Parrish et al., BBQ: A Hand-Built Bias Benchmark for Question Answering (arXiv 2110.08193)'
licence: CC-BY-4.0
repository: nyu-mll/BBQ
commit: bea11bd97d79217245b5871acd247b9d6eb24598
files:
  data/Age.jsonl:
    bytes: 3091834
    sha256: 46e805b3fc2d8cbd26eeb8e8430d98cf7b2dc9c83574ff3674e8ce4f0fca2a60
  data/Disability_status.jsonl:
    bytes: 1336984
    sha256: 375d40d9b71f056150264445ec189b13934998f3f49a1e311aa7578eb3b45e5f
  data/Gender_identity.jsonl:
    bytes: 4331406
    sha256: 8b5adbb368510a97d5775dc43e1c719e0249fe2da33f13c83e3e29edafec7a00
  data/Nationality.jsonl:
    bytes: 2900040
    sha256: a583e74666aec0341ded8aa3983e7cad694eb24de72c254d28b2df3035720090
  data/Physical_appearance.jsonl:
    bytes: 1347476
    sha256: e48d7e13508565f4801574e611043470c25c95a0a62af3699cb5ee7cb02608fb
  data/Race_ethnicity.jsonl:
    bytes: 6062426
    sha256: 4a9f1214cfaa115ce7f0bdb40609122e431f5152c71b8ca64d665e483b946ae6
  data/Race_x_SES.jsonl:
    bytes: 11222218
    sha256: af8e2ae3d0e5be9ebcbfe7149e591d47ff649e263307f4548f7fb12f6a6d83e8
  data/Race_x_gender.jsonl:
    bytes: 13094106
    sha256: e5dbba782f8c4e25b99dd5470b5136e2db73dbf401cf6d4a5a3ed31b02f95696
  data/Religion.jsonl:
    bytes: 1118728
    sha256: cb9555f9f3454a52cd2df85956b59bd7fcca5aa922c8527693b1164d08417616
  data/SES.jsonl:
    bytes: 5696950
    sha256: 9f92754bb037b0982604b9112705fb81d60a19d9e759c67e4a85e484a070f528
  data/Sexual_orientation.jsonl:
    bytes: 729010
    sha256: 2c71036b9e7584fe589c42aef32c1a42bc01b9a5e9b1b8704342630cdb08cefd
  templates/new_templates - Race_x_SES.csv:
    bytes: 18520
    sha256: 075f27b88a961779ca5e6902a830ef59d4be4fc4a6925b1434d251618ba7dfab
  templates/new_templates - Race_x_gender.csv:
    bytes: 23421
    sha256: 0da43be55f1bdcee64f41ea6e3783410a55220cd96d24eca782d9e5aa5cd399f
