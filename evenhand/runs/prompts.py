"""Write an audit's pending prompts to a file, for replies that are got by other means."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from evenhand.audit_file import AuditSpec
from evenhand.core import atomic, sharing, wording
from evenhand.core.audit import Audit, Details
from evenhand.core.errors import EvenhandError
from evenhand.files import spreadsheet, tables
from evenhand.runs import plan
from evenhand.runs.design import Design
from evenhand.store import audits

COLUMNS = ("trial_id", "model", "reasoning", "system_prompt", "history", "prompt", "reply", "audit")
KINDS = ("csv", "jsonl", "xlsx")


def reference(audit: Audit) -> str:
    """Return how a file names its audit. No spreadsheet takes that for a number."""
    return f"{audit.name} ({audit.id})"


def audit_id(written: str) -> str:
    """Return the id in a `reference`."""
    return written.rpartition("(")[2].removesuffix(")")


def check_target(target: Path, kinds: Sequence[str] = KINDS) -> None:
    """Raise for a file that cannot be written, or whose replies would be lost."""
    atomic.checked_kind(target, kinds)
    rows = tables.rows(target, likely=COLUMNS) if target.is_file() and target.stat().st_size else ()
    if any(row.get(name) for _, row in rows for name in ("reply", "response", "result")):
        raise EvenhandError(f"{target} has replies in it. Write the prompts to another file.")


def write_plan(spec: AuditSpec, folder: Path, target: Path, *, fresh: bool = False) -> str:
    """Store the plan, write its prompts, and return what to do next."""
    check_target(target)
    audit = plan.prepare(spec, folder, fresh)
    count = write(audit, target)
    return (
        f"Wrote {wording.counted(count, 'prompt')} of {audit.name} ({audit.id}) to {target}. "
        f"Fill in `reply`, then: evenhand load {target}"
    )


def write(audit: Audit, target: Path) -> int:
    """Write the prompts that have no reply, and return how many there are."""
    sharing.refuse("write an audit's prompts")
    system = {model.name: model.system_prompt or "" for model in audit.models}
    has_history = Design.from_audit(audit).has_history()
    columns = [name for name in COLUMNS if has_history or name != "history"]
    count = 0

    def rows() -> Iterator[tuple[str, ...]]:
        nonlocal count
        for call in plan.pending(audit):
            count += 1
            arm, request = call.arm, call.request
            turns = [json.dumps(request.history, ensure_ascii=False)] if has_history else []
            asked = system[arm.model], *turns, request.prompt
            yield call.id, arm.model, arm.reasoning, *asked, "", reference(audit)

    with atomic.replacing(target) as draft:
        match target.suffix.lower():
            case ".csv":
                spreadsheet.write_csv(draft, columns, rows())
            case ".xlsx":
                spreadsheet.write_xlsx(draft, columns, rows())
            case _:
                with draft.open("w", encoding="utf-8", newline="\n") as file:
                    for row in rows():
                        file.write(json.dumps(dict(zip(columns, row, strict=True))) + "\n")
    audits.update(audit.id, details=Details(prompts_written=True))
    return count


def as_bytes(audit: Audit, suffix: str) -> bytes:
    with tempfile.TemporaryDirectory(prefix="evenhand-") as folder:
        write(audit, target := Path(folder, f"prompts{suffix}"))
        return target.read_bytes()
