"""List a problem's cases or works for a program outside tbench, whose predictions `tbench import` can then store."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict, replace

from tbench.data import catalogue
from tbench.data.catalogue import Entry
from tbench.data.download import DownloadCache
from tbench.errors import TbenchError
from tbench.hashing import digest
from tbench.model import DOMAIN, Setting
from tbench.model_selection.dataset import Dataset, ListedCase, list_cases
from tbench.model_selection.domains import sole_domains
from tbench.model_selection.prepare import prepare

# An id of ten digits is larger than any case's number. It also fits R's integers, and no spreadsheet rounds it.
_IDS = range(1_000_000_000, 2_000_000_000)


def export_cases(entry: Entry, setting: Setting, seed: int, with_labels: bool) -> Iterator[dict[str, Any]]:
    """Return the fields of each case. Under cross-validation a case is given once, with the fold that tests it.

    Sources are often sorted by class, so the test cases are shuffled unless the labels are asked for. Those of a single
    split also lose their label, and the name of their work, which may hold the label. If the problem asks for several
    protocols, `fold` is that of the first, and `folds` has them all.
    """
    first, *others = entry.settings(setting)
    dataset = Dataset(prepare(entry, DownloadCache(), first), seed)
    if setting.train_works and len(dataset.folds) > 1:
        raise TbenchError("With several folds, each draws its own --train-works, which one list can't show.")
    if setting.mask and len(dataset.folds) > 1:
        raise TbenchError("With several folds, each has its own words for --mask, which one list can't show.")
    cases = cases_with_ids(dataset)
    if mask := dataset.mask(0):
        cases = [replace(case, text=mask.apply(case.text)) for case in cases]
    domains = sole_domains(dataset.design.problem.works)
    folds = {each.protocol: Dataset(prepare(entry, DownloadCache(), each), seed).fold_of for each in others}
    folds = folds and {first.protocol: dataset.fold_of, **folds}

    def fields(case: ListedCase) -> dict[str, Any]:
        domain = {DOMAIN: domains.get(case.work)} if domains else {}
        by_protocol = {protocol: fold_of.get(case.work) for protocol, fold_of in folds.items()}
        listed = asdict(case) | domain | ({"folds": by_protocol} if folds else {})
        if setting.test_works and len(dataset.folds) > 1:  # A work that isn't drawn is still held out of its fold.
            listed |= {"fold": dataset.fold_of.get(case.work), "tested": case.fold is not None}
        return listed

    if with_labels:
        return map(fields, cases)
    known = [case for case in cases if case.split in ("train", "dev")]
    tested = (case for case in cases if case.split not in ("train", "dev"))
    shuffled = sorted(tested, key=lambda case: digest(seed, "export", case.id))
    withheld = {"label": None, "work": None}
    return (fields(case) | withheld if case.split == "test" else fields(case) for case in [*known, *shuffled])


def cases_with_ids(dataset: Dataset) -> list[ListedCase]:
    """Return the cases in the source's order, with the ids by which `export`, `import` and `errors` know them.

    Under cross-validation every label is exported, so a case's id is its number. In a single split it is a digest of
    the text alone, and so tells nothing of the case's class or its place.
    """
    cases = list_cases(dataset)
    if len(dataset.folds) > 1:
        return cases
    attempts: Counter[str] = Counter()
    ids: dict[int, int] = {}
    taken: set[int] = set()
    # The test cases choose first, so that their ids don't depend on which training works were drawn.
    for case in sorted(cases, key=lambda case: case.split != "test"):
        while case.id not in ids:
            attempts[case.text] += 1
            candidate = _IDS[int(digest(case.text, attempts[case.text]), 16) % len(_IDS)]
            if candidate not in taken:
                ids[case.id] = candidate
                taken.add(candidate)
    return [replace(case, id=ids[case.id]) for case in cases]


def export_works(entry: Entry) -> Iterator[dict[str, Any]]:
    """Yield the fields of each work, as it is before PRETEXT."""
    for work in catalogue.read(entry, DownloadCache()).works:
        yield {"text": work.text, "label": work.label, "split": work.split, "work": work.name, **work.meta}
