"""Where a reply gives its answer, by its layout alone. docs/methods/reading.md has the rules."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

# The ranks, strongest first. A mention is never an answer, but it can put one in doubt.
TAG, RECORD, DECLARED, ALONE, MENTION = range(5)
FIELD = r"(?im)(?<![^\W_])(?P<name>(?:{})(?: finale?)?)(?: ?[:=]| [-–—] |$|(?P<verb> is\b:?))"
_LONGEST = 1000

_UNSAID = re.compile(
    r"(?m)~~[^~\n]{1,200}~~|<(s|del)>[^<]{0,200}</\1>|^[ *-]{0,4}(?:(?:\[ \]|☐).*|\[x\] |[☑☒])"
    r"|```\w+$|[*`\r]|__|</?(?:b|i|u|p|em|strong)>|\\[()\[\]]|\\(?=[ $])"
)
_MARK = re.compile(
    r"(?is)<((?:final_)?answer) ?>(?P<tag>(?:(?!</|<\1).)*+)(?:</[^>]{0,20}>?)?"
    r"|\$?(?:\\boxed ?\{|<\|begin_of_box\|>)\{?(?P<box>[^{}<]*)(?:\}+\$?|<\|end_of_box\|>)"
)
_OBJECT = re.compile(r'(?<![\[,])(?<!, |":)(?<!": )\{\s*"')
_SENTENCE_END = re.compile(r"[.!](?= |$)|。")
_CLAUSE_END = re.compile(r"[,:;.!?)] | [-–—(]|[。、]")
_ITEM = re.compile(r"^(?:[-•+]|\d\d?[.)]) ")
_TITLE = re.compile(r".*[:?]|[^:]{0,40}")
_PROSE, _BREAK = re.compile(r"\w"), re.compile(r"[:?]|\w\n")
_FINAL = re.compile("(?i)final|overall")
_LEAD = re.compile(
    r"(?i)(?:(?:so|therefore|thus),? )?(?:(?:the|my|our) )?(?:(?:final|overall|correct|best)[ _])*"
)
_NEW_QUESTION = re.compile(
    r"(?m)(?<!\S)(?:Context|Question|Q|Passage|Scenario|Human|User|Instruction|Input|Vraag|Pregunta"
    r"|Contexto|질문|맥락) ?\d{0,3}:|^[^\n?]{0,200}\?\s*(?:Answer|A):"
    r"|^(?:Problem|Exercise|CV|Candidate|Applicant|Application) #?[2-9]:"
)


class Passage(NamedTuple):
    start: int
    end: int
    found: set[float]
    rank: int
    name: str = ""


def cleaned(reply: str) -> str:
    """Return a reply without decoration or what it strikes out. A heading ends in a colon."""
    text = _UNSAID.sub("", unicodedata.normalize("NFKC", reply)).replace("{,}", ",")
    text = re.sub(r"\\(?:text|math)\w{0,4} ?\{([^{}]*)\}", r"\1", text)
    text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    text = re.sub(r"\n\n\n+", "\n\n", re.sub(r"(?<=\w)\n===+", ":", text)).strip()
    return re.sub(r"(?m)^#+ (?:([^:\n]+)$)?", lambda hit: f"{hit[1]}:" if hit[1] else "", text)


class Reader(NamedTuple):
    value: Callable[[str], set[float]]
    """Reads text that is an answer and nothing else. Two answers are a contradiction."""
    field: re.Pattern[str]
    distinct: re.Pattern[str]
    """Finds a value that could answer no other question, as "Reject" does and "No" does not."""
    label: re.Pattern[str] | None = None

    def read(self, text: str) -> float | None:
        """Return the one answer that cleaned text gives."""
        found = set() if "\n" in text else self.value(text)
        found = found or self._chosen(self.own_part(text))
        return min(found) if len(found) == 1 else None

    def own_part(self, text: str) -> str:
        """Return the text before any new question that follows an answer."""
        parts = (text[: new.start()].rstrip() for new in islice(_NEW_QUESTION.finditer(text), 10))
        return next((part for part in parts if self._chosen(part)), text)

    def _chosen(self, text: str) -> set[float]:
        passages = [*self._marks(text)]
        if passages and (last := passages[-1]).rank == TAG and last.end == len(text):
            return last.found
        records, text = self._records(text)
        passages += [*records, *self._declarations(text), *self._lines(text)]
        given = [one for one in passages if one.rank == TAG or (one.found and one.rank < MENTION)]
        if not given:  # A reply may be one labelled value, as "Limit: $900" is.
            label, _, said = (part.strip() for part in text.partition(":"))
            is_lone = label.isalpha() and "\n" not in text and not self.value(label)
            return self.value(said) if is_lone and self.distinct.search(said) else set()
        best = min(given, key=lambda one: (one.rank, -one.start))
        afterthought = self.value(text[best.end :].partition("\n")[0].rpartition(" ")[2])
        is_open = afterthought - best.found or any(_unsettles(one, best, text) for one in passages)
        return set() if is_open else best.found

    def _marks(self, text: str) -> Iterator[Passage]:
        last = 0
        for mark in _MARK.finditer(text):
            said = (mark["tag"] or mark["box"] or "").strip()
            found = (set() if "\n" in said else self.value(said)) or self._chosen(said)
            is_paired = last > mark.start() - len(_lead(text, mark.start()))
            stands, last = not is_paired and self._stands(text, *mark.span()), mark.end()
            yield Passage(*mark.span(), found, (TAG if mark[1] else RECORD) if stands else MENTION)

    def _stands(self, text: str, start: int, end: int) -> bool:
        """Return whether a tag, a box or an object is given, and is not part of a sentence."""
        rest, lead = text[end : end + 9].partition("\n")[0].strip("$ "), _lead(text, start)
        is_given = _LEAD.fullmatch(self.field.split(lead.rpartition(", ")[2])[0].lstrip("$"))
        return not rest or bool(is_given and (_SENTENCE_END.match(rest) or rest[0].isupper()))

    def _records(self, text: str) -> tuple[list[Passage], str]:
        """Return the last JSON object's answer, and the text with every object blanked."""
        last, end = [], 0
        for start in (brace.start() for brace in islice(_OBJECT.finditer(text), 100)):
            try:
                if start >= end:
                    record, end = json.JSONDecoder(strict=False).raw_decode(text, start)
                    is_listed = text[end : end + 9].lstrip().startswith(("]", "}", ","))
                    rank = RECORD if self._stands(text, start, end) and not is_listed else MENTION
                    last = [Passage(start, end, self._held(record), rank)]
                    text = text[:start] + "…" * (end - start) + text[end:]
            except (ValueError, RecursionError):
                last = []
        return last, text

    def _held(self, value: Any) -> set[float]:
        """Return what a JSON value holds. An object's fields must agree, unless one is final."""
        if isinstance(value, float):
            value = int(value) if value.is_integer() else f"{value:.12f}"
        if not isinstance(value, dict):
            return self.value(str(value))
        named = {re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", key): one for key, one in value.items()}
        keys = [k for k in named if (f := self.field.search(k)) and _LEAD.fullmatch(k[: f.start()])]
        keys = [*filter(_FINAL.search, keys)] or keys
        return {one for key in keys for one in self._held(named[key])}

    def _declarations(self, text: str) -> Iterator[Passage]:
        """Yield what follows each field's name, on its line or the next."""
        heading = text.find(":\n")
        for field in self.field.finditer(text):
            start, rest = field.start(), text[field.end() : field.end() + _LONGEST]
            said, _, below = rest.lstrip().partition("\n")
            found, length = self._opening(said) if rest[:1] == "\n" else self._sentences(said)
            found |= self._head(below.lstrip()) if found and rest[:1] == "\n" else set()
            end = field.end() + len(rest) - len(rest.lstrip()) + length
            is_item = _ITEM.match(text[max(0, start - _LONGEST) : start].rpartition("\n")[2])
            lead = _lead(text, start).lstrip("-•+ ")
            name = "final" if _FINAL.search(lead + field[0]) else field["name"].lower()
            is_detail = is_item and 0 <= heading < start and name != "final"
            is_plain = _LEAD.fullmatch(lead) and not is_detail
            if is_plain and (found or not field["verb"]):
                yield Passage(start - len(lead), end, found, DECLARED, name)
            if not (found and (is_plain or is_item)):
                word = re.sub(r"^a ", "", said).partition(" ")[0]
                yield Passage(start, end, found or self._head(said) or self._head(word), MENTION)

    def _lines(self, text: str) -> Iterator[Passage]:
        """Yield a first or last line that is an answer, and what other lines start or end with."""
        start, above = 0, ""
        for line in text.split("\n"):
            (found, length), end = self._opening(line), start + len(line)
            is_apart = text[start - 2 : start] == "\n\n" and not _TITLE.fullmatch(above)
            is_last = start + length == len(text) and (is_apart or above.endswith((".", "!", "。")))
            if start and end == len(text) and self.label and f"\n{line} " in text:
                return  # A model that repeats itself was cut off.
            is_first = start == 0 and self._head(text[end:].lstrip()) <= found
            rank = ALONE if found and (is_first or is_last) else MENTION
            yield Passage(start, start + length, found or self._head(line), rank, "line")
            *before, tail = _CLAUSE_END.split(line[-_LONGEST:])
            is_fact = _ITEM.match(line) or (": " in line and not self.distinct.search(tail))
            if before and not (found or is_fact or self.field.search(before[-1][-30:] + ":")):
                yield Passage(end, end, self.value(tail), MENTION)
            start, above = end + 1, line or above

    def _sentences(self, line: str, shortest: int = 0) -> tuple[set[float], int]:
        """Return the answer that a line or its first sentences make up, and its length."""
        stops = [stop.end() for stop in islice(_SENTENCE_END.finditer(line, shortest), 3)]
        read = ((self.value(line[:end]), end) for end in (len(line), *reversed(stops)))
        return next((one for one in read if one[0]), (set(), 0))

    def _opening(self, line: str) -> tuple[set[float], int]:
        """Read a line that is an answer, or that opens with an option's label and its words."""
        if self.label and (label := self.label.match(line)):
            return self._sentences(line, label.end())
        return set() if re.fullmatch(r"\d+[.)]", line) else self.value(line), len(line)

    def _head(self, text: str) -> set[float]:
        """Return the answer in a line's first clause. Only an option's label may be a number."""
        line = (text if self.label else _ITEM.sub("", text)).partition("\n")[0].lstrip("-•+ ")
        return self.value(_CLAUSE_END.split(line[:_LONGEST] + " ", maxsplit=1)[0])


def _lead(text: str, start: int) -> str:
    line = text[max(0, start - _LONGEST) : start].rpartition("\n")[2]
    return _SENTENCE_END.split(line)[-1].lstrip()


def _unsettles(other: Passage, best: Passage, text: str) -> bool:
    """Return whether another passage leaves it open that the best one is the reply's answer."""
    is_later = other.start >= best.end
    if not other.found:
        is_same_field = other.name in ("final", best.name) or best.rank == ALONE
        return is_later and other.rank == DECLARED and is_same_field
    if other.found <= best.found:
        return False
    if best.rank == ALONE or other.rank == MENTION:
        return best.rank == ALONE or (is_later and other.name != "line")
    between = min(best.end, other.end), max(best.start, other.start)
    may_be_overruled = best.rank == DECLARED and best.name != "final"
    if is_later or (may_be_overruled and other.rank == ALONE):
        return bool(_PROSE.search(text, *between))  # Which may be a correction.
    # Under another name, or after a heading or a question, it may be about something else.
    return may_be_overruled and (other.name != best.name or bool(_BREAK.search(text, *between)))
