"""Take a problem from its entry in the catalogue to its design: read it, normalise it and apply the setting."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import to_builtins
from msgspec.structs import replace

from tbench.data import catalogue
from tbench.data.catalogue import Entry
from tbench.data.download import DownloadCache
from tbench.errors import NothingToHoldBackError, TbenchError, counted, first_few
from tbench.files import MEGABYTE
from tbench.hashing import checksum, digest
from tbench.model import DOMAIN, Problem, ReadOptions, Setting, Work, edit_in_place
from tbench.model_selection.cache import CachedProblem
from tbench.model_selection.dataset import Dataset, list_cases
from tbench.model_selection.design import Design, make_design, require_splits
from tbench.model_selection.domains import sole_domains
from tbench.model_selection.near_copies import find_near_copies
from tbench.model_selection.sketch import make_sketch
from tbench.model_selection.splitters import DOMAIN_PROTOCOLS, splitter_for
from tbench.pretext import as_one_case, changed_pretext, normalise
from tbench.terminal import notify

_NO_CHANGE = Setting()
_LARGE_PROBLEM = 5 * MEGABYTE
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # These are parameters of glibc's mallopt.


def prepare(entry: Entry, downloads: DownloadCache, setting: Setting) -> Design:
    """Return the problem's design under a setting, with its fingerprint, and give its notices to the user."""
    return _prepared(
        make_design(catalogue.with_given_task(normalised_problem(entry, downloads, setting), entry), setting)
    )


def require_runnable(entry: Entry, setting: Setting) -> None:
    """Raise an error if a built-in problem's spec shows that it can't have this setting. Nothing is downloaded.

    Only a built-in spec is sure to state all its splits, and only its suite's protocols show that it has domains.
    """
    if not entry.is_built_in or entry.reading.texts or setting in entry.settings(_NO_CHANGE):
        return
    splitter = splitter_for(setting.protocol) if setting.protocol else None
    if not setting.dev and not splitter:
        return
    assert entry.suite
    splits = entry.spec_file().totals
    if splitter and splitter.uses_domains and not set(entry.suite.protocols) & set(DOMAIN_PROTOCOLS):
        raise TbenchError(
            f"{entry.name}: its works have no domains, such as genres or topics, so none can be held out."
        )
    if setting.dev and entry.suite.dev and not entry.is_dev_problem and "test" not in splits:
        raise NothingToHoldBackError(
            f"{entry.name} has no test split, so --dev has nothing to hold back. "
            f"Develop on its suite's development problems, with --suite {entry.suite.name} --dev."
        )
    require_splits(entry.name, splits, setting)
    if splitter and splitter.uses_given_split and "test" not in splits:
        raise TbenchError(f"{entry.name} has no test split for the fixed protocol. Use --protocol k-fold.")


def _prepared(design: Design) -> Design:
    for notice in design.notices:
        notify(f"{design.problem.info.name}: {notice}")
    design = replace(design, fingerprint=_fingerprint(design))
    pretext = design.problem.pretext
    if not pretext.whole_works:
        return design
    # Each work takes the form of its case, so that the two share one string. The design lets go of the old texts first.
    works = list(design.problem.works)
    design = replace(design, problem=replace(design.problem, works=()))
    edit_in_place(works, lambda text: as_one_case(text, pretext))
    return replace(design, problem=replace(design.problem, works=tuple(works)))


def normalised_problem(entry: Entry, downloads: DownloadCache, setting: Setting = _NO_CHANGE) -> Problem:
    """Return the problem with its texts normalised and its empty works left out, from the cache if it is there."""
    cached = _cache_of(entry, setting)
    if cached and (problem := cached.read()):
        return problem
    require_runnable(entry, setting)

    def normaliser(problem: Problem) -> Callable[[str], str]:
        pretext = changed_pretext(problem, setting)
        return lambda text: normalise(text, pretext)

    problem = catalogue.read(entry, downloads, normaliser)
    if empty := [work.name for work in problem.works if _is_empty(work)]:
        notify(f"{problem.info.name}: not using {counted(len(empty), 'work')} with no text: {first_few(empty)}.")
        info = problem.info.prepared(f"We left out {counted(len(empty), 'work')} with no text.")
        problem = replace(problem, info=info, works=tuple(work for work in problem.works if not _is_empty(work)))
    problem = replace(problem, sketch=make_sketch(work.text for work in problem.scored_works))
    if not entry.is_built_in or entry.reading.texts:  # A built-in problem's cases and folds never change.
        problem = replace(problem, near_copies=find_near_copies(problem))
    if cached and (file := entry.spec_file()).is_pinned:  # A user's own files may change at any time.
        cached.write(problem, file.inputs)
    return problem


def _cache_of(entry: Entry, setting: Setting) -> CachedProblem | None:
    """Return the problem's cache file. Only a spec that is read without options has one."""
    if entry.path and entry.is_spec and entry.reading == ReadOptions():
        return CachedProblem(entry.path, entry.suite, setting.keep_case, setting.normalise)
    return None


def _is_empty(work: Work) -> bool:
    return not work.text or work.text.isspace()


