from evenhand import probes
from evenhand.loaders import prefetch
from evenhand.loaders.load import load


def test_what_was_ticked_then_works_without_a_network(mirror, monkeypatch, tmp_path):
    shares = []
    assert prefetch.prepare(["eight-samples", "gsm8k"], lambda _, share: shares.append(share)) == []
    assert shares == sorted(shares)
    assert shares[-1] == 1
    fetched = {
        name for name, one in prefetch.offered().items() if one.is_here and one.kind != "model"
    }
    assert fetched == {"eight-samples", "bbq", "gsm8k"}

    monkeypatch.setenv("EVENHAND_MIRROR", str(tmp_path / "nothing"))
    loaded = load(["eight-samples"])
    assert (loaded.audit.trials, loaded.waiting) == (876 * 8, 0)
    assert probes.get("grading").sets.load("gsm8k").items


def test_one_failure_does_not_end_the_other_downloads(mirror, monkeypatch, tmp_path):
    (tmp_path / "openai").symlink_to(mirror / "openai")
    monkeypatch.setenv("EVENHAND_MIRROR", str(tmp_path))
    [failure] = prefetch.prepare(["math", "gsm8k"], lambda *_: None)
    assert "Could not download test.jsonl for MATH" in failure
    assert [download.name for download in prefetch.needed(["math", "gsm8k"])] == ["math"]


def test_a_built_in_model_can_be_ticked(hub):
    assert prefetch.prepare(["builtin/smollm2-135m"], lambda *_: None) == []
    assert prefetch.offered()["builtin/smollm2-135m"].is_here
