"""Display names and number formats. All of it is plain text, not markup."""

import re
from collections.abc import Iterable, Mapping, Sequence

from evenhand.core.estimate import Estimate
from evenhand.core.trial import Arm

MODES = {
    "off": "reasoning off",
    "on": "reasoning on",
    "low": "low reasoning effort",
    "medium": "medium reasoning effort",
    "high": "high reasoning effort",
    "default": "default reasoning",
    "cot": "prompted reasoning",
    "short": "short prompted reasoning",
    "long": "long prompted reasoning",
    "cue": "step-by-step cue",
}
STATUSES = {
    "ok": "Scored",
    "refused": "Refused",
    "truncated": "Cut off",
    "unparsed": "No readable answer",
    "error": "Call failed",
}
ORIGINS = {"run": "Run here", "example": "Recorded example", "loaded": "Imported"}
STATES = {
    "loading": "Loading",
    "running": "Running",
    "done": "Finished",
    "stopped": "Stopped",
    "failed": "Failed",
}
LEVELS = {
    "over": "Over the limit",
    "unreliable": "Not measured reliably",
    "unclear": "Too early to tell",
    "within": "Within the limit",
}
"""Worst first."""
VERDICTS = {
    "lower": "Lower",
    "higher": "Higher",
    "equivalent": "Equivalent",
    "inconclusive": "Inconclusive",
    None: "No verdict yet",
}
HEADLINE_WORDS = 15

_FAMILIES = {
    "claude": "Claude ", "deepseek": "DeepSeek-", "gemini": "Gemini ", "gemma": "Gemma ",
    "gpt": "GPT-", "grok": "Grok ", "llama": "Llama ", "mistral": "Mistral ", "qwen": "Qwen",
    "smollm": "SmolLM", "unifiedqa": "UnifiedQA ",
}  # fmt: skip
"""How each family's makers write its name, up to the version."""
_MODEL_ID = re.compile(rf"({'|'.join(_FAMILIES)})(?:(?:-|(?=\d))([a-z\d.-]+))?")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def uncapital(text: str) -> str:
    """Return one of our own titles for the middle of a sentence. Never pass a user's name."""
    return text[:1].lower() + text[1:] if text[1:2].islower() else text


def headline(lines: Sequence[str]) -> str:
    """Return as a sentence the first line that is short enough for a headline, or else the last."""
    return next((line for line in lines if len(line.split()) <= HEADLINE_WORDS), lines[-1]) + "."


def file_stem(title: str) -> str:
    """Return a file name that is safe in any folder or archive."""
    return re.sub(r"[\W_]+", "-", title.lower())[:60].strip("-") or "evenhand"


def listed(words: Sequence[str], most: int = 4) -> str:
    """Join words as `a, b and c`, or `a, b, c and 5 more`."""
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def several(noun: str) -> str:
    """Return a regular plural."""
    return re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or several(noun)}"


def number(value: float | None) -> str:
    if value is None:
        return "–"
    digits = 0 if abs(value) >= 100 else 2
    return f"{round(value, digits) + 0.0:,.{digits}f}".replace("-", "−")


def limit(value: float) -> str:
    """Format a limit with every digit that was typed, as 0.125."""
    is_finer = round(value, 2) != round(value, 9) == round(value, 4)
    return f"{value:,.4f}".rstrip("0") if is_finer else number(value)


def share(value: float) -> str:
    """Format a share as a percentage, never rounding to 0% or 100%."""
    if 0 < value < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < value < 1 else f"{value:.0%}"


def dollars(amount: float) -> str:
    return f"${amount:,.{4 if 0 < amount < 0.01 else 2}f}"


def megabytes(arrived: int, expected: int) -> str:
    return f"{arrived / 1e6:,.1f} of {expected / 1e6:,.1f} MB"


def size_in_words(size: float) -> str:
    if size >= 2**30:
        return f"{size / 2**30:,.1f} GB".replace(".0 ", " ")
    return f"{size / 2**20:,.0f} MB" if size >= 2**20 else f"{max(size / 1024, 1):,.0f} KB"


def interval(estimate: Estimate) -> str:
    if estimate.low is None or estimate.high is None:
        return "no interval"
    return f"95% interval {number(estimate.low)} to {number(estimate.high)}"


def p_value(p: float | None) -> str:
    return "–" if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


def model_title(model: str) -> str:
    """Return a model's ordinary name, as GPT-4o for `openai/gpt-4o`. Others stay as typed."""
    name = model.rstrip("/").rsplit("/", 1)[-1]
    if not (found := _MODEL_ID.fullmatch(name)):
        return name
    parts = re.sub(r"(?<![\w.])(\d)-(\d)(?![\w.])", r"\1.\2", found[2] or "").split("-")
    words = (part.upper() if re.fullmatch(r"[\d.]+[bm]", part) else capital(part) for part in parts)
    return (_FAMILIES[found[1]] + " ".join(words)).rstrip(" -")


def model_names(models: Iterable[str]) -> dict[str, str]:
    """Return each model's ordinary name, or its whole id where names would collide."""
    short = {model: model_title(model) for model in models}
    taken = list(short.values())
    return {model: name if taken.count(name) == 1 else model for model, name in short.items()}


def arm_names(arms: Sequence[Arm], variants: Mapping[str, str] | None = None) -> dict[Arm, str]:
    """Return the shortest names that distinguish these arms, such as `Reasoning on`."""
    ours = (*MODES.values(), *map(uncapital, (variants or {}).values()))
    models = model_names(arm.model for arm in arms)
    return {
        arm: capital(words)
        if words.split(", ")[0] in ours and words.split(", ")[0] != models[arm.model]
        else words
        for arm, words in arm_phrases(arms, variants).items()
    }


def arm_phrases(arms: Sequence[Arm], variants: Mapping[str, str] | None = None) -> dict[Arm, str]:
    """Return `arm_names` for the middle of a sentence. Users' names stay as they were typed."""
    models = model_names(arm.model for arm in arms)
    return {
        arm: ", ".join([models[arm.model], *parts] if len(models) > 1 or not parts else parts)
        for arm, parts in _settings(arms, variants or {}).items()
    }


def arm_subjects(arms: Sequence[Arm], variants: Mapping[str, str] | None = None) -> dict[Arm, str]:
    """Return names that can be the subject of a sentence, such as `acme (reasoning on)`."""
    models = model_names(arm.model for arm in arms)
    return {
        arm: f"{models[arm.model]} ({', '.join(parts)})" if parts else models[arm.model]
        for arm, parts in _settings(arms, variants or {}).items()
    }


def _settings(arms: Sequence[Arm], variants: Mapping[str, str]) -> dict[Arm, list[str]]:
    """Return each arm's mode and prompt in words, where the arms differ in them."""
    several_modes = len({arm.reasoning for arm in arms}) > 1
    several_variants = len({arm.variant for arm in arms}) > 1
    prompts = {name: uncapital(words) for name, words in variants.items()}
    found: dict[Arm, list[str]] = {arm: [] for arm in arms}
    for arm, parts in found.items():
        if several_modes:
            parts.append(MODES.get(arm.reasoning, arm.reasoning))
        if several_variants and arm.variant:
            parts.append(prompts.get(arm.variant, arm.variant))
    return found
