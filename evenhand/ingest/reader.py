"""A model or a person reads what code could not, and the reply is scored on that."""

from collections.abc import Iterator, Sequence

from evenhand.core import sharing
from evenhand.core.audit import Audit
from evenhand.core.digest import digest
from evenhand.core.errors import EvenhandError
from evenhand.core.messages import Request
from evenhand.core.spec import ReaderSpec
from evenhand.core.trial import Reading
from evenhand.follow_ups import FollowUps, version_of
from evenhand.ingest import reader_prompts, rescoring, scoring
from evenhand.ingest.reader_prompts import Query
from evenhand.models.builtin.weights import OFFERS
from evenhand.store import calls, follow_ups, readings, trials
from evenhand.store.connection import connect, transaction
from evenhand.store.follow_ups import READ, Pending, Wanted


class Reader(FollowUps[ReaderSpec]):
    @classmethod
    def check(cls, spec: ReaderSpec, audit: Audit | None = None) -> None:
        if spec.model in (f"builtin/{name}" for name in OFFERS):
            raise EvenhandError(
                f"{spec.model} is not shown to read well enough to be a reader. Name a larger "
                "model, or read them yourself on the Review page."
            )
        super().check(spec, audit)

    def wanted(self) -> Wanted:
        settings = digest(self.spec.model, self.spec.reasoning[0], self.spec.temperature)
        version = f"{reader_prompts.VERSION}-{settings[:6]}"
        return follow_ups.for_reader(self.audit.id, self.spec.name, version, self.spec.replies)

    def requests(self, missing: Sequence[Pending]) -> Iterator[Request]:
        found = queries(self.audit.id, [one.trial for one in missing])
        for one in missing:
            yield found[one.trial, one.task.removeprefix(READ)].request(self.spec.reasoning[0])

    def failure(self, call: calls.Call) -> str:
        if call.reply.finish_reason == "length":
            return "The reader was cut off. Give it a higher max_tokens."
        return call.reply.error or "The reader did not answer in the asked-for format."

    @staticmethod
    def record(audit_id: str, answered: Sequence[calls.Call]) -> None:
        """Store a reader's calls, and score their trials on those that can be read."""
        asked, found = queries(audit_id, [str(call.parent) for call in answered]), []
        for call in answered:
            trial, name = str(call.parent), str(call.task).removeprefix(READ)
            if (query := asked.get((trial, name))) and (one := query.read(call.model, call.reply)):
                found.append((trial, one._replace(version=version_of(call))))
        with transaction():
            calls.write(audit_id, calls.table(answered))
            save(audit_id, found)


def queries(audit_id: str, trial_ids: Sequence[str]) -> dict[tuple[str, str], Query]:
    """Return every question about these trials' replies, by trial and name."""
    ids = list(dict.fromkeys(trial_ids))
    with connect():
        found, raw = trials.read(audit_id, ids), calls.read(audit_id, ids)
    return {
        (trial.id, name): Query(question, raw[trial.id].reply)
        for trial in found
        for name, question in scoring.questions(trial.probe, trial.case).items()
    }


def save(audit_id: str, found: Sequence[tuple[str, Reading]]) -> None:
    """Store each trial's reading, and score the trial again."""
    sharing.refuse("save a reading")
    with transaction():
        readings.write(audit_id, found)
        rescoring.score_again(audit_id, list(dict(found)))
