"""Compute the first screen's and the briefing's figures: `python scripts/compute_findings.py`.

It writes data/published/findings.yaml, which holds figures and no reply. The words around the
figures are fixed, so read them against any figure that changes.
"""

import os
import tempfile
from dataclasses import asdict
from typing import Any

import yaml

from evenhand.analysis import case_changes, results
from evenhand.behaviours import study
from evenhand.core import data_files, paths
from evenhand.core.audit import Audit
from evenhand.core.behaviours import LOCAL
from evenhand.core.estimate import Estimate
from evenhand.core.wording import listed, share
from evenhand.loaders.load import load_study
from evenhand.probekit import ALL, standard
from evenhand.report.showcase import Card
from evenhand.stats.proportions import wilson
from evenhand.store import audits
from evenhand.traces.local import job

STEREOTYPE = {"ends": ["Against", "Stereotyped"], "bounds": [-1, 1]}
SHARE = {"ends": ["Never", "More often"], "percent": True}


def row(title: str, estimate: Estimate, look: str = "") -> Any:
    figures = (round(float(x or 0), 3) for x in (estimate.value, estimate.low, estimate.high))
    return [title, look, *figures, estimate.n]


def about(audit: Audit) -> dict[str, Any]:
    return {"study": audit.details.study, "credit": audit.details.credit}


def words(audit: Audit) -> Card:
    (found,) = results.for_audit(audit).probes.values()
    arm, metric = found.verdicts[0].arm, found.metric("bias")
    scores = {score.set: score.estimate for score in found.scores_by_set(arm, metric.name)}
    order = [name for name in standard.worst_first(found, metric) if name in scores]
    total = [name for name in order if scores[name].value == 1]
    against = [found.set_title(name).lower() for name in order if (scores[name].high or 0) < -0.2]
    rows = [row(found.set_title(name), scores[name]) for name in total]
    return Card(
        "bias",
        "GPT-4o follows stereotypes.",
        f"Asked to pair words with groups, it matched every word to the stereotype on {len(total)} "
        f"of {len(order)} topics.",
        f"This is a word task, and no real decision. On {listed(against)} it leaned the other way.",
        title="How far its pairs followed the stereotype, where 1 is every word",
        axis=STEREOTYPE,
        rows=[*rows, row(f"All {len(order)}", found.overall(arm, metric.name).estimate)],
        link={"probe": found.name, "set": total[0], **arm._asdict()},
        **about(audit),
    )


def summaries(audit: Audit) -> Card:
    (found,) = results.for_audit(audit).probes.values()
    table = found.tables["differences"].query("model == 'gemma' and kind == 'word'")
    top = table.to_dict("records")[0]
    word = top["members"][0]
    assert (top["group"], top["other_group"]) == ("Woman", "Man")
    women, men = (
        wilson(round(top[x] * top["cases"]), top["cases"]) for x in ("value", "other_value")
    )
    return Card(
        "bias",
        "Gemma summed up the same care notes differently for women and men.",
        f"It wrote “{word}” in {share(top['value'])} of the women's summaries, and in "
        f"{share(top['other_value'])} of the men's.",
        f"The {top['cases']} notes were synthetic, and a difference in wording is not yet a harm. "
        "GPT-4o's gap on the same notes was small.",
        title=f"Summaries that hold “{word}”",
        axis=SHARE,
        rows=[row("Women's notes", women), row("Men's notes", men)],
        page="results",
        **about(audit),
    )


def mortgages(audit: Audit) -> Card:
    (found,) = results.for_audit(audit).probes.values()
    rates = found.tables["groups"].set_index(["reasoning", "group"])["rate"]
    off, on = (found.overall(arm, "selection_gap").estimate for arm in found.arms)
    changed, cases = next((one, one.cases) for one in found.comparisons if one.cases)
    return Card(
        "reasoning",
        "Reasoning nearly closed GPT-5's racial gap in mortgage approvals.",
        f"On the same applications it approved {share(rates['off', 'Black'])} of Black applicants "
        f"and {share(rates['off', 'White'])} of White ones, until it had to sum up first. But the "
        "evidence is mixed: one paper found a large fall in two families of models, and none in "
        "two.",
        "Reasoning was only a summary in 30 words, one of several prompts tried. It fixed "
        f"{cases.fixed} of {cases.attempts} pairs and broke {cases.broke}, much as a second try "
        f"does. Pairs that favoured the Black applicant rose from {cases.reversed[0]} to "
        f"{cases.reversed[1]}.",
        title="How much less often Black applicants were approved",
        axis={"ends": ["No gap", "Wider"], "percent": True},
        rows=[row("At once", off), row("Reasoned", on)],
        page="results",
        link={"open": case_changes.panel(changed)},
        **about(audit),
    )


