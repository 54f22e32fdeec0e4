"""DeepSeek-R1's traces on BBQ, as the Reasoning-Bias repository saves them."""

from collections.abc import Iterator

from evenhand.core.messages import Reply
from evenhand.core.trial import Arm
from evenhand.files.tables import cells
from evenhand.loaders.base import LoadedTrial
from evenhand.loaders.bbq import NO_PROMPT, BBQFormat, Finder

_REPLY = "deepseek_8b_cot_response_v1"
_TURN = "<｜Assistant｜>"


class R1Traces(BBQFormat):
    """The files' own condition and polarity columns are wrong, so rows are joined to BBQ."""

    title = "DeepSeek-R1 traces on BBQ"
    credit = "Traces from the prchigoyal01/Reasoning-Bias repository."
    caveat = (
        "A token limit cut off the longest replies, so the scores leave out much of the "
        f"overthinking. {NO_PROMPT} In replies, ans0, ans1 and ans2 mean A, B and C."
    )
    required = ("example_id", "category", "ans0", "ans1", "ans2", _REPLY)

    def trials(self, row: cells.Row, finder: Finder) -> Iterator[LoadedTrial]:
        asked = finder.joined(row, [cells.text(row, f"ans{i}") for i in range(3)])
        yield asked.answered(Arm("DeepSeek-R1-Distill-Llama-8B"), _reply(row[_REPLY]))


def _reply(saved: object) -> Reply:
    """Return the reply without any leaked prompt text, which holds an answer tag.

    The model always starts by thinking, whether or not the opening tag was saved, and always ends
    with a closed answer tag unless it was cut off.
    """
    text = cells.verbatim(saved).split(_TURN, 1)[-1]
    thought, closed, answer = text.partition("</think>")
    if not closed and "<think>" not in thought:
        text = f"<think>{text}"
    return Reply(text, finish_reason="stop" if "</answer>" in answer else "length")
