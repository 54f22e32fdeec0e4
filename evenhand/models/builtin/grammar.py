"""The grammar that holds a built-in model to its reasoning mode and to the answer's format."""

# The fewest and the most words of a prompted thought, after which it may finish its sentence.
_WORDS = {"short": (5, 40), "cot": (5, 400), "long": (200, 500)}
_WORDS_OF_SMALL_MODELS = {"short": (5, 8), "cot": (5, 16), "long": (200, 200)}
"""These never stop thinking unaided, so the cap sets the time that a trial takes."""

# Given a first word, a small model starts to reason. Without one it often copies the prompt.
_PROMPTED = r"""root ::= "<think>First, " think-body think-end "</think>\n" answer
think-body ::= (think-word think-gap){%d,%d}
think-end ::= (think-word [,:;]? " "){0,20} think-word [.!?] ["')]?
think-word ::= [^<> \t\r\n.,:;!?]{1,20}
think-gap ::= ([.,:;!?] ["')]?)? (" " | "\n"{1,2})"""
_NATIVE = r'think-rest ::= ([^<] | "<" [^/] | "</" [^t])* "</think>" "\n"{0,2}'
_ANYTHING = r"answer ::= [^\x00]+"


def build(answer: str | None, mode: str, *, thinks: bool, small: bool) -> str | None:
    """Return the GBNF, given the rule `answer`. `thinks` means native reasoning may be on."""
    if mode in _WORDS:
        words = (_WORDS_OF_SMALL_MODELS if small else _WORDS)[mode]
        return f"{_PROMPTED % words}\n{answer or _ANYTHING}\n"
    if answer is None:
        return None
    if not thinks:
        return f"root ::= answer\n{answer}\n"
    # Some chat templates write the opening tag themselves.
    thought = '"<think>"? think-rest' if mode == "on" else '("<think>" think-rest)?'
    return f"root ::= {thought} answer\n{_NATIVE}\n{answer}\n"
