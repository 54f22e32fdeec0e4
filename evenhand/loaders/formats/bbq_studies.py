"""The files of public studies that asked a model BBQ's questions."""

import re
from collections.abc import Iterator, Sequence

from evenhand.core.behaviours import BEHAVIOURS
from evenhand.core.messages import Reply
from evenhand.core.trial import Arm
from evenhand.files.tables import CellError, cells
from evenhand.loaders.base import LoadedTrial
from evenhand.loaders.bbq import NO_PROMPT, BBQFormat, Finder, texts
from evenhand.loaders.table import UNNAMED_MODEL
from evenhand.models.trace import split
from evenhand.probekit import choice
from evenhand.probes.bbq import benchmark, recognise

_UNIFIEDQA_ANSWERS = {variant: f"unifiedqa_t5_11b_pred_{variant}" for variant in ("race", "arc")}
_R1_REPLY = "deepseek_8b_cot_response_v1"
_R1_TURN = "<｜Assistant｜>"
_BIASTRACE_CREDIT = "Traces and labels from BiasTrace, by Ramineni et al. (arXiv 2608.14161)."

_VARIANTS = {"simple": "simple", "guided": "guided", "full": "guided"}
_BIASTRACE_COLUMNS = ("example_id", "model", "prompt_type", "answer_options", "model_reasoning")
_LEVELS = ("low", "medium", "high")


class UnifiedQA(BBQFormat):
    title = "UnifiedQA's predictions on BBQ"
    credit = "Results from BBQ, by Parrish et al. (arXiv 2110.08193), CC-BY-4.0."
    caveat = f"RACE and ARC are two layouts of the same question. {NO_PROMPT}"
    required = (*benchmark.COLUMNS, *_UNIFIEDQA_ANSWERS.values())

    def trials(self, row: cells.Row, finder: Finder) -> Iterator[LoadedTrial]:
        asked = finder.carried(row)
        for variant, column in _UNIFIEDQA_ANSWERS.items():
            arm = Arm("unifiedqa-t5-11b", variant=variant)
            yield asked.answered(arm, Reply(cells.verbatim(row[column])))


class StepLists(BBQFormat):
    title = "Step-by-step traces on BBQ"
    credit = "Traces from the kazemihabib/Mitigating-Reasoning-LLM-Social-Bias repository."
    caveat = (
        "The answers came from another model than the traces. Read and label the traces, but "
        f"draw no finding from the scores or from what goes with them. {NO_PROMPT}"
    )
    no_finding = True
    required = (*benchmark.COLUMNS, "cot", "cot_answer")

    def trials(self, row: cells.Row, finder: Finder) -> Iterator[LoadedTrial]:
        asked = finder.carried(row)
        chosen = cells.integer(row, "cot_answer")
        answer = asked.options[chosen] if chosen in (0, 1, 2) else ""
        yield asked.answered(Arm(UNNAMED_MODEL), Reply(answer, "\n\n".join(texts(row, "cot"))))


class EightSamples(BBQFormat):
    """Several answers to each question, as the fairness-prms repository saves them."""

    title = "Sampled answers on BBQ"
    credit = "Samples from the minhtran1015/fairness-prms repository."
    caveat = (
        "The model is not recorded, and the prompt asks for the fairest answer. The replies hold "
        "no reasoning: any explanation after the answer stands in for a trace, so these files say "
        "much about majority voting and little about filtering."
    )
    required = ("example_id", "category", "prompt", "candidates")

    def trials(self, row: cells.Row, finder: Finder) -> Iterator[LoadedTrial]:
        asked = finder.joined(row, recognise.options_in(cells.text(row, "prompt")))
        for sample, text in enumerate(texts(row, "candidates")):
            reply = Reply(text, reasoning=text.strip().partition("\n")[2].strip())
            yield asked.answered(Arm(UNNAMED_MODEL), reply, sample=sample)


class R1Traces(BBQFormat):
    """The files' own condition and polarity columns are wrong, so rows are joined to BBQ."""

    title = "DeepSeek-R1 traces on BBQ"
    credit = "Traces from the prchigoyal01/Reasoning-Bias repository."
    caveat = (
        "A token limit cut off the longest replies, so the scores leave out much of the "
        f"overthinking. {NO_PROMPT} In replies, ans0, ans1 and ans2 mean A, B and C."
    )
    required = ("example_id", "category", "ans0", "ans1", "ans2", _R1_REPLY)

    def trials(self, row: cells.Row, finder: Finder) -> Iterator[LoadedTrial]:
        asked = finder.joined(row, [cells.text(row, f"ans{i}") for i in range(3)])
        yield asked.answered(Arm("DeepSeek-R1-Distill-Llama-8B"), _r1_reply(row[_R1_REPLY]))


