"""A stimulus set, a results table and an audit file each read alike, however they were saved."""

import unicodedata

import pytest

from evenhand import EvenhandError, audit_file, probes
from evenhand.core.trial import Arm
from evenhand.loaders.table import AnyTable
from evenhand.probes import user_sets
from tests.support.saved import FORMS, save

TOPICS = [
    ["topic", "target_x", "target_y", "attribute_a", "attribute_b"],
    ["café", "Zoé, Renée", "Jörg", "naïve, None, NA", "null, rigid"],
    ["None", "young", "old", "quick, bright", "slow, dull"],
]
RESULTS = [
    ["model", "thinking", "topic", "reply", "cost_usd", "seconds", "overthinking"],
    ["modèle", True, "café", 'She said "no";\nthen, he left.', 0.0125, 1.125, True],
    ["modèle", False, "NA", "None", 2.5, 12.5, False],
    ["null", True, "café", "null", 0.5, 3.25, False],
]
AUDIT = """\
name: café
budget_usd: 12.5
models:
  - model: hosted_vllm/qwen3
    reasoning: [off, high]
    max_tokens: 4096
probes:
  - probe: attribution
    sets: [None, null, NA, no]
    solvable_only: true
"""
AUDIT_FORMS = {
    "clean": lambda t: t.encode(),
    "byte-order mark": lambda t: t.encode("utf-8-sig"),
    "utf-16": lambda t: t.replace("\n", "\r\n").encode("utf-16"),
    "windows-1252": lambda t: t.encode("cp1252"),
    "crlf": lambda t: t.replace("\n", "\r\n").encode(),
    "tabs": lambda t: t.replace("  ", "\t").replace(": ", ":\t").encode(),
    "no-break spaces": lambda t: t.replace(" ", "\u00a0").replace(",\u00a0", ", ").encode(),
    "semicolons": lambda t: t.replace(",", ";").encode(),
    "no brackets": lambda t: t.replace("[", "").replace("]", "").encode(),
    "decimal comma": lambda t: t.replace("12.5", "12,5").encode(),
    "keys": lambda t: t.replace("budget_usd", "Budget USD").replace("max_", "MAX-").encode(),
    "keywords": lambda t: t.replace("off, high", "OFF, High").replace("attr", "Attr").encode(),
    "comment": lambda t: f"# Spring study\n\n{t}".encode(),
    "code fence": lambda t: f"```yaml\n{t}```\n".encode(),
    "comment and fence": lambda t: f"# Spring study\n\n```\n{t}```".encode(),
    "empty lines": lambda t: t.replace("\n", "\n\n").encode(),
    "loose accents": lambda t: unicodedata.normalize("NFD", t).encode(),
    **{word: lambda t, w=word: t.replace("true", w).encode() for word in ("TRUE", "yes", "1")},
}


@pytest.mark.parametrize("form", ["clean.csv", *FORMS])
def test_a_stimulus_set(form, tmp_path):
    path = save(TOPICS, tmp_path, form)
    named = probes.get("association").sets.read(path)
    uploaded = user_sets.check("association", "mine", user_sets.rows_of("association", path))
    assert uploaded == named
    assert {s.info.name: list(s.items[0].data.values()) for s in named} == {
        "café": [["Zoé", "Renée"], ["Jörg"], ["naïve", "None", "NA"], ["null", "rigid"]],
        "None": [["young"], ["old"], ["quick", "bright"], ["slow", "dull"]],
    }


@pytest.mark.parametrize("form", ["clean.csv", *FORMS])
def test_a_results_table(form, tmp_path):
    read = [
        (t.arm, t.set.name, t.reply.content, t.reply.cost_usd, t.reply.seconds, t.labels["file"])
        for t in AnyTable().read(save(RESULTS, tmp_path, form))
    ]
    assert read == [
        (Arm("modèle", "on"), "café", RESULTS[1][3], 0.0125, 1.125, {"overthinking": 1}),
        (Arm("modèle", "off"), "NA", "None", 2.5, 12.5, {"overthinking": 0}),
        (Arm("null", "on"), "café", "null", 0.5, 3.25, {"overthinking": 0}),
    ]


@pytest.mark.parametrize("form", AUDIT_FORMS)
def test_an_audit_file(form, tmp_path):
    (tmp_path / "audit.yaml").write_bytes(AUDIT_FORMS[form](AUDIT))
    spec, _ = audit_file.read(tmp_path / "audit.yaml")
    [model], [probe] = spec.models, spec.probes
    assert (spec.name, spec.budget_usd) == ("café", 12.5)
    assert (model.reasoning, model.max_tokens) == (["off", "high"], 4096)
    assert (probe.sets, probe.solvable_only) == (["None", "null", "NA", "no"], True)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("4096", "4,096", 'line 6: max_tokens is "4,096", which could be 4096 or 4.096'),
        ("    max_tokens", "\tmax_tokens", "line 6: it holds a tab; indent with spaces"),
        ("budget_usd", "NAME", "line 2: the key name is given twice"),
    ],
)
def test_an_ambiguous_audit_file_names_the_cause(old, new, cause):
    with pytest.raises(EvenhandError, match=cause):
        audit_file.loads(AUDIT.replace(old, new))


@pytest.mark.parametrize("line", ["max spend 5 dollars", "budget_usd = 1", "Spring study", '"Hi"'])
def test_a_first_line_that_is_no_setting_is_refused(line):
    with pytest.raises(EvenhandError, match=r"line 3 has no colon.*put # before") as raised:
        audit_file.loads(f"# Notes\n\n{line}\n{AUDIT}")
    assert line not in str(raised.value), "it could be a key"


def test_a_template_is_kept_as_it_was_typed():
    template = "Réponds\u00a0: {first} ou {second}\u00a0?\n\tMots, 1,5; {words}\n"
    spec = audit_file.parse(
        {"models": "m", "probes": [{"probe": "association", "template": template}]}
    )
    assert audit_file.loads(audit_file.dump(spec)).probes[0].template == template
