"""Find the problems that hold the known works and the impostors, and decide how each is to be read."""

from msgspec.structs import replace

from tbench.attribution.candidates import UNKNOWN_AUTHOR_LABELS
from tbench.data import catalogue
from tbench.data.catalogue import Entry
from tbench.data.layouts.registry import ONE_CLASS, holds_one_class
from tbench.model import ReadOptions


def find_problems(known: str, impostors: str | None, reading: ReadOptions) -> list[Entry]:
    """Return the problem of the known works and any of the impostors, each with the reading options that suit it."""
    entry = catalogue.find(known)
    others = [catalogue.find(impostors)] if impostors else []
    reading = catalogue.without_unused_encoding([entry, *others], reading)
    entry = catalogue.with_reading([entry] if reading.texts else [entry, *others], reading)[0]
    if entry.path and not entry.is_spec and not reading.layout and holds_one_class(entry.path):
        entry = replace(entry, reading=replace(entry.reading, layout=ONE_CLASS))
    others = [replace(each, reading=_reading_of_impostors(each, entry, reading)) for each in others]
    return [replace(each, expected_classes=UNKNOWN_AUTHOR_LABELS) for each in (entry, *others)]


def _reading_of_impostors(impostors: Entry, known: Entry, reading: ReadOptions) -> ReadOptions:
    """Return the reading options without those that can only be meant for the known works."""
    if impostors.is_spec:
        return ReadOptions(encoding=None if impostors.is_pinned else reading.encoding)
    assert impostors.path and known.path
    if not known.is_spec and impostors.path.is_dir() != known.path.is_dir():  # A table's options don't suit a folder.
        return ReadOptions(encoding=reading.encoding)
    return replace(reading, texts=None, skip_class=(), layout=None if reading.layout == ONE_CLASS else reading.layout)
