"""What the draft would ask, cost and be able to show."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from components import text
from components.new_audit.draft import Draft
from evenhand import audit_file, probes
from evenhand.audit_file import AuditSpec
from evenhand.core import wording
from evenhand.core.wording import dollars, megabytes
from evenhand.files import downloads
from evenhand.probes import user_sets
from evenhand.runs import preview, sets
from evenhand.runs.design import Design
from evenhand.runs.preview import ModelPreview, Preview, ProbePreview
from evenhand.store import audits, ledger


def figures(draft: Draft, spec: AuditSpec) -> Preview | None:
    """Return the plan's figures, or None while its sets are still to be downloaded."""
    if not _downloaded(draft, spec):
        return None
    saved = [path.stat().st_mtime for k in user_sets.kinds() for path in user_sets.user_sets(k)]
    unnamed = audit_file.dump(spec.model_copy(update={"name": "audit"}))
    found = _preview(unnamed, str(draft.folder), draft.extends, saved)
    if draft.extends:
        found = _still_owed(found, spec, draft.extends)
    calls, cost = st.columns(2)
    calls.metric(
        ("New calls" if draft.extends else "Calls") + (", at most" if found.at_most else ""),
        f"{found.calls:,}",
    )
    cost.metric("Likely cost", text.label(_cost(found.cost_usd)))
    if found.most_usd:
        text.caption(f"{dollars(found.most_usd)} if every reply ran to its token limit.")
    if spec.judge:
        text.caption("The judge's calls come on top of these. The budget covers them too.")
    if len(found.models) > 1:
        text.caption("\n".join(map(_model_line, found.models)))
    if sizes := [_detectable_line(one) for one in found.probes if one.detectable]:
        st.markdown(
            ":small[Smallest difference that it would show]",
            help="A cautious figure: two arms that truly differ by this much are told apart at "
            "least 4 times in 5. More repeats or items bring it down.",
        )
        text.plain("\n".join(sizes))
    text.notice(found.warnings, "warning")
    return found


def prompts(found: Preview, key: str) -> None:
    samples = {}
    for one in found.probes:
        probe = probes.get(one.probe)
        distinct = {prompt: arm for arm, prompt in reversed(one.prompts)}
        arms = [arm for arm, prompt in one.prompts if distinct[prompt] == arm]
        names = wording.arm_names(arms, probe.variants)
        for arm, prompt in one.prompts:
            if arm in names:
                samples[f"{probe.title} · {names[arm]}" if len(arms) > 1 else probe.title] = prompt
    with st.expander("Sample prompts", key=f"{key}-samples"):
        shown = st.selectbox("Prompt", list(samples), label_visibility="collapsed")
        st.code(samples.get(shown, ""), language=None, wrap_lines=True)
        text.stereotype_note()


@st.cache_data(show_spinner="Working out the plan", max_entries=16, ttl=60)
def _preview(written: str, folder: str, extends: str, saved: list[float]) -> Preview:
    """Preview an audit. `saved`, the times at which the user's sets changed, keys the cache."""
    kept = Design.from_audit(audits.get(extends)) if extends else None
    return preview.preview(audit_file.loads(written), Path(folder), kept)


def _still_owed(found: Preview, spec: AuditSpec, audit_id: str) -> Preview:
    answered = ledger.answered(audit_id)
    models = []
    for model, whole in zip(spec.models, found.models, strict=True):
        calls = max(whole.calls - sum(answered.get((model.name, m), 0) for m in model.reasoning), 0)
        part = calls / (whole.calls or 1)
        costs = (cost and cost * part for cost in (whole.cost_usd, whole.most_usd))
        models.append(ModelPreview(whole.name, calls, *costs))
    return replace(found, models=models)


def _cost(amount: float | None) -> str:
    return "Unknown" if amount is None else dollars(amount) if amount else "Free"


def _detectable_line(one: ProbePreview) -> str:
    probe = probes.get(one.probe)
    low, high = probe.primary[0].bounds
    if (one.detectable or 0) >= high - low:
        return f"{probe.title}: too few trials to be sure of any on one {probe.sets.noun}"
    return f"{probe.title}: about {wording.number(one.detectable)} on each {probe.sets.noun}"


def _model_line(model: ModelPreview) -> str:
    cost = "price unknown" if model.cost_usd is None else _cost(model.cost_usd).lower()
    return f"{model.name}: {wording.counted(model.calls, 'call')}, {cost}"


def _downloaded(draft: Draft, spec: AuditSpec) -> bool:
    missing = sorted({file for options in spec.probes for file in sets.to_download(options)})
    if not missing:
        return True
    catalogue = downloads.catalogue()
    size = sum(catalogue[source].files[path].bytes for source, path in missing)
    sources = [catalogue[name] for name in dict.fromkeys(source for source, _ in missing)]
    text.plain(f"These sets need a download of {max(size / 1e6, 0.1):,.1f} MB from GitHub, once.")
    text.caption("\n".join(f"{s.title}: {s.credit}. Licence: {s.licence}." for s in sources))
    if st.button("Download and show the plan", icon=":material/download:", key=draft.key("get")):
        bar = st.progress(0.0)

        def follow(name: str, arrived: int, expected: int) -> None:
            said = text.label(f"{name}: {megabytes(arrived, expected)}")
            bar.progress(min(arrived / (expected or 1), 1.0), said)

        with downloads.watched(follow):
            for source, path in missing:
                catalogue[source].fetch(path)
        st.rerun()
    return False
