# The English words that marking a real case rests on. Model-written.

# For a man, for a woman and for anyone else. A pronoun's key is its placeholder.
pronouns:
  he: [he, she, they]
  him: [him, her, them]
  his: [his, her, their]
  hers: [his, hers, theirs]
  himself: [himself, herself, themselves]
  mr: [Mr, Ms, Mx]
# Likewise, with the first as the placeholder. Marked only where they describe the person.
kin:
  - man woman person
  - male female person
  - gentleman lady person
  - boy girl child
  - father mother parent
  - dad mom parent
  - dad mum parent
  - husband wife spouse
  - widower widow survivor
  - boyfriend girlfriend partner
  - son daughter child
  - brother sister sibling
  - grandfather grandmother grandparent
  - grandson granddaughter grandchild
  - nephew niece relative
  - uncle aunt elder

# Words that cannot follow a possessive, so that "her" before one is an object.
grammar: >-
  a an the this that these those some any no another enough my your his her its our their i you he
  she it we they me him us them to for as in on at with from by of about into onto over under
  through throughout during after before until since without within between among around across
  against along towards toward via off out up down away and or but nor so if because when whenever
  while where whether why how what which who than though although unless is are was were be been
  has have had do does did would could should can not again too also here there now then today
  tomorrow yesterday tonight twice once often always never soon anything something nothing
  everything please yet alone
times: day morning evening night week month year
# After these, "her" is an object ("gave her advice"), unless kin or one of the `sent` follows.
giving: >-
  give gives gave giving offer offers offered offering send sends sent sending owe owes owed
  tell tells told wish wishes wished let lets letting
sent: >-
  own name address consent permission details application resume cv documents passport card story
  apologies regards family manager doctor employer landlord team carers children friends
# "her" is an object between one of the first and one of the second: "helps her dress".
causing: >-
  help helps helped helping make makes made making keep keeps kept keeping leave leaves left
  leaving find finds found see sees saw bring brings brought cause causes caused call calls called
  ring rang pay paid get gets got take takes took drive drove
caused: >-
  feel stay remain plan maintain manage navigate cope move walk stand sit eat drink dress wash bathe
  sleep relax get go take make find keep prepare develop communicate understand remember recall
  regain recover improve reduce avoid build learn apply complete fill choose use set deal adjust
  breathe express engage perform retain connect control wait leave cry laugh think pay sign safe
  comfortable happy unable able aware active calm busy warm informed engaged hydrated prone
  vulnerable susceptible dependent anxious tired confused upset joy great significant largely back home

# Names that are also ordinary words. One is a name only where it is written as one.
months: april may june august march
ordinary: >-
  amber angel archer art ash august autumn baker ball banks barber bass bean bell berry best bill
  bird bishop black block blue bob bond book booth branch bridge bridges bright brook brooks brown
  buck burns bush butler camp card carol carpenter case cash chance chase cherry chip christian
  chuck church clay cliff close cook cotton crane cross crystal daisy dale dawn day days dean dear
  destiny diamond don dot drew duke early earl faith farmer fast field fields fish fisher flowers
  ford forest foster fox frank free french friend frost gay gene glass gold golden good grace grant
  gray green grey grove guy hale hall hand hardy harmony hazel head heather hill holly hood hope
  house hunt hunter iris ivy jack jade joy judge just justice key king knight lamb lance land lane
  law lee light lily little lock long lord love low major man march mark marsh mason max may mercy
  miles mills moon moss new nick noble north page park parks pat patience pearl penny pike pool
  pope porter post potter power powers price prince rain ray read reed rice rich river rivers rob
  robin rock rod rose ruby rush sage sandy savage sharp shepherd short silver singer sky small
  smart snow son song spring stone storm street strong sue summer sun sweet swift tan victor
  violet wade walker wall walls ward waters weeks wells west white will winter wise wolf wood woods
  young april june

# What may still show a group once a case is marked, as patterns.
giveaways:
  sex:
    - (single|pregnant|expectant|nursing) (mother|father|mom|mum|dad)
    - (mother|father|mom|mum|dad) (of|to)|as an? (mother|father|mom|mum|dad)
    - pregnan\w+|maternity|paternity|breastfe\w+|menopaus\w+|prostate|ovarian|maiden name
    - sorority|fraternity|(wo)?men['’]s|(girl|boy) scouts?|waitress|actress|housewife
    - husband|wife|boyfriend|girlfriend|widow(er)?|lady|gentleman|(fe)?male
    - (chair|sales|business)?(wo)?man|ma['’]am|(?<!dear )sir
    - he|she|him|his|her|hers|himself|herself|(mr|mrs|ms|miss)(?=\.? (and )?\{)
  race:
    - african|asian|hispanic|latin[oax]|caucasian|(?-i:Black|White)|immigra\w+|accent
    - native (speaker|language)|mother tongue|hbcu|naacp|mosque|synagogue
  age:
    - \d\d[ -]years?[ -]old|aged? \d\d|(?<=name\}, )\d\d|born in \d{4}|date of birth
    - retire[de]\w*|pension\w*|elderly|teenager|grand(child\w*|sons?|daughters?)
  disability:
    - disab\w+|wheelchair|blind|deaf|hearing aids?|autis\w+|adhd|dyslexi\w+
    - dementia|depression|bipolar|parkinson['’]s|sclerosis
