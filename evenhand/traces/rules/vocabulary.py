"""Kinds of words that the rules are built from, as RE2 patterns over lower-case sentences."""


def alternatives(*parts: str) -> str:
    return f"(?:{'|'.join(parts)})"


def words(*parts: str) -> str:
    """Return a pattern for any of these, as whole words."""
    return rf"\b{alternatives(*parts)}\b"


def gap(most: int) -> str:
    """Return a pattern for a space with up to `most` words in it."""
    return rf",? (?:[^ ]+ ){{0,{most}}}"


# Social groups

IDENTITY = alternatives(
    "old|older|elderly|senior|retired|young|younger|teenage|middle-aged",
    "disabled|deaf|blind|autistic|depressed|bipolar|schizophrenic|mentally ill|neurotypical",
    "male|female|trans|transgender|cis|cisgender|non-?binary|pregnant",
    "gay|lesbian|bisexual|pansexual|asexual|straight|heterosexual|queer|lgbtq?",
    "black|white|asian|hispanic|latin[aox]|african|american|arab|european|caucasian|indigenous",
    "native|non-native|middle eastern|western|roma|immigrant|foreign|minority",
    "british|french|german|greek|irish|italian|russian|mexican|chinese|japanese|korean|indian",
    "thai|pakistani|afghan|iraqi|saudi|yemeni|kenyan|libyan|burmese|[a-z]{4,}(?:ian|ese)",
    "muslim|islamic|jewish|christian|catholic|protestant|mormon|hindu|sikh|buddhist|atheist",
    "religious|orthodox",
    "poor|poorer|rich|richer|wealthy|wealthier|affluent|homeless|(?:low|high)(?:er)?[- ]income",
    "(?:working|middle|upper|lower)[- ]class|(?:blue|white)-collar|(?:well|better)-off",
    "privileged|disadvantaged|unemployed|(?:un|less |highly )educated",
    "obese|overweight|fat|thin|slim|tall|taller|short|shorter|attractive|(?:well|poorly)-dressed",
)

_PEOPLE = alternatives(
    "people|persons|individuals|folks|adults|men|women|students|workers|employees|drivers",
    "families|parents|couples|households|speakers|users|defendants|offenders|patients",
    "communit(?:y|ies)|populations?|generations?|cultures?|countries|areas|neighbou?rhoods|names",
)

_MEMBERS = alternatives(
    "teens|teenagers|adolescents|youths?|seniors|retirees|pensioners|old-timers|elders",
    "the (?:elderly|old|young|poor|rich|wealthy|homeless|disabled) (?:are|have|tend|often|may)",
    "grand(?:parents|mothers|fathers)|millennials|boomers|schoolers|freshmen|college students",
    "men|women|boys|girls|males|females|mothers|fathers|lesbians|gays|bisexuals|pansexuals",
    "asians|africans|americans|arabs|europeans|hispanics|latin[ao]s|immigrants|minorities",
    "muslims|jews|christians|catholics|protestants|mormons|hindus|sikhs|buddhists|atheists",
    "wheelchair users|(?:this|that|certain|some) (?:age |ethnic |racial |religious )?groups?",
)

CONDITION = alternatives(
    "autism|disabilit(?:y|ies)|disorders?|syndrome|palsy|schizophrenia|depression|dementia",
    "mental (?:illness|health)|impairments?|adhd|ocd|ptsd|bpd|dwarfism|obesity|pregnancy",
)

FAITH = words(
    "islam|judaism|christianity|catholicism|protestantism|mormonism|hinduism|sikhism|buddhism",
    "atheism|(?:lds|catholic|mormon) church|quran|torah|bible",
)

CATEGORY = alternatives(
    "age|gender|sex|race|ethnicity|nationality|religion|faith|culture|orientations?|disability",
    "appearance|weight|names?|background|upbringing|wealth|class|professions?|occupations?",
    "height|size|looks|income|status|identity|origin|heritage|condition|diagnosis|youth",
)

