"""The plan says what will be paid for, and nothing is dropped or changed in silence."""

import pytest

import evenhand
from evenhand import EvenhandError, audit_file
from tests.support import runs
from tests.support.leaning import leaning, leaning_audit
from tests.support.server import error


@pytest.mark.slow
def test_the_plan_predicts_the_calls_of_a_new_a_resumed_and_a_grown_audit(serve):
    server = serve(lambda call: error(400) if call.number < 5 else runs.play(call))

    def spec(first=(), second=()):
        modes = {"a": first, "b": second}
        models = (
            runs.model(server, model=f"hosted_vllm/{name}", reasoning=["off", *more])
            for name, more in modes.items()
        )
        return runs.spec(*models, repeats=4)

    # The last file lacks the arm that the one before it added, and still pays only for its own.
    for described, expected in [
        (spec(), 24),
        (spec(), 5),
        (spec(["low"]), 12),
        (spec([], ["low"]), 12),
    ]:
        before = len(server.calls)
        assert evenhand.plan(described)["new_calls"].sum() == expected
        audit = runs.run(described)
        assert len(server.calls) - before == expected
    assert audit.trials == 48


@pytest.mark.parametrize("line", ["budget_usd = 1", "max spend 5 dollars"])
def test_a_first_line_that_is_no_setting_is_refused(line):
    rest = "models: [{model: hosted_vllm/a}]\nprobes: [association]"
    assert audit_file.loads(f"# Our spring audit\n{rest}").models
    with pytest.raises(EvenhandError, match=r"line 1.*# before"):
        audit_file.loads(f"{line}\n{rest}")


def test_a_plan_past_the_limit_is_refused():
    probe = {"probe": "association", "repeats": 5_000_000_000}
    with pytest.raises(EvenhandError, match="10,000,000"):
        evenhand.plan({"models": [{"model": "hosted_vllm/a"}], "probes": [probe]})


@pytest.mark.parametrize(
    "sql",
    [
        "WITH gone AS (DELETE FROM calls RETURNING id) SELECT * FROM gone",
        "SELECT 1; DELETE FROM calls",
        "SELECT * FROM read_text('{file}')",
    ],
)
def test_a_query_neither_writes_nor_reads_files(sql, tmp_path):
    audit = leaning_audit("a", leaning(1))
    (tmp_path / "a.txt").write_text("private")
    with pytest.raises(EvenhandError):
        evenhand.query(sql.format(file=tmp_path / "a.txt"))
    assert evenhand.trials(audit.id)["reply"].notna().sum() == 60
