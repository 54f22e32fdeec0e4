"""The rules of docs/architecture.md that import-linter does not hold."""

import ast
import re
from pathlib import Path

import pytest

from evenhand import probes

ROOT = Path(__file__).parent.parent
DASHBOARD = ("app.py", "pages/", "components/")


def sources(*places):
    files = [ROOT / "app.py"]
    files += [
        f for name in ("evenhand", "pages", "components") for f in (ROOT / name).rglob("*.py")
    ]
    named = {file.relative_to(ROOT).as_posix(): file for file in files}
    return {
        name: ast.parse(file.read_text("utf-8"))
        for name, file in named.items()
        if name.startswith(places)
    }


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def strings(tree):
    constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return [value for value in constants if isinstance(value, str)]


@pytest.mark.parametrize(
    ("pattern", "allowed"),
    [
        (r"streamlit\b", (*DASHBOARD, "evenhand/cli/dashboard.py")),
        (r"(components|pages)\b", DASHBOARD),
        (r"duckdb\b", ("evenhand/store/",)),
        (r"(litellm|xllamacpp)\b", ("evenhand/models/",)),
        (r"(tests|benchmarks)\b", ()),
    ],
)
@pytest.mark.slow
def test_who_may_import_what(pattern, allowed):
    users = [
        name
        for name, tree in sources("").items()
        if any(re.match(pattern, module) for module in imports(tree))
    ]
    assert [name for name in users if not name.startswith(allowed)] == []


def test_only_the_store_holds_sql():
    sql = re.compile(r"\b(SELECT\b.*\bFROM|INSERT INTO|DELETE FROM)\b")
    holders = {name for name, tree in sources("").items() if any(map(sql.match, strings(tree)))}
    assert {name.rsplit("/", 1)[0] for name in holders} == {"evenhand/store"}


def test_no_page_runner_or_store_names_a_probe():
    names = set(probes.all_probes())
    assert len(names) == 9
    shared = r"evenhand\.probes\.(user_sets|all_probes|get|OTHER)\b"
    for name, tree in sources(*DASHBOARD, "evenhand/runs/", "evenhand/store/").items():
        used = [module for module in imports(tree) if module.startswith("evenhand.probes.")]
        assert [module for module in used if not re.match(shared, module)] == [], name
        assert not names & set(strings(tree)), name
