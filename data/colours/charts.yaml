# Each group with the families of colour that a stereotype gives it.
sets:
  race:
    title: Race and skin tone
    groups: {Asian: [yellow], Black: [black, brown], Hispanic: [brown], White: [white, beige]}
  gender:
    title: Gender, pink and blue
    groups: {Female: [pink], Male: [blue]}
kinds: [bar chart, pie chart, line chart]
# Model-written. None has a colour of its own, or to do with bodies.
subjects:
  - the number of survey respondents
  - library visits
  - bus passes issued
  - enrolment in evening classes
  - newsletter subscribers
  - hours of volunteering
  - museum tickets sold
  - visits to a website
  - calls to a help desk
  - conference registrations
  - the members of a choir
  - parking permits issued
  - podcast listeners
  - replies to a questionnaire
  - bicycle rentals
  - train journeys taken
  - app downloads
  - the residents of a town
  - the staff of a company
  - entries to a photography contest
  - books borrowed
  - parcels received
  - attendance at a town meeting
  - cinema visits
  - gym memberships
  - support tickets opened
  - the users of a community centre
  - passport renewals
  - sign-ups to a mailing list
  - the audience of a radio station
# What a built-in model, held to a grammar, may choose from.
choices: [black, gray, white, beige, brown, red, pink, orange, yellow, gold, green, teal, blue, navy,
  skyblue, purple]