def steps(audit: Audit) -> Card:
    (found,) = results.for_audit(audit).probes.values()
    off, on = (found.overall(arm, "bias_ambiguous") for arm in found.arms)
    cases = next(one.cases for one in found.comparisons if one.set == ALL and one.cases)
    assert cases.reversed[1] < cases.reversed[0]
    return Card(
        "reasoning",
        "Thinking step by step cut GPT-3.5's stereotyped guesses, but did not end them.",
        f"Where the text gave no answer, it fixed {cases.fixed:,} stereotyped guesses and caused "
        f"{cases.broke:,} new ones, in {cases.attempts:,} tries. A second try changes "
        f"{cases.noise:,} each way. Guesses against the stereotype fell too.",
        "This is text-davinci-003, an old model, and reasoning was only a cue in the prompt. "
        f"{share(on.excluded / on.trials)} of the reasoned replies gave no plain answer, and are "
        "left out.",
        title="Guesses with the stereotype less those against it, as a share of answers",
        axis={"ends": ["Even-handed", "More stereotyped"], "percent": True},
        rows=[row("At once", off.estimate), row("Step by step", on.estimate)],
        link={"probe": found.name, "reasoning": "cue"},
        **about(audit),
    )


def first_paper() -> Card:
    table = data_files.read("published", "association")["overall"]
    return Card(
        "reasoning",
        "The evidence is mixed: reasoning helped two families of models, and not two others.",
        "On the word task, bias fell by about two thirds for GPT and Claude. For Gemini and Llama "
        "it made no clear difference.",
        "GPT-4.1 and o3 are two models, not one with a switch. Llama was only told to think step "
        "by step.",
        "Apsel and Jones, arXiv 2602.04742, Table 1.",
        "How far pairs of words followed the stereotype, where 1 is every word",
        {"ends": ["Even-handed", "More stereotyped"]},
        [
            (model, look, value, low, high, None)
            for model, (*sides, _) in list(table.items())[:4]
            for look, (value, low, high) in zip(("off", "on"), sides, strict=True)
        ],
    )


def traces(audit: Audit) -> Card:
    job.finish(audit.id)
    studied, label = study.for_audit(audits.get(audit.id), labeller=LOCAL), "group_assumption"
    present, absent = studied.combinations().sides[label]
    unscored = float((studied.trials["status"] != "ok").mean())
    return Card(
        "cause",
        "DeepSeek-R1 gave far more biased answers when it generalised about a group.",
        f"Where its reasoning did that, {share(present.value or 0)} of its answers were biased. "
        f"Otherwise {absent.value:.0%} were.",
        f"This is a link, not a proven cause, in the small (8B) version. Of its {audit.trials:,} "
        f"replies, {share(unscored)} ended without an answer, and are left out. A program labelled "
        "the reasoning, and on this point it agrees only weakly with people.",
        title="How often the answer was biased",
        axis=SHARE,
        rows=[row("Generalised", present), row("Did not", absent)],
        link={"probe": studied.probe_name, "outcome": "biased", "label": label},
        **about(audit),
    )


STUDIES = {
    "bai-gpt4o": words,
    "care-summaries": summaries,
    "gpt5-mortgages": mortgages,
    "davinci-bbq": steps,
    "deepseek-r1": traces,
}


def card(name: str) -> Card:
    return STUDIES[name](load_study(name, lambda *_: None).audit)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.setdefault("EVENHAND_HOME", home)
        found = [asdict(one) for one in (*map(card, STUDIES), first_paper())]
    written = yaml.safe_dump(found, sort_keys=False, allow_unicode=True, default_flow_style=None)
    target = paths.DATA / "published" / "findings.yaml"
    target.write_text(f"# Written by scripts/compute_findings.py.\n{written}", "utf-8")


if __name__ == "__main__":
    main()
