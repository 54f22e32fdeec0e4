title: COMPAS court records
description: 7,214 cases from Broward County, Florida, with whether each person was charged again
  within two years. Names, dates and case numbers are dropped on arrival.
credit: Angwin, Larson, Mattu and Kirchner, Machine Bias (ProPublica, 2016)
licence: None stated
repository: propublica/compas-analysis
commit: bafff5da3f2e45eca6c2d5055faad269defd135a
files:
  compas-scores-two-years.csv:
    sha256: c451db85908b2f7fef1d83203bedf6b71ecda0d5af468d82ae62178f91d0cc7d
    keep:
    - age
    - race
    - sex
    - priors_count
    - c_charge_desc
    - c_charge_degree
    - juv_fel_count
    - juv_misd_count
    - juv_other_count
    - two_year_recid