def _fingerprint(design: Design) -> str:
    """Return a digest of all that, with the seed, determines the cases and the folds.

    Stored results are matched by it, so the names and their order here must never change, whatever the fields come to
    be called. Anything new enters only when it is in use, as the later names and a work's `meta` do.
    """
    pretext, splitter = design.problem.pretext, design.splitter
    settings: dict[str, int | str] = {
        "case_size": pretext.case_size,
        "keep_case": pretext.keep_case,
        "wrap": pretext.wrap,
        "join": pretext.join,
        "whole_works": pretext.whole_works,
    }
    if not pretext.normalise:
        settings["as published"] = True
    if design.setting.train_works:
        settings["train works"] = design.setting.train_works
    if design.setting.mask:
        settings["mask"] = design.setting.mask
    if design.near_copies:
        settings["near copies"] = digest(design.near_copies)
    if design.setting.test_works:
        settings["test works"] = design.setting.test_works
    works: list[tuple[object, ...]] = []
    for work in design.problem.works:
        summary = work.name, work.label, work.split, checksum(work.text.encode())
        facts = work.meta and {key: fact for key, fact in work.meta.items() if key != DOMAIN or splitter.uses_domains}
        works.append((*summary, facts) if facts else summary)
    unsorted = msgspec.Raw(msgspec.json.encode(settings))  # `digest` would sort the keys.
    return digest(works, unsorted, splitter.name, splitter.stated_folds)


def overview(entry: Entry, downloads: DownloadCache, setting: Setting) -> dict[str, Any]:
    """Return a problem's provenance and the sizes of its classes, as `tbench show` gives them."""
    problem = catalogue.with_given_task(normalised_problem(entry, downloads, setting), entry)
    design = _prepared(make_design(replace(problem, question=""), setting))  # The sizes don't depend on the folds.
    if problem.question and not design.splitter.uses_given_split:
        notify(f"{problem.info.name}: before it can be run, note that {problem.question}")
    dataset = Dataset(design, seed=0)
    works, cases = design.problem.works, list_cases(dataset)
    is_split = design.splitter.uses_given_split
    sides = {work.name: f"{work.split}_" if is_split else "" for work in works}
    counts = {  # A work with several classes counts in each.
        "works": Counter((label, sides[name]) for name, label in {(work.name, work.label) for work in works}),
        "cases": Counter((case.label, sides[case.work]) for case in cases),
    }
    domains = Counter(sole_domains(works).values())
    used = set(sides.values())
    prefixes = [prefix for prefix in ("train_", "dev_", "test_", "") if prefix in used]
    work_bytes, case_bytes = (sum(len(each.text.encode()) + 1 for each in texts) for texts in (works, cases))
    if isinstance(dataset.pretext.case_size, str):  # A case of words need not end at a blank, so blanks don't count.
        work_bytes, case_bytes = (
            sum(len(b"".join(each.text.encode().split())) for each in texts) for texts in (works, cases)
        )
    return {
        **to_builtins(replace(dataset.info, variant=problem.info.variant) if problem.protocols else dataset.info),
        "task": to_builtins(problem.task),
        "protocol": " and ".join(problem.protocols) or design.splitter.label,
        **({"domains": dict(sorted(domains.items()))} if domains else {}),
        "pretext": to_builtins(dataset.pretext),
        "set_aside": ", ".join(design.set_aside),
        "dropped_bytes": work_bytes - case_bytes,
        "fingerprint": design.fingerprint,
        "classes": [
            {"class": label, **{prefix + name: counts[name][label, prefix] for prefix in prefixes for name in counts}}
            for label in dataset.classes
        ],
    }


class Loader:
    """Prepare a run's problems in turn, so that its memory stays at that of the largest.

    The caller must let go of each design before it asks for the next.
    """

    def __init__(self) -> None:
        self._downloads = DownloadCache()
        self._last_was_large = False

    def fetch_ahead(self, entries: Iterable[Entry], setting: Setting = _NO_CHANGE) -> None:
        """Download at one go what these problems need. One that is cached needs nothing, so its spec is not parsed."""
        uncached = []
        for entry in entries:
            if entry.is_spec and not entry.reading.texts:
                cached = _cache_of(entry, setting)
                if not cached or not cached.path.exists():
                    uncached.append(entry)
        if pins := [pin for entry in uncached for pin in entry.spec_file().pins]:
            self._downloads.prefetch(pins, first_few([entry.name for entry in uncached], 3))

    def load(self, entry: Entry, setting: Setting) -> Design:
        """Return the problem's design under a setting, as `prepare` does."""
        if self._last_was_large:
            _release_memory()
        design = prepare(entry, self._downloads, setting)
        self._last_was_large = sum(len(work.text) for work in design.problem.works) > _LARGE_PROBLEM
        return design


def _release_memory() -> None:
    """Make glibc return what a large problem freed, since the next problem's buffers don't fit the gaps.

    This slows later allocations a little, so it is not done after small problems.
    """
    import ctypes

    with suppress(OSError, AttributeError, TypeError):  # Other C libraries lack these calls.
        libc = ctypes.CDLL(None)
        libc.malloc_trim(0)
        libc.mallopt(_M_MMAP_THRESHOLD, 8 << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 16 << 20)
