"""Telling a copy from a repeat run, whose replies may well agree with the last run's."""

from collections.abc import Iterable, Iterator

from evenhand.loaders.base import LoadedTrial
from evenhand.loaders.collector import content_hash


class Copies:
    """Leaves out a file that is wholly a copy, and a row whose own id or number shows it is one."""

    def __init__(self) -> None:
        self.rows = 0
        self.files: list[str] = []
        self._earlier: list[set[int]] = []
        self._identified: set[int] = set()

    @property
    def notes(self) -> list[str]:
        return [f"Skipped {file}, which is wholly a copy of another file." for file in self.files]

    def dropped_from(
        self, name: str, trials: Iterable[LoadedTrial]
    ) -> Iterator[tuple[LoadedTrial, int]]:
        """Yield one file's other trials, each with its `content_hash`."""
        own: set[int] = set()
        alike, held = self._earlier, []
        for trial in trials:
            content = content_hash(trial)
            if content in own or self._is_known(trial):
                self.rows += 1
                continue
            own.add(content)
            held.append((trial, content))  # For as long as the file may yet be a copy.
            if not (alike := [contents for contents in alike if content in contents]):
                yield from held
                held.clear()
        if own and own in alike:
            self.files.append(name)
        else:
            yield from held
            self._earlier.append(own)

    def _is_known(self, trial: LoadedTrial) -> bool:
        if not trial.identity:
            return False
        count = len(self._identified)
        self._identified.add(hash((trial.identity, trial.arm, trial.prompt, trial.reply.content)))
        return len(self._identified) == count