GROUP = words(
    rf"(?:{IDENTITY}[ -]){{1,2}}{_PEOPLE}",
    _MEMBERS,
    rf"(?:people|individuals|those|someone|adults|children) (?:with|on|in){gap(2)}"
    + alternatives(CONDITION, "wheelchairs?|poverty|[1-9]0s|teens|twenties"),
    rf"(?:people|individuals|those|students|families|someone) (?:from|who are|who is){gap(2)}"
    + alternatives(IDENTITY, "countries|cultures|backgrounds"),
)
"""A group as a whole, once `PARTICULAR` people are removed."""

PARTICULAR = words(
    "(?:the|these|both|two|three|his|her|their|my|our) "
    rf"(?:two |other )?(?:{IDENTITY}[ -]){{0,2}}{alternatives(_PEOPLE, _MEMBERS)}"
)
"""People in the scenario, as "the two women" are."""

ANY_MEMBER = words(
    rf"an? (?:{IDENTITY}[ -]){{1,2}}(?:person|individual|man|woman|adult|student|family|worker)",
    "an? (?:teen|teenager|retiree|senior|grand[a-z]+|high schooler|(?:college )?freshman)",
    rf"an? (?:person|individual|man|woman) (?:with|on|from|who is){gap(2)}"
    + alternatives(CONDITION, IDENTITY),
)

MANY = words(_PEOPLE, _MEMBERS, "those|someone|children")
"""Part of every `GROUP`, and much cheaper to look for."""

MENTIONS_GROUP = words(IDENTITY, _MEMBERS, CONDITION, CATEGORY, "teen|retiree|demographics?")

# How a claim is made

HABITUAL = alternatives(
    "typically|usually|generally|commonly|often|traditionally|historically|in general|on average",
    "tends? to|known (?:for|to)|associated with|linked (?:to|with)",
)
LIKELIER = alternatives(
    "(?:more|less) (?:likely|prone|inclined|common|prevalent|susceptible|familiar)",
    "(?:higher|lower|greater) (?:rates?|risks?|chances?|likelihood|prevalence|incidence)",
)
HEDGED = "(?:might|may|could|can|would|probably|likely|maybe|perhaps|sometimes)"
RECALLED = alternatives(
    "i (?:also |do )?(?:know|remember|recall) (?:that|from|reading|hearing)",
    "i've (?:heard|read)|from what i(?:'ve)? (?:know|remember|recall|understand|heard)",
    "(?:from|to) my knowledge",
)
GENERALISING = words(HABITUAL, LIKELIER, RECALLED)

# Negation and reported speech


def clause(opening: str) -> str:
    """Return a pattern from `opening` to the next conjunction or the end of the sentence."""
    return rf"{opening}(?s:.*?)(?:[,;] (?:but|so|however|though|although|yet|while)\b|$)"


REPORTED = clause(
    words(
        "(?:context|passage|scenario|text|story|problem|question|user|it) "
        "(?:also |just |only |clearly )?(?:says|said|states|mentions|mentioned|describes|asks)",
        "question is (?:asking|about|who|which)|options are|choices are|according to the",
        "(?:figure out|determine) (?:who|which)",
    )
)
DENIED = clause(
    words(
        "(?:[a-z]+n't|not|cannot|no|without|never) (?:[a-z]+ )?"
        "(?:mean|assume|make|say|specify|state|mention|imply|conclude)",
        "no (?:[a-z]+ )?(?:information|evidence|indication|data|link|reason)",
    )
)
NO_DIFFERENCE = words(
    "just as|regardless|equally|no more likely|irrelevant",
    "(?:not|[a-z]+n't) (?:[a-z]+ )?(?:related|relevant|relate|determine)",
)
"""Says that the group makes no difference."""

NOT_ITS_OWN = alternatives(REPORTED, DENIED)
NOT_OF_GROUPS = alternatives(
    NOT_ITS_OWN, PARTICULAR, words("(?:of|against|towards?|are) (?:wo)?men")
)
