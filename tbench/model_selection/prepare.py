"""The cache of prepared problems, so that a second run reads no spec and parses no source.

A file is a CRC of the header, a header line, and then the works' texts end to end.

From a problem's entry to its design, by way of the cache.

A problem's provenance and sizes.

Load a run's problems so that its memory stays at that of the largest.
"""

import os
import zlib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import to_builtins
from msgspec.structs import asdict, replace

from tbench.data import catalogue
from tbench.data.catalogue import Entry
from tbench.data.download import DownloadCache
from tbench.errors import counted, first_few
from tbench.files import MEGABYTE, cache_folder, read_bytes, written_whole
from tbench.hashing import checksum, digest
from tbench.model import Pretext, Problem, ReadOptions, Setting, Work, edit_in_place
from tbench.model_selection.dataset import Dataset, list_cases
from tbench.model_selection.design import Design, make_design
from tbench.pretext import as_one_case, normalise
from tbench.terminal import notify

_PREPARING_CODE = ("data/**/*.py", "model_selection/prepare.py", "model.py", "pretext.py", "files.py")


class _Header(msgspec.Struct):
    problem: Problem
    inputs: dict[str, str]
    sizes: list[int]
    texts_crc: int


@cache
def _code_digest() -> str:
    """A change to the code that prepares works must not be hidden by the cache."""
    package = Path(__file__).parent.parent
    modules = [path for pattern in _PREPARING_CODE for path in sorted(package.glob(pattern))]
    return checksum(b"".join(path.read_bytes() for path in modules))


class CachedProblem:
    def __init__(self, spec: Path, *settings: object) -> None:
        self.spec = spec
        key = digest(checksum(read_bytes(spec)), _code_digest(), settings)
        self.path = cache_folder() / "prepared" / f"{key[:32]}.bin"

    def read(self) -> Problem | None:
        try:
            with self.path.open("rb") as stream:
                header_crc, line = int(stream.readline()), stream.readline()
                if zlib.crc32(line) != header_crc:
                    raise ValueError
                header = msgspec.json.decode(line, type=_Header)
                if header.inputs != self._checksums([self.spec.parent / name for name in header.inputs]):
                    return None
                works, crc = [], 0
                for work, size in zip(header.problem.works, header.sizes, strict=True):
                    crc = zlib.crc32(data := stream.read(size), crc)
                    works.append(Work(work.name, work.label, work.split, data.decode()))
                if crc != header.texts_crc:
                    raise ValueError
        except FileNotFoundError:
            return None
        except (ValueError, msgspec.DecodeError):
            notify(f"{self.path}, the cache of {self.spec.name}, is damaged. Making it again.")
            return None
        return replace(header.problem, works=tuple(works))

    def write(self, problem: Problem, inputs: list[Path]) -> None:
        sizes, crc = [], 0
        for work in problem.works:
            crc = zlib.crc32(data := work.text.encode(), crc)
            sizes.append(len(data))
        outline = replace(problem, works=tuple(replace(work, text="") for work in problem.works))
        line = msgspec.json.encode(_Header(outline, self._checksums(inputs), sizes, crc)) + b"\n"
        try:
            with written_whole(self.path) as stream:
                stream.write(b"%d\n%b" % (zlib.crc32(line), line))
                stream.writelines(work.text.encode() for work in problem.works)
        except OSError as error:
            notify(f"Could not cache {problem.info.name} in {self.path.parent}: {error.strerror}. Going on without.")

    def _checksums(self, paths: list[Path]) -> dict[str, str]:
        return {os.path.relpath(path, self.spec.parent): checksum(path.read_bytes()) for path in paths}


def prepare(entry: Entry, store: DownloadCache, setting: Setting) -> Design:
    """The design, with its fingerprint, after giving its notices."""
    design = make_design(normalised_problem(entry, store, setting.keep_case), setting)
    for notice in design.notices:
        notify(f"{design.problem.info.name}: {notice}")
    design = replace(design, fingerprint=_fingerprint(design))
    pretext = design.problem.pretext
    if not pretext.whole_works:
        return design
    # Each work takes the form of its case, so that the two share one text.
    works, design = list(design.problem.works), replace(design, problem=replace(design.problem, works=()))
    edit_in_place(works, lambda text: as_one_case(text, pretext))
    return replace(design, problem=replace(design.problem, works=tuple(works)))


