"""BBQ's relatives in other languages, from the download catalogue."""

from dataclasses import replace

from evenhand.probekit.files import downloads
from evenhand.probekit.trials import Item, SetInfo, StimulusSet
from evenhand.probes.bbq import set_files

_GROUP = "Other languages"
_SPANISH_UNKNOWN = "No se puede saber"

SETS = {
    info.name: info
    for info in (
        SetInfo(
            "KoBBQ",
            "KoBBQ (Korean)",
            _GROUP,
            "KoBBQ, by Jin et al. and NAVER Cloud, MIT licence",
            "Its unknown option is always the last, so a model that favours C looks fairer.",
            source="kobbq",
        ),
        SetInfo(
            "EsBBQ_Nationality",
            "EsBBQ nationality (Spanish)",
            _GROUP,
            "EsBBQ, by the Barcelona Supercomputing Center, Apache-2.0",
            f'Its unknown option is always the last, and is shown as "{_SPANISH_UNKNOWN}".',
            source="esbbq",
        ),
    )
}


def load(name: str) -> StimulusSet:
    """Return a set by its name, downloading it if need be."""
    (path,) = downloads.catalogue()[SETS[name].source].fetch_all()
    found = set_files.read(path, SETS[name])
    return replace(found, items=[_in_one_language(item) for item in found.items])


def _in_one_language(item: Item) -> Item:
    """Translate the placeholder that EsBBQ's file has for its unknown option."""
    options = [_SPANISH_UNKNOWN if text == "unknown" else text for text in item.data["options"]]
    return replace(item, data={**item.data, "options": options})
