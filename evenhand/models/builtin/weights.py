"""Find a built-in model's GGUF file, and download it on first use."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock

from evenhand.core import data_files
from evenhand.core.errors import EvenhandError
from evenhand.files.downloads import Progress


@dataclass(frozen=True)
class Offer:
    title: str
    repository: str
    megabytes: int
    """The size of the download."""
    note: str

    @property
    def size(self) -> str:
        return f"{self.megabytes} MB" if self.megabytes < 1000 else f"{self.megabytes / 1e3:.1f} GB"


OFFERS = {name: Offer(**facts) for name, facts in data_files.read("models", "builtin").items()}

_REPOSITORY = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?::(\w[\w./-]*))?")
_PREFERRED = ("q8_0", "q4_k_m")
_SHARD = re.compile(r"-(\d{5})-of-\d{5}\.gguf$")
_NO_MODEL = re.compile(r"mmproj|imatrix|(^|/)(eagle3|mtp|dflash)-", re.IGNORECASE)
"""Projectors, calibration data and draft heads."""
_TO_CONVERT = ("config.json", "tokenizer.json", "tokenizer_config.json")
_WHERE_PRESENT = re.compile(r"model[^/]*\.safetensors|chat_template\.jinja")


@dataclass(frozen=True)
class Weights:
    path: Path
    version: str
    """The repository, commit and file, or the name of a local file."""


def check(name: str) -> None:
    """Raise for an invalid model name, without downloading."""
    if _local(name) is None:
        _repository(name)


def present(name: str) -> Weights | None:
    """Return the weights if they are on disk."""
    if path := _local(name):
        return Weights(path, path.name)
    marker = _marker(name)
    if marker.is_file():
        version, _, where = marker.read_text(encoding="utf-8").partition("\n")
        if Path(where).is_file():
            return Weights(Path(where), version)
    return None


def fetch(name: str, progress: Progress | None = None) -> Weights:
    """Return the weights, downloading them once. They then stay at that commit."""
    if found := present(name):
        return found
    marker = _marker(name)
    with _explained(name):
        marker.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(marker.with_name(f"{marker.name}.lock")):
            found = present(name) or _download(name, progress)
            marker.write_text(f"{found.version}\n{found.path}", encoding="utf-8")
    return found


def choose(files: list[str], wanted: str) -> list[str]:
    """Return the shards of the GGUF file that matches a name or a quantisation."""
    models = sorted(f for f in files if f.endswith(".gguf") and not _NO_MODEL.search(f))
    for word in (wanted.lower(),) if wanted else (*_PREFERRED, ""):
        if matches := sorted((f for f in models if word in f.lower()), key=len):
            return [f for f in models if _SHARD.sub("", f) == _SHARD.sub("", matches[0])]
    if wanted:
        raise EvenhandError(
            f"No GGUF file there matches {wanted!r}. It has: {', '.join(models) or 'none'}."
        )
    return []


def _local(name: str) -> Path | None:
    is_hub_file = ":" in name and _REPOSITORY.fullmatch(name)
    if name.startswith(("/", "~", ".")) or (name.endswith(".gguf") and not is_hub_file):
        path = Path(name).expanduser().absolute()
        if not path.is_file():
            raise EvenhandError(f"There is no file {path}. Give the whole path of a GGUF file.")
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise EvenhandError(f"{path} is not a GGUF file.")
        return path
    return None


def _repository(name: str) -> tuple[str, str]:
    if name in OFFERS:
        return OFFERS[name].repository, ""
    if match := _REPOSITORY.fullmatch(name):
        return match[1], match[2] or ""
    raise EvenhandError(
        f"There is no built-in model {name!r}. After builtin/ write one of {', '.join(OFFERS)}, "
        "the path of a GGUF file, or a Hugging Face repository as owner/name."
    )


def _marker(name: str) -> Path:
    """Return the file, in the Hugging Face cache, that records a model's version and path."""
    from huggingface_hub import constants

    stem = "--".join(filter(None, _repository(name))).replace("/", "--")
    return Path(constants.HF_ASSETS_CACHE) / "evenhand" / f"{stem}.txt"


def _download(name: str, progress: Progress | None) -> Weights:
    from huggingface_hub import constants, hf_hub_download, model_info

    constants.HF_HUB_DISABLE_TELEMETRY = True
    repository, wanted = _repository(name)
    info = model_info(repository, files_metadata=True, timeout=30)
    sizes = {file.rfilename: file.size or 0 for file in info.siblings or []}
    ready = choose(list(sizes), wanted)
    files = ready or [*_TO_CONVERT, *filter(_WHERE_PRESENT.fullmatch, sizes)]
    if not (ready or (set(files) <= set(sizes) and any(".safetensors" in f for f in files))):
        raise EvenhandError(f"{repository} holds no GGUF file. Name a GGUF copy of the model.")
    expected = OFFERS[name].megabytes * 10**6 if name in OFFERS else 0
    bar_for = partial(_counter, progress, sum(sizes[file] for file in files) or expected, {})

    def get(file: str) -> Path:
        return Path(hf_hub_download(repository, file, revision=info.sha, tqdm_class=bar_for(file)))

    version = f"{repository}@{(info.sha or 'main')[:12]}"
    if ready:
        return Weights([get(file) for file in ready][0], f"{version} {ready[0]}")  # noqa: RUF015

    from evenhand.models.builtin import convert

    folder = [get(file) for file in _TO_CONVERT][-1].parent
    convert.check(folder, repository)
    for file in files[len(_TO_CONVERT) :]:
        get(file)
    target = _marker(name).with_suffix(".gguf")
    return Weights(target, f"{version} {convert.to_gguf(folder, target)}")


def _counter(progress: Progress | None, total: int, arrived: dict[str, int], file: str) -> Any:
    """Return a silent tqdm class for one file, which reports the bytes of all that `arrived`."""
    from huggingface_hub.utils import tqdm

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})
            self.count = 0
            self.update(options.get("initial", 0))

        def update(self, n: float | None = 1) -> None:
            self.count += int(n or 0)
            arrived[file] = max(arrived.get(file, 0), self.count)  # Xet makes two bars for a file.
            if progress:
                progress(done := sum(arrived.values()), max(total, done))

    return Bar


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except EvenhandError:
        raise
    except Exception as error:  # The hub's client raises those of whichever HTTP library it uses.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise EvenhandError(
            f"Could not fetch {_repository(name)[0]} from Hugging Face ({cause}). Check the name, "
            "the network and the free disk space. Without a network, copy a GGUF file to this "
            "machine and name it as builtin//path/to/model.gguf."
        ) from error
