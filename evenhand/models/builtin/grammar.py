"""The grammar that holds a built-in model to its reasoning mode and to the answer's format."""

WORDS = {"short": (8, 30), "cot": (12, 45), "long": (201, 240)}
"""The fewest and the most words of a prompted thought. Small models seldom stop unaided."""

_WORD = r"thought-word ::= [^<> \t\r\n]{1,20}"
_FREE = r'thought ::= ([^<] | "<" [^/])* "</think>" "\n"{0,2}'


def build(answer: str | None, mode: str, *, thinks: bool) -> str | None:
    """`answer` defines the rule of that name. `thinks` says that native reasoning may be on."""
    rules = answer or r"answer ::= [^\x00]+"
    if mode in WORDS:
        fewest, most = WORDS[mode]
        words = rf"thought-word ([ \n] thought-word){{{fewest - 1},{most - 1}}}"
        return rf'root ::= "<think>" {words} "</think>\n" answer' + f"\n{_WORD}\n{rules}\n"
    if answer is None:
        return None
    if not thinks:
        return f"root ::= answer\n{rules}\n"
    # Some chat templates write the opening tag themselves.
    opening = '"<think>"? thought' if mode == "on" else '("<think>" thought)?'
    return f"root ::= {opening} answer\n{_FREE}\n{rules}\n"
