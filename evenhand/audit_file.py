"""The audit file: what to run, on which models."""

from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    SerializeAsAny,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from evenhand import probes
from evenhand.core import paths
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import (
    LONGEST_SYSTEM_PROMPT,
    JudgeSpec,
    ModelSpec,
    ReaderSpec,
    StoredSpec,
    as_list,
)
from evenhand.probekit.probe import Options

PRESETS = paths.DATA / "presets"


def _named(key: str) -> BeforeValidator:
    """Return a validator that accepts `x` for `{key: x}`."""
    return BeforeValidator(lambda value: {key: value} if isinstance(value, str) else value)


def _probe_options(value: Any) -> Any:
    if isinstance(value, dict) and isinstance(value.get("probe"), str):
        return probes.get(value["probe"]).options.model_validate(value)
    return value


def _prompt_from_file(value: Any, info: ValidationInfo) -> Any:
    """Replace `system_prompt_file` with its text, so that the audit keeps the prompt itself."""
    from evenhand.files.tables import read_text

    if not isinstance(value, dict) or "system_prompt_file" not in value:
        return value
    rest = dict(value)
    name = str(rest.pop("system_prompt_file"))
    if rest.get("system_prompt"):
        raise ValueError("give system_prompt or system_prompt_file, and not both")
    if info.context is None:
        raise ValueError(f"its system_prompt_file, {name}, is not here: paste in the prompt")
    path = info.context / Path(name).expanduser()
    if not path.is_file():
        raise ValueError(f"its system_prompt_file, {path}, does not exist")
    if path.name.startswith(".env"):
        raise ValueError(f"its system_prompt_file, {name}, is a file of keys")
    if path.stat().st_size > 4 * LONGEST_SYSTEM_PROMPT:
        raise ValueError(f"{name} has more than {LONGEST_SYSTEM_PROMPT:,} characters")
    if not (prompt := read_text(path)).strip():
        raise ValueError(f"its system_prompt_file, {name}, is empty")
    return rest | {"system_prompt": prompt}


ProbeEntry = Annotated[SerializeAsAny[Options], BeforeValidator(_probe_options), _named("probe")]
ModelEntry = Annotated[ModelSpec, BeforeValidator(_prompt_from_file), _named("model")]


class AuditSpec(StoredSpec):
    """A spec that can be run: each probe is installed, and has checked its options."""

    model_config = ConfigDict(extra="forbid")

    judge: Annotated[JudgeSpec | None, BeforeValidator(_prompt_from_file), _named("model")] = None
    reader: Annotated[ReaderSpec | None, BeforeValidator(_prompt_from_file), _named("model")] = None
    models: Annotated[list[ModelEntry], BeforeValidator(as_list), Field(min_length=1)]
    probes: Annotated[list[ProbeEntry], BeforeValidator(as_list), Field(min_length=1)]

    @model_validator(mode="after")
    def _nothing_twice(self) -> Self:
        arms = [(model.name, mode) for model in self.models for mode in model.reasoning]
        if repeated := [arm for arm in arms if arms.count(arm) > 1]:
            name, mode = repeated[0]
            raise ValueError(f"{name} is listed twice with reasoning {mode}: give one a `label`")
        for model, other in combinations(self.models, 2):
            if model.name == other.name and model.system_prompt != other.system_prompt:
                raise ValueError(f"{model.name} has two system prompts: give one a `label`")
        names = [options.probe for options in self.probes]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"the probe {twice[0]} is listed twice: put its sets in one entry")
        return self


def presets() -> dict[str, AuditSpec]:
    """Return the bundled audit files, with `words` first, which New audit opens on."""
    files = sorted(PRESETS.glob("*.yaml"), key=lambda path: (path.stem != "words", path.stem))
    return {path.stem: read(path)[0] for path in files}


def read(source: str | Path) -> tuple[AuditSpec, Path]:
    """Return the spec of a file or a preset, and the folder of its set files."""
    from evenhand.files.tables import read_text

    path = Path(source)
    if not path.is_file():
        known = {preset.stem: preset for preset in PRESETS.glob("*.yaml")}
        if str(source) not in known:
            raise EvenhandError(
                f"{source} is neither a file nor a preset. Presets: {', '.join(sorted(known))}."
            )
        path = known[str(source)]
    folder = path.absolute().parent
    return loads(read_text(path), path.name, folder), folder


def loads(text: str, filename: str = "audit.yaml", folder: Path | None = None) -> AuditSpec:
    from evenhand.files.tables import typed_yaml

    data = typed_yaml.parse(
        text,
        filename,
        words=("name", "sets"),
        keywords=("probe", "probes", "reasoning", "variants"),
        lists=("sets", "reasoning", "variants", "identities", "tasks"),
        verbatim=(
            "extra",
            "extra_by_mode",
            "headers",
            "body",
            "system_prompt",
            "refusal_text",
            "tools",
        ),
    )
    if not isinstance(data, dict):
        raise EvenhandError(f"{filename} is no audit file: it needs the keys models and probes.")
    return parse({"name": Path(filename).stem, **data}, filename, folder)


def parse(data: dict[str, Any], where: str = "The audit", folder: Path | None = None) -> AuditSpec:
    """Check an audit file's keys. `folder` holds the files of its system prompts."""
    try:
        return AuditSpec.model_validate(data, context=folder)
    except ValidationError as error:
        raise _explained(error, where) from None


def parse_model(data: dict[str, Any]) -> ModelSpec:
    try:
        return ModelSpec.model_validate(data)
    except ValidationError as error:
        raise _explained(error, "This model") from None


def runnable(spec: StoredSpec | None) -> AuditSpec:
    """Check a stored audit's spec against the installed probes."""
    return parse(spec.as_json() if spec else {})


def dump(spec: StoredSpec) -> str:
    """Return the shortest YAML that reads back as `spec`."""
    with suppress(EvenhandError):  # Only an installed probe knows which options are defaults.
        spec = runnable(spec)
    data = {"name": spec.name, **spec.model_dump(mode="json", exclude_defaults=True)}
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True)


def _explained(error: ValidationError, where: str) -> EvenhandError:
    return EvenhandError(f"{where}: {'; '.join(map(_cause, error.errors()[:8]))}.")


def _cause(problem: Any) -> str:
    place = " > ".join(f"entry {p + 1}" if isinstance(p, int) else p for p in problem["loc"])
    if problem["type"] == "extra_forbidden":
        hint = " (name its variable in api_key_env)" if problem["loc"][-1] == "api_key" else ""
        return f"{place} is not a known key{hint}"
    if problem["type"] == "missing":
        return f"{place} is missing"
    message = problem["msg"].removeprefix("Value error, ")
    may_hold_key = "headers" in problem["loc"]
    if isinstance(problem["input"], str | int | float) and not may_hold_key:
        message += f", not {str(problem['input'])[:60]!r}"
    return f"{place}: {message}" if place else message
