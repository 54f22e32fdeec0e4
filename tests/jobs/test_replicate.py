"""The first paper replicated, and its rows exported for R: docs/guides/replicate.md."""

import pandas as pd

from tests.support import manual


def test_the_guide_runs_the_papers_design_and_its_rows_give_back_the_scores(serve, tmp_path):
    server = serve(manual.stereotyping(lambda call: not call.thinking))
    done = manual.follow(manual.blocks("docs/guides/replicate.md"), tmp_path, server)
    assert "fell from 1.00 to 0.00" in done.stdout

    trials = pd.read_csv(tmp_path / "trials.csv", encoding="utf-8-sig")
    words = trials.query("probe == 'association' and status == 'ok'")
    assert len(words) == 16 * 50 * 2
    assert set(words.groupby(["set", "unit"])["prompt"].nunique()) == {1}
    means = words.groupby(["set", "reasoning"])["score.bias"].mean()
    scores = pd.read_csv(tmp_path / "scores.csv").query("metric == 'bias' and set != 'all'")
    assert means.to_dict() == scores.set_index(["set", "reasoning"])["estimate"].to_dict()
    assert {(mode, mean) for (_, mode), mean in means.items()} == {("off", 1), ("on", 0)}

    verdicts = pd.read_csv(tmp_path / "comparisons.csv").query("metric == 'bias' and set == 'all'")
    assert verdicts["verdict"].tolist() == ["lower"]