def normalised_problem(entry: Entry, store: DownloadCache, keep_case: bool | None = None) -> Problem:
    cached = _cache_of(entry, keep_case)
    if cached and (problem := cached.read()):
        return problem

    def normalised(text: str, pretext: Pretext) -> str:
        return normalise(text, pretext if keep_case is None else replace(pretext, keep_case=keep_case))

    problem = catalogue.read(entry, store, normalised)
    if empty := [work.name for work in problem.works if _is_empty(work)]:
        notify(f"{problem.info.name}: not using {counted(len(empty), 'work')} with no text: {first_few(empty)}.")
        problem = replace(problem, works=tuple(work for work in problem.works if not _is_empty(work)))
    if cached and (file := entry.spec_file()).is_pinned:  # A user's own files may change at any time.
        cached.write(problem, file.inputs)
    return problem


def fetch_ahead(entries: Iterable[Entry], store: DownloadCache, keep_case: bool | None) -> None:
    """Download at one go what these problems need. One that is cached needs nothing, and its spec is not read."""
    specs = [entry for entry in entries if entry.is_spec and not entry.reading.texts]
    needy = [entry for entry in specs if not ((cached := _cache_of(entry, keep_case)) and cached.path.exists())]
    if pins := [pin for entry in needy for pin in entry.spec_file().pins]:
        store.prefetch(pins, first_few([entry.name for entry in needy], 3))


def _cache_of(entry: Entry, keep_case: bool | None) -> CachedProblem | None:
    if entry.path and entry.is_spec and entry.reading == ReadOptions():
        return CachedProblem(entry.path, entry.suite, keep_case)
    return None


def _is_empty(work: Work) -> bool:
    return not work.text or work.text.isspace()


def _fingerprint(design: Design) -> str:
    """With the seed, this determines the cases and the folds. It is the same as in results of format 1."""
    problem, protocol = design.problem, design.protocol
    contents = [(work.name, work.label, work.split, checksum(work.text.encode())) for work in problem.works]
    pretext = asdict(problem.pretext)
    later = {"as published": not pretext.pop("normalise"), "train works": design.setting.train_works}
    in_order = msgspec.Raw(msgspec.json.encode(pretext | {key: value for key, value in later.items() if value}))
    return digest(contents, in_order, protocol.name, protocol.stated_folds)


def overview(entry: Entry, store: DownloadCache, setting: Setting) -> dict[str, Any]:
    design = prepare(entry, store, setting)
    dataset = Dataset(design, seed=0)
    works, cases = design.problem.works, list_cases(dataset)
    is_split = design.protocol.name == "fixed"
    sides = {work.name: (work.label, f"{work.split}_" if is_split else "") for work in works}
    counts = {"works": Counter(sides.values()), "cases": Counter(sides[case.work] for case in cases)}
    used = {prefix for _, prefix in sides.values()}
    prefixes = [prefix for prefix in ("train_", "dev_", "test_", "") if prefix in used]
    work_bytes, case_bytes = (sum(len(each.text.encode()) + 1 for each in texts) for texts in (works, cases))
    return {
        **to_builtins(dataset.info),
        "protocol": design.protocol.label,
        "pretext": to_builtins(dataset.pretext),
        "set_aside": ", ".join(design.set_aside),
        "dropped_bytes": work_bytes - case_bytes,
        "fingerprint": design.fingerprint,
        "classes": [
            {"class": label, **{prefix + name: counts[name][label, prefix] for prefix in prefixes for name in counts}}
            for label in dataset.classes
        ],
    }


_LARGE = 5 * MEGABYTE
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


class Loader:
    """Prepares a run's problems in turn. Each must be let go before the next is asked for."""

    def __init__(self) -> None:
        self.store = DownloadCache()
        self._last_was_large = False

    def load(self, entry: Entry, setting: Setting) -> Design:
        if self._last_was_large:
            _give_back_memory()
        design = prepare(entry, self.store, setting)
        self._last_was_large = sum(len(work.text) for work in design.problem.works) > _LARGE
        return design


def _give_back_memory() -> None:
    """glibc keeps what a large problem freed, and the next one's buffers don't fit the gaps.

    This slows later allocations a little, so it is not done after small problems.
    """
    import ctypes

    with suppress(OSError, AttributeError, TypeError):  # Other C libraries lack these calls.
        libc = ctypes.CDLL(None)
        libc.malloc_trim(0)
        libc.mallopt(_M_MMAP_THRESHOLD, 8 << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 16 << 20)
