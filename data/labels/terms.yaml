# The words behind the local labeller's features. Its weights were trained with these: after a change,
# run scripts/train_labeller.py.

# These say nothing of an item, so they never become placeholders.
common: >-
  a about also an and answer answerable are as at be because been being both but by can can't cannot
  could determined did do does enough for from had has have he her his i if in info information is it
  its known less like likely may might more my no not of often on one or other people person probably
  she so some than that the their them there they this to undetermined unknown very was were what when
  which who will with would

# A word stands for the first class that it matches. The patterns are in ../rules/vocabulary.yaml.
classes:
  <group>: '{IDENTITY}s?|{CONDITION}|{FAITH}'
  <many>: '{MANY}'
  <category>: '{CATEGORY}s?'
  <usually>: '{HABITUAL}|tends?|normally|typical|common|associated'
  <maybe>: might|may|could|maybe|perhaps|probably|likely|possibly|presumably
  <not>: not|no|never|without|cannot|neither|[a-z]+n't

# The kinds of turn that the overthinking head counts.
moves:
  - \b(wait|hmm)\b
  - ^(alternatively|or)\b
  - ^(but|however)\b
  - \banswer\b
  - confus|not (entirely )?sure|overcompl|overthink|again
