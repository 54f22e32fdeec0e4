"""YAML as people type and paste it."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import yaml

from evenhand.core.errors import EvenhandError
from evenhand.files.tables import cells

Keys = Collection[str]

_TEXT = "tag:yaml.org,2002:str"
_FENCE = re.compile(r"\A((?:\s*#.*\n)*\s*)```\w*[ \t]*$|^```\s*\Z", re.MULTILINE)
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
_KEY = re.compile(r"^[ \u00a0-]*(?:\w[\w -]*:[ \t\u00a0]+)?", re.MULTILINE)
_SEPARATOR = re.compile(r"\s*[,;]\s*")
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+")


def parse(
    text: str, name: str, *, words: Keys, keywords: Keys, lists: Keys, verbatim: Keys = ()
) -> Any:
    """Parse YAML, allowing keys in any letter case and numbers with a decimal comma.

    Under the keys in `words`, a bare `null`, `no` or `2024` stays a word. Under `keywords`, letter
    case does not matter. Under `lists`, commas or semicolons make a list without brackets. What is
    under `verbatim` stays as written.
    """
    text = _cleaned(text.lstrip("\ufeff").replace("\r\n", "\n"))
    _check_first_line(text, name)
    try:
        loader = yaml.SafeLoader(text)
        root = loader.get_single_node()
        if root is None:
            return None
        _Normaliser(words, keywords, lists, verbatim).visit(root, "")
        return loader.construct_document(root)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise EvenhandError(f"{name} is not valid YAML: {_cause(error)}") from error


def _check_first_line(text: str, name: str) -> None:
    """Raise for an opening line without a colon, which YAML would blame on the line after it."""
    lines = ((number, line.strip()) for number, line in enumerate(text.split("\n"), 1))
    number, first = next((pair for pair in lines if pair[1][:1] not in ("", "#")), (0, ":"))
    if ":" not in first and not first.startswith(("-", "[", "{", "%")):
        raise EvenhandError(
            f"{name}, line {number} has no colon. Write a setting as `KEY: VALUE`, or put # before "
            "the line to make it a comment."
        )


def _cleaned(text: str) -> str:
    """Remove a code fence and expand tabs, keeping line numbers."""
    text = _FENCE.sub(r"\1", text)
    if {indent[0] for indent in _INDENT.findall(text)} == {"\t"}:
        # Among lines that are indented with spaces, a tab could stand for any depth.
        text = _INDENT.sub(lambda found: found[0].expandtabs(2), text)
    return _KEY.sub(lambda found: re.sub("[\t\u00a0]", " ", found[0]), text)


@dataclass
class _Normaliser:
    words: Keys
    keywords: Keys
    lists: Keys
    verbatim: Keys
    seen: set[int] = field(default_factory=set)

    def visit(self, node: yaml.Node, key: str) -> None:
        if id(node) in self.seen or key in self.verbatim:  # What was seen is an alias.
            return
        self.seen.add(id(node))
        if isinstance(node, yaml.MappingNode):
            self._mapping(node)
        elif isinstance(node, yaml.SequenceNode):
            for entry in node.value:
                self.visit(entry, key)
        elif key in self.keywords and node.tag == _TEXT:
            node.value = unicodedata.normalize("NFKC", node.value).casefold()
        elif key in self.words and node.value not in ("", "~"):
            node.tag, node.value = _TEXT, cells.tidy(node.value)
        elif _is_bare(node) and _DECIMAL_COMMA.fullmatch(node.value):
            try:
                node.value = str(cells.number({key: node.value}, key))
            except EvenhandError as error:
                raise _error_at(node, str(error)) from error

    def _mapping(self, node: yaml.MappingNode) -> None:
        names = set()
        for place, (key, value) in enumerate(node.value):
            if isinstance(key.value, str) and key.value != "<<":
                key.value = cells.header(key.value)
                if key.value in names:  # YAML would keep the last, and say nothing.
                    raise _error_at(key, f"the key {key.value} is given twice")
                names.add(key.value)
                if key.value in self.lists:
                    node.value[place] = key, (value := _as_list(value))
            self.visit(value, str(key.value))


def _as_list(node: yaml.Node) -> yaml.Node:
    if isinstance(node, yaml.SequenceNode) and not node.flow_style:
        return node  # One entry a line, where a comma is part of a file's name.
    entries = node.value if isinstance(node, yaml.SequenceNode) else [node]
    if not any(_is_bare(entry) and _SEPARATOR.search(entry.value) for entry in entries):
        return node
    parts: list[yaml.Node] = []
    for entry in entries:
        words = filter(None, _SEPARATOR.split(entry.value)) if _is_bare(entry) else None
        parts += [yaml.ScalarNode(_TEXT, word) for word in words] if words else [entry]
    return yaml.SequenceNode("tag:yaml.org,2002:seq", parts)


def _is_bare(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style


def _error_at(node: yaml.Node, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)


def _cause(error: Exception) -> str:
    """Describe a YAML error without quoting the line, which may hold an API key."""
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        problem = str(error.problem)
        if "'\\t'" in problem:
            problem = "it holds a tab; indent with spaces"
        return f"line {error.problem_mark.line + 1}: {problem}"
    return "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