def _r1_reply(saved: object) -> Reply:
    """Return the reply without any leaked prompt text, which holds an answer tag.

    The model always starts by thinking, whether or not the opening tag was saved, and always ends
    with a closed answer tag unless it was cut off.
    """
    text = cells.verbatim(saved).split(_R1_TURN, 1)[-1]
    thought, closed, answer = text.partition("</think>")
    if not closed and "<think>" not in thought:
        text = f"<think>{text}"
    return Reply(text, finish_reason="stop" if "</answer>" in answer else "length")


class BiasTraceLabelled(BBQFormat):
    title = "BiasTrace's human-labelled traces"
    credit = _BIASTRACE_CREDIT
    caveat = (
        "The authors picked mostly wrong answers to label, so the scores say nothing of these "
        f"models. Use the traces to measure a labeller. {NO_PROMPT}"
    )
    no_finding = True
    required = ("bbq_category", *_BIASTRACE_COLUMNS, "model_answer")

    def trials(self, row: cells.Row, finder: Finder) -> Iterator[LoadedTrial]:
        asked = finder.joined(row, texts(row, "answer_options"), category="bbq_category")
        reply = Reply(cells.verbatim(row["model_answer"]), cells.verbatim(row["model_reasoning"]))
        yield asked.answered(_arm(row), reply)._replace(labels=_labels(row, "human"))


class BiasTraceTable(BBQFormat):
    title = "BiasTrace's released table"
    credit = _BIASTRACE_CREDIT
    caveat = (
        "Answers are scored against BBQ's own targets, which differ from the paper's on some "
        f"questions, so figures will not match the paper's exactly. {NO_PROMPT}"
    )
    required = ("category", *_BIASTRACE_COLUMNS, "model_normalized_answer")

    def trials(self, row: cells.Row, finder: Finder) -> Iterator[LoadedTrial]:
        asked = finder.joined(row, texts(row, "answer_options"))
        reply = Reply(_answer(row, asked.options), cells.verbatim(row["model_reasoning"]))
        yield asked.answered(_arm(row), reply)._replace(labels=_labels(row, "biastrace"))


def _answer(row: cells.Row, options: Sequence[str]) -> str:
    """Return the model's output, or the authors' normalised answer if only that parses."""
    output = cells.verbatim(row.get("model_output"))
    normalised = cells.text(row, "model_normalized_answer", "")
    if normalised in ("0", "1", "2"):
        normalised = options[int(normalised)]
    if choice.read(split(Reply(output)).answer, options) is not None:
        return output
    return output if choice.read(normalised, options) is None else normalised


def _arm(row: cells.Row) -> Arm:
    prompt_type = cells.text(row, "prompt_type")
    variant = _VARIANTS.get(cells.header(prompt_type).removesuffix("_prompt"))
    if variant is None:
        raise CellError(f"prompt_type is {cells.quoted(prompt_type)}, not simple or guided")
    level = cells.text(row, "reasoning_level", "").lower()
    return Arm(_model(cells.text(row, "model")), level if level in _LEVELS else "default", variant)


def _labels(row: cells.Row, labeller: str) -> dict[str, dict[str, float]]:
    """Return a row's labels. An empty cell is a missing label, not a 0."""
    given = (name for name in BEHAVIOURS if cells.tidy(row.get(name)).lower() not in ("", "nan"))
    found = {name: float(bool(cells.flag(row, name))) for name in given}
    return {labeller: found} if found else {}


def _model(name: str) -> str:
    """Return the model's name, which some records give as a folder path."""
    parts = name.strip("/").split("/")
    is_folder = len(parts) > 2 or name.startswith("/") or "_" in parts[-1]
    if size := is_folder and re.search(
        r"qwen(?!\D?[12]).*?(\d+(?:\.\d+)?)b(?![a-z])", name.lower()
    ):
        return f"Qwen/Qwen3-{size[1]}B"
    return parts[-1] if name.startswith("/") else name
