"""List a problem's cases or works for a program outside tbench, whose predictions `tbench import` can then store."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from tbench.data import catalogue
from tbench.data.catalogue import Entry
from tbench.data.download import DownloadCache
from tbench.errors import TbenchError
from tbench.model import Setting
from tbench.model_selection.dataset import Dataset, list_cases
from tbench.model_selection.prepare import prepare


def export_cases(entry: Entry, setting: Setting, seed: int) -> Iterator[dict[str, Any]]:
    """Return the fields of each case. Under cross-validation a case is given once, with the fold that tests it."""
    dataset = Dataset(prepare(entry, DownloadCache(), setting), seed)
    if setting.train_works and len(dataset.folds) > 1:
        raise TbenchError("With several folds, each draws its own --train-works, which one list can't show.")
    return map(asdict, list_cases(dataset))


def export_works(entry: Entry) -> Iterator[dict[str, Any]]:
    """Yield the fields of each work, as it is before PRETEXT."""
    for work in catalogue.read(entry, DownloadCache()).works:
        yield {"text": work.text, "label": work.label, "split": work.split, "work": work.name, **work.meta}
