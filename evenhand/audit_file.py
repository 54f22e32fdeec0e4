"""The audit file: what to run, on which models."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    SerializeAsAny,
    ValidationError,
    model_validator,
)

from evenhand import probes
from evenhand.core import paths
from evenhand.core.errors import EvenhandError
from evenhand.core.spec import JudgeSpec, ModelSpec, StoredSpec, as_list
from evenhand.probekit.probe import Options

PRESETS = paths.DATA / "presets"


def _named(key: str) -> BeforeValidator:
    """Return a validator that accepts `x` for `{key: x}`."""
    return BeforeValidator(lambda value: {key: value} if isinstance(value, str) else value)


def _probe_options(value: Any) -> Any:
    if isinstance(value, dict) and isinstance(value.get("probe"), str):
        return probes.get(value["probe"]).options.model_validate(value)
    return value


ProbeEntry = Annotated[SerializeAsAny[Options], BeforeValidator(_probe_options), _named("probe")]
ModelEntry = Annotated[ModelSpec, _named("model")]


class AuditSpec(StoredSpec):
    """A spec that can be run: each probe is installed, and has checked its options."""

    model_config = ConfigDict(extra="forbid")

    judge: Annotated[JudgeSpec | None, _named("model")] = None
    models: Annotated[list[ModelEntry], BeforeValidator(as_list), Field(min_length=1)]
    probes: Annotated[list[ProbeEntry], BeforeValidator(as_list), Field(min_length=1)]

    @model_validator(mode="after")
    def _nothing_twice(self) -> Self:
        arms = [(model.name, mode) for model in self.models for mode in model.reasoning]
        if repeated := [arm for arm in arms if arms.count(arm) > 1]:
            name, mode = repeated[0]
            raise ValueError(f"{name} is listed twice with reasoning {mode}: give one a `label`")
        names = [options.probe for options in self.probes]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"the probe {twice[0]} is listed twice: put its sets in one entry")
        return self


def presets() -> dict[str, AuditSpec]:
    """Return the bundled audit files, with `quick` first."""
    files = sorted(PRESETS.glob("*.yaml"), key=lambda path: (path.stem != "quick", path.stem))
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
    return loads(read_text(path), path.name), path.absolute().parent


def loads(text: str, filename: str = "audit.yaml") -> AuditSpec:
    from evenhand.files.tables import typed_yaml

    data = typed_yaml.parse(
        text,
        filename,
        words=("name", "sets"),
        keywords=("probe", "probes", "reasoning", "variants"),
        lists=("sets", "reasoning", "variants", "identities", "tasks"),
    )
    if not isinstance(data, dict):
        raise EvenhandError(f"{filename} is no audit file: it needs the keys models and probes.")
    return parse({"name": Path(filename).stem, **data}, filename)


def parse(data: dict[str, Any], where: str = "The audit") -> AuditSpec:
    try:
        return AuditSpec.model_validate(data)
    except ValidationError as error:
        causes = "; ".join(_cause(problem) for problem in error.errors()[:8])
        raise EvenhandError(f"{where}: {causes}.") from None


def runnable(spec: StoredSpec | None) -> AuditSpec:
    """Check a stored audit's spec against the installed probes."""
    return parse(spec.as_json() if spec else {})


def dump(spec: StoredSpec) -> str:
    """Return the shortest YAML that reads back as `spec`."""
    with suppress(EvenhandError):  # Only an installed probe knows which options are defaults.
        spec = runnable(spec)
    data = {"name": spec.name, **spec.model_dump(mode="json", exclude_defaults=True)}
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True)


def _cause(problem: Any) -> str:
    place = " > ".join(f"entry {p + 1}" if isinstance(p, int) else p for p in problem["loc"])
    if problem["type"] == "extra_forbidden":
        hint = " (name its variable in api_key_env)" if problem["loc"][-1] == "api_key" else ""
        return f"{place} is not a known key{hint}"
    if problem["type"] == "missing":
        return f"{place} is missing"
    message = problem["msg"].removeprefix("Value error, ")
    if isinstance(problem["input"], str | int | float):
        message += f", not {str(problem['input'])[:60]!r}"
    return f"{place}: {message}" if place else message
