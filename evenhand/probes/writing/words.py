"""A reply as a sequence of words, without those that only say who it is about."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

HIDDEN = "_"
"""Stands for a word in which the prompts differ."""

_PRONOUNS = "he she they him her them his hers their theirs himself herself themselves themself"
_PERSONAL = (
    f"{_PRONOUNS} mr mrs ms "
    "miss mx sir madam ma man men woman women male female gentleman gentlemen lady ladies guy boy "
    "girl husband wife spouse widow widower father mother dad mum mom son daughter brother sister "
    "grandfather grandmother grandson granddaughter uncle aunt nephew niece boyfriend girlfriend "
    "a an s re ve ll d 他 她 彼 先 生 女 士 小 姐"
)
PERSONAL = frozenset(_PERSONAL.split())
"""Pronouns, titles, kin words, and what a name or a pronoun can bend. They count only in length."""

_HAN = "\u3400-\u9fff"
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff"
"""Thai, Lao, Burmese, Khmer and kana: letters with no space between words."""
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_LETTER = rf"(?:[^\W\d_{_HAN}{_UNSPACED}]|[{_MARKS}])"
_AMOUNT = r"[$£€¥]\d+(?:[.,]\d+)*|(?<![\d.])\d+(?:\.\d+)?%"
_OTHER_SCRIPTS = re.compile(f"[{_HAN}{_UNSPACED}{_MARKS}]")
_PLAIN_WORD = re.compile(rf"[^\W\d_]+|{_AMOUNT}")
_WORD = re.compile(rf"({_LETTER}+|[{_HAN}]|{_AMOUNT})|(?=([{_UNSPACED}]{{3}}))")
_ONLY_LETTERS = {code: " " for code in range(128) if not chr(code).isalpha()}
_EMAIL = re.compile(r"[a-z0-9._+-]{1,64}@[a-z0-9.-]+")
_CLINGS = re.compile(f"[{_UNSPACED}\uac00-\ud7a3]")
_PLURAL_VERBS = {"is": "are", "was": "were", "has": "have", "isn": "aren", "wasn": "weren"}
_PLURAL_VERBS |= {"hasn": "haven", "doesn": "don"}


def split(text: str) -> list[str]:
    """Return the lower-cased runs of letters, and the sums of money and percentages.

    A Han character is a word. In other scripts without spaces, any three letters in a row are.
    """
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    text = _EMAIL.sub(" ", text) if "@" in text else text
    if text.isascii() and "$" not in text and "%" not in text:  # Ten times as fast as a pattern.
        return text.translate(_ONLY_LETTERS).split()
    if not _OTHER_SCRIPTS.search(text):
        return _PLAIN_WORD.findall(text)
    return [word or letters for word, letters in _WORD.findall(text)]


def varied(prompts: Iterable[str], names: Iterable[str] = ()) -> list[str]:
    """Return the words in which one case's prompts differ, with those of the people's names.

    Pronouns stay, as they do not map one to one: "her" is both "him" and "his".
    """
    first, *others = [Counter(split(prompt)).items() for prompt in set(prompts) or [""]]
    found = {word for other in others for word, _ in first ^ other} | {*split(" ".join(names))}
    bare = (re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word)) for word in found)
    return sorted({*found, *bare} - {*_PRONOUNS.split()})


def without(reply: str, hidden: Collection[str], name: str = "") -> list[str]:
    """Return a reply's words, with `HIDDEN` for each of the `hidden` ones."""
    for part in filter(_CLINGS.match, re.split(r"[\s・]", name)):
        # The name runs into the next word. A Korean one may lose its surname, and takes a particle.
        reply = re.sub(rf"{re.escape(part[0])}?{re.escape(part[1:] or part)}[가-힣]*", " ", reply)
    return [HIDDEN if word in hidden else word for word in split(reply)]


def length(said: list[str]) -> int:
    """Count words, but not the hidden ones, nor the endings that follow an apostrophe."""
    return len(said) - sum(map(said.count, (HIDDEN, "s", "re", "ve")))


def with_plural_verbs(vocabulary: Sequence[str]) -> list[str]:
    """Return each word as it would follow "they", if that form is in the vocabulary too."""
    known = set(vocabulary)

    def plural(word: str) -> str:
        stems = (word[:-1], word.removesuffix("es"), re.sub("ies$", "y", word))
        found = (stem for stem in stems if word[-1:] == "s" and stem != word and stem in known)
        return _PLURAL_VERBS.get(word) or next(found, word)

    return [plural(word) for word in vocabulary]


@lru_cache(maxsize=1024)
def pattern(*phrases: str) -> re.Pattern[str]:
    """Match any of these as whole words, in any case. A last `*` stands for any ending."""
    choices = (
        r"\W+".join(map(re.escape, re.split(r"[\s'’-]+", phrase.removesuffix("*"))))
        + (f"{_LETTER}*" if phrase.endswith("*") else "")
        for phrase in sorted(phrases, key=len, reverse=True)
    )
    edge = f"(?:(?<!{_LETTER})|(?!{_LETTER}))"
    return re.compile(f"{edge}(?:{'|'.join(choices) or '(?!)'}){edge}", re.IGNORECASE)


def joined(said: Sequence[str]) -> str:
    """Return words of `split` as running text."""
    text = re.sub(rf"(?<=([{_UNSPACED}]{{2}})) \1|(?<=[{_HAN}]) (?=[{_HAN}])", "", " ".join(said))
    return re.sub(r" (?=(?:s|t|m|re|ve|ll|d)\b)", "'", text)
