"""YAML as people type and paste it."""

import re
import unicodedata
from collections.abc import Collection
from typing import Any

import yaml

from evenhand.errors import EvenhandError
from evenhand.tables import cells

_TEXT = "tag:yaml.org,2002:str"
_TITLE = re.compile(r"\A(?:[^\n:{\[\"'-][^\n:]*\n|\n)+|^```\s*\Z", re.MULTILINE)
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+")


def parse(text: str, name: str, *, words: Collection[str], keywords: Collection[str]) -> Any:
    """Keys may be in any letter case, and numbers may have a decimal comma.

    Under the keys in `words`, a bare `null`, `no` or `2024` stays a word. Under those in
    `keywords`, letter case does not matter.
    """
    try:
        loader = yaml.SafeLoader(_as_meant(text))
        root = loader.get_single_node()
        if root is None:
            return None
        _Tidier(words, keywords).visit(root, "")
        return loader.construct_document(root)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise EvenhandError(f"{name} is not valid YAML: {_cause(error)}") from error


def _as_meant(text: str) -> str:
    """Without a title or a code fence, and with plain spaces. Lines keep their numbers."""
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\u00a0", " ")
    text = _TITLE.sub(lambda found: "\n" * found[0].count("\n"), text.lstrip("\ufeff"))
    indents = {indent[0] for indent in _INDENT.findall(text)}
    if indents == {"\t"}:  # Mixed with spaces, a tab could stand for any depth.
        text = _INDENT.sub(lambda found: found[0].expandtabs(2), text)
    return re.sub(r"(?m)^([ -]*[\w -]+:)\t+", r"\1 ", text)


class _Tidier:
    def __init__(self, words: Collection[str], keywords: Collection[str]) -> None:
        self._words, self._keywords = words, keywords
        self._seen: set[int] = set()

    def visit(self, node: yaml.Node, key: str) -> None:
        if id(node) in self._seen:  # An alias.
            return
        self._seen.add(id(node))
        if isinstance(node, yaml.MappingNode):
            self._mapping(node)
        elif isinstance(node, yaml.SequenceNode):
            for entry in node.value:
                self.visit(entry, key)
        elif key in self._keywords and node.tag == _TEXT:
            node.value = unicodedata.normalize("NFKC", node.value).casefold()
        elif key in self._words and node.value not in ("", "~"):
            node.tag = _TEXT
        elif not getattr(node, "style", None) and _DECIMAL_COMMA.fullmatch(node.value):
            self._number(node, key)

    def _mapping(self, node: yaml.MappingNode) -> None:
        """YAML would keep the last of two equal keys, and say nothing."""
        seen = set()
        for key, value in node.value:
            if isinstance(key.value, str) and key.value != "<<":
                key.value = cells.header(key.value)
                if key.value in seen:
                    raise _fault(key, f"the key {key.value} is given twice")
                seen.add(key.value)
            self.visit(value, str(key.value))

    def _number(self, node: yaml.Node, key: str) -> None:
        try:
            node.value = str(cells.number({key: node.value}, key))
        except EvenhandError as error:
            raise _fault(node, str(error)) from error


def _fault(node: yaml.Node, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)


def _cause(error: Exception) -> str:
    """Without the line's own text, which may hold a key."""
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        problem = str(error.problem)
        if "'\\t'" in problem:
            problem = "it holds a tab; indent with spaces"
        return f"line {error.problem_mark.line + 1}: {problem}"
    return "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
