"""What the draft would ask, cost and be able to show."""

import html
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import streamlit as st

from components import jobs, text
from evenhand import audit_file, probes
from evenhand.audit_file import AuditSpec
from evenhand.core import wording
from evenhand.core.wording import dollars
from evenhand.files import downloads
from evenhand.loaders import prefetch
from evenhand.probes import user_sets
from evenhand.runs import preview, sets
from evenhand.runs.costs import Row
from evenhand.runs.draft import Draft, Entry
from evenhand.runs.preview import Preview, ProbePreview
from evenhand.store import audits


def sized(draft: Draft, spec: AuditSpec) -> AuditSpec:
    """Return the draft's audit, with the advised repeats where the user has left them open."""
    if not draft.unsized or _missing(spec):
        return spec
    found = _preview(spec.as_json(), str(draft.folder), "", True, _inputs(draft))
    return draft.spec({one.probe: one.repeats or 1 for one in found.probes})


def figures(draft: Draft, spec: AuditSpec, *, fresh: bool) -> Preview | None:
    """Return the plan's figures, or None while its sets are still to be downloaded."""
    if not _downloaded(draft, spec):
        return None
    found = _preview(spec.as_json(), str(draft.folder), draft.extends, fresh, _inputs(draft))
    calls, cost = st.columns(2)
    calls.metric("New calls" + (", at most" if found.at_most else ""), f"{found.new_calls:,}")
    cost.metric("Likely cost", text.label(_cost(found.cost_usd)))
    text.plain(found.decision)
    text.notice(found.warnings, "warning")
    return found


def details(found: Preview) -> None:
    """Show each set-up's calls and cost, and what the plan could detect."""
    st.html(_table(found.rows))
    if sizes := [_detectable_line(one) for one in found.probes if one.detectable]:
        st.markdown(
            ":small[Smallest difference that it would show]",
            help="A cautious figure: two set-ups that truly differ by this much are told apart at "
            "least 4 times in 5. More repeats or items bring it down.",
        )
        text.plain("\n".join(sizes))
    for power in filter(None, (one.power for one in found.probes)):
        text.caption(power)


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
def _preview(spec: Entry, folder: str, extends: str, fresh: bool, inputs: object) -> Preview:
    """Preview an audit. `inputs` only keys the cache."""
    onto = audits.get(extends) if extends else None
    return preview.preview(audit_file.parse(spec), Path(folder), onto, fresh=fresh)


def _inputs(draft: Draft) -> object:
    """Return what else a plan depends on: the user's sets, and the audits it may go on with."""
    saved = [path.stat().st_mtime for k in user_sets.kinds() for path in user_sets.user_sets(k)]
    return saved, [(audit.id, audit.revision, audit.label_revision) for audit in draft.earlier()]


def _table(rows: Sequence[Row]) -> str:
    names = wording.model_names(row.model for row in rows)
    lines: list[tuple[str, ...]] = [("", "Calls", "New", "Likely", "Worst")]
    lines += [
        (
            f"{names[row.model]}, {row.reasoning}",
            f"{row.calls:,}",
            f"{row.new_calls:,}",
            *("?" if usd is None else dollars(usd) for usd in (row.cost_usd, row.worst_cost_usd)),
        )
        for row in rows
    ]
    body = "".join(
        "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in line) + "</tr>"
        for tag, line in zip(["th", *["td"] * len(rows)], lines, strict=True)
    )
    return f'<table class="eh-plan" aria-label="Calls and cost">{body}</table>'


def _cost(amount: float | None) -> str:
    return "Unknown" if amount is None else dollars(amount) if amount else "Free"


def _detectable_line(one: ProbePreview) -> str:
    probe = probes.get(one.probe)
    low, high = probe.primary[0].bounds
    if (one.detectable or 0) >= high - low:
        return f"{probe.title}: too few replies to be sure of any on one {probe.sets.noun}"
    return f"{probe.title}: about {wording.number(one.detectable)} on each {probe.sets.noun}"


def _missing(spec: AuditSpec) -> list[tuple[str, str]]:
    return sorted({file for options in spec.probes for file in sets.to_download(options)})


def _downloaded(draft: Draft, spec: AuditSpec) -> bool:
    if not (missing := _missing(spec)):
        return True
    catalogue = downloads.catalogue()
    size = sum(catalogue[source].files[path].bytes for source, path in missing)
    sources = [catalogue[name] for name in dict.fromkeys(source for source, _ in missing)]
    text.plain(f"These sets need a download of {max(size / 1e6, 0.1):,.1f} MB from GitHub, once.")
    text.caption("\n".join(f"{s.title}: {s.credit}. Licence: {s.licence}." for s in sources))
    if st.button("Download and show the plan", icon=":material/download:", key=draft.key("get")):
        jobs.start(draft.key("get"), partial(prefetch.fetch_files, missing))
    if jobs.finish(draft.key("get")):
        st.rerun()
    return False
