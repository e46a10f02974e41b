"""Run a spec's recipe: read its sources, apply its steps, and check the works against what the spec says of them."""

import io
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import cast, get_args

from msgspec.structs import replace

from tbench.data.download import DownloadCache
from tbench.data.layouts.documents import GUTENBERG, read_files
from tbench.data.layouts.labels import without_classes
from tbench.data.layouts.registry import read_problem
from tbench.data.specs.schema import ByteRange, ExpectedWorks, Source
from tbench.data.specs.spec import PlacedStep, SourceFile, SpecFile
from tbench.data.specs.steps import Csv, Gutenberg, Piece, StepError, TableStep
from tbench.data.specs.yaml_reader import Location
from tbench.errors import TbenchError, UnavailableError, first_few, suggest
from tbench.files import decode, one_encoding_notice
from tbench.model import DOMAIN, Problem, Split, Work
from tbench.terminal import notify

_SPLITS = get_args(Split)


def run_recipe(
    file: SpecFile,
    downloads: DownloadCache,
    encoding: str | None = None,
    editor: Callable[[Problem], Callable[[str], str]] = lambda problem: str,
) -> Problem:
    """Return the problem that a spec describes, and download its sources first if need be.

    `encoding` is for the user's own files, where the spec names none. Each text goes through the function that
    `editor` returns as it leaves the recipe, so that a large corpus is never held in its raw form.
    """
    spec = file.spec
    if not spec.works and not spec.classes:
        raise file.origin.error((), "the key 'works' is missing. `tbench new problem` writes a spec to start from.")
    if not spec.works:
        raise UnavailableError(f"its texts can't be distributed. Run it on your copy: -p {spec.name} --texts FOLDER")
    downloads.fetch(file.pins, spec.name)
    reader = _SourceReader(file, downloads, encoding)
    with one_encoding_notice():
        outline = file.outline(reader.first_layout())
        edit = editor(outline)
        parts = (piece for index in range(len(spec.works)) for piece in _pieces_of_part(index, file, reader))
        pieces = [piece.with_text(edit(piece.text)) for piece in apply_steps(file.final_steps, parts)]
    meta_fields = [*spec.meta, *reader.meta_fields, DOMAIN]
    works = tuple(_work(piece, file, meta_fields) for piece in pieces)
    _check_meta(pieces, file)
    _check_names(pieces, file)
    _check_codes(works, file)
    works = _without_skipped(works, file)
    _check_counts(works, file)
    outline = replace(outline, question=reader.question, has_single_rows=reader.has_single_rows)
    outline = replace(outline, corrections=tuple(dict.fromkeys(reader.corrections)))
    info = replace(file.info, cautions=(*spec.cautions, *reader.cautions), preparation=tuple(reader.preparation))
    return replace(outline, info=info, works=works, codes=reader.codes | spec.codes)


def _pieces_of_part(index: int, file: SpecFile, reader: "_SourceReader") -> Iterable[Piece]:
    """Return the texts of one item of `works`, after its own steps."""
    part = file.spec.works[index]
    given = {key: value for key, value in (("label", part.label), ("split", part.split)) if value}
    read = (piece.with_fields(given) for name in part.sources for piece in reader.pieces(name))
    if not part.labels:
        return apply_steps(file.part_steps[index], read)
    pieces = list(apply_steps(file.part_steps[index], read))
    labels = [line.strip() for piece in reader.pieces(part.labels) for line in piece.text.rstrip().split("\n")]
    if len(labels) != len(pieces):
        message = f"'{part.labels}' has {len(labels)} lines, but there are {len(pieces)} texts to label."
        raise file.origin.error(("works", index, "labels"), message)
    return [piece.with_fields({"label": label}) for piece, label in zip(pieces, labels, strict=True)]


def _without_skipped(works: tuple[Work, ...], file: SpecFile) -> tuple[Work, ...]:
    """Return the works without the classes that `skip_class` names."""
    names = [file.spec.codes.get(name, name) for name in file.spec.skip_class]
    if file.has_layout:  # A layout has left its own out already, and refused any that it lacks.
        labels = {work.label for work in works}
        names = [name for name in names if name in labels]
    try:
        return without_classes(works, names)
    except TbenchError as error:
        raise file.origin.error(("skip_class",), str(error).removeprefix("--skip-class: ")) from None


def apply_steps(steps: list[PlacedStep], pieces: Iterable[Piece]) -> Iterable[Piece]:
    """Chain the steps lazily, so that only one book at a time is held in more than one form."""
    for step in steps:
        pieces = _with_errors_placed(step, pieces)
    return pieces


def _with_errors_placed(placed: PlacedStep, pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Apply one step, and give any error the file and line on which the step was written."""
    try:
        yield from placed.step.transform(pieces, placed.origin.path.parent)
    except StepError as error:
        raise placed.origin.error(placed.location, str(error)) from None


def _work(piece: Piece, file: SpecFile, meta_fields: Sequence[str]) -> Work:
    """Make a work of a finished piece. Those of its `meta_fields` that have a value become its `meta`."""
    name, label, split = piece["name"], piece.fields.get("label"), piece.fields.get("split") or None
    if not label:
        raise file.origin.error(("works",), f"the work '{name}' gets no label.")
    if split and split not in _SPLITS:
        raise file.origin.error(("works",), f"'{name}' gets the split '{split}'. {suggest(split, _SPLITS)}")
    work = Work(name, file.spec.codes.get(label, label), cast(Split | None, split), piece.text)
    return work.with_meta({field: value for field in meta_fields if (value := piece.fields.get(field))})


class _SourceReader:
    """Read a spec's sources into pieces, and gather what layouts say of them, such as their codes and cautions."""

    def __init__(self, file: SpecFile, downloads: DownloadCache, encoding: str | None) -> None:
        self._file, self._downloads, self._encoding = file, downloads, encoding
        self.codes: dict[str, str] = {}
        self.cautions: list[str] = []
        self.preparation: list[str] = []
        self.corrections: list[str] = []
        self.question = ""
        self.has_single_rows = any(part.labels for part in file.spec.works) or any(
            isinstance(placed.step, TableStep | Csv) for placed in file.steps
        )
        self.meta_fields: dict[str, None] = {}
        self._read_ahead: dict[str, Problem] = {}

    def first_layout(self) -> Problem | None:
        """Read the first source that has `layout`, if there is one, since it decides how the texts are cut."""
        for name, files in self._file.files.items():
            if files and files[0].source.layout:
                return self._read_ahead.setdefault(name, self._layout(files[0]))
        return None

    def pieces(self, name: str) -> Iterator[Piece]:
        """Yield the texts of the named source, each with the fields that it starts with."""
        for file in self._file.files[name]:
            source, pin = file.source, file.pin
            if pin and source.members:
                yield from _members(source, self._downloads.read(pin))
            elif pin:
                yield read_download(file, self._downloads.read(pin), source.skip)
            elif source.layout:
                yield from self._rows(self._read_ahead.pop(name) if name in self._read_ahead else self._layout(file))
            else:
                yield from _own_files(file, source.encoding or self._encoding)

    def _layout(self, file: SourceFile) -> Problem:
        if not (path := file.folder / str(file.source.path)).exists():
            raise TbenchError(f"{path}: no such file or folder.")
        if self._file.origin.format == 1:
            notify(
                f"{self._file.origin.path} has format 1, so its texts are read and cut as in tbench 0.2, which looked "
                "for fewer faults. To have them read as -p reads them now, write `format: 2` in it."
            )
        reading = replace(self._file.reading, encoding=file.source.encoding or self._encoding)
        if any(isinstance(placed.step, Gutenberg) for placed in self._file.steps):  # That step needs the markers.
            reading = replace(reading, keep_elements=(*reading.keep_elements, GUTENBERG))
        return read_problem(path, self._file.spec.name, reading)

    def _rows(self, problem: Problem) -> Iterator[Piece]:
        self.codes |= problem.codes
        self.cautions += problem.info.cautions
        self.preparation += problem.info.preparation
        self.corrections += problem.corrections
        self.has_single_rows |= problem.has_single_rows
        if problem.question:
            self.question = f"{problem.question}\nIn a spec, give it as the key `columns` or `numbered_files`."
        for row, work in enumerate(problem.works, 1):
            fields = {"name": work.name, "label": work.label, "split": work.split or "", "row": str(row)}
            if work.meta:
                self.meta_fields |= dict.fromkeys(work.meta)
                fields = {**work.meta, **fields}
            yield Piece(work.text, fields)


def _own_files(file: SourceFile, encoding: str | None) -> Iterator[Piece]:
    for path, text in read_files(file.folder / str(file.source.path), encoding):
        name = path.relative_to(file.folder) if path.is_relative_to(file.folder) else path
        yield Piece(text, {"name": name.as_posix(), "file": path.name})


def _members(source: Source, data: bytes) -> Iterator[Piece]:
    """Yield the members of a wheel that match the source's glob, in sorted order."""
    with zipfile.ZipFile(io.BytesIO(data)) as wheel:
        for member in sorted(name for name in wheel.namelist() if fnmatchcase(name, str(source.members))):
            path = PurePosixPath(member)
            text = decode(wheel.read(member), member, source.encodings.get(path.name, source.encoding))
            yield Piece(text, {"name": path.stem, "file": path.name})


def read_download(file: SourceFile, data: bytes, skip: Sequence[ByteRange]) -> Piece:
    """Return the text of a downloaded file, without the ranges of bytes in `skip`."""
    address = str(file.source.github or file.source.url)
    edges = [0, *(edge for skipped in skip for edge in skipped), len(data)]
    kept = b"".join(data[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return Piece(decode(kept, address, file.source.encoding), {"file": address.rpartition("/")[2], **file.fields})


def _check_meta(pieces: Sequence[Piece], file: SpecFile) -> None:
    """Raise an error if `meta` names a field that no text has."""
    for index, field in enumerate(file.spec.meta):
        if not any(field in piece.fields for piece in pieces):
            known = dict.fromkeys(name for piece in pieces for name in piece.fields)
            raise file.origin.error(("meta", index), f"no text has the field '{field}'. {suggest(field, known)}")


def _check_names(pieces: Sequence[Piece], file: SpecFile) -> None:
    """Raise an error if two texts have one name. Only different rows of a table may be parts of one work."""
    for (name, _), times in Counter((piece["name"], piece.fields.get("row")) for piece in pieces).most_common(1):
        if times > 1:
            raise TbenchError(
                f"{file.origin.path}: the work '{name}' is taken {times} times. "
                "A work can't be on both sides of a split, and each needs its own name."
            )


def _check_codes(works: Sequence[Work], file: SpecFile) -> None:
    """Raise an error if none of the `codes` gives a label, as when they are written the wrong way round."""
    labels = {work.label for work in works}
    if file.spec.codes and labels and labels.isdisjoint(file.spec.codes.values()):
        message = f"write each as `code: class`. None fits the labels, which are {first_few(sorted(labels))}."
        raise file.origin.error(("codes",), message)


def _check_counts(works: Sequence[Work], file: SpecFile) -> None:
    """Raise an error if the classes or the numbers of works are not those that the spec states."""
    spec = file.spec
    splits: dict[str, list[str | None]] = {}
    for name, label, split in dict.fromkeys((work.name, work.label, work.split) for work in works):
        if split == "aside":
            continue
        if spec.classes and label not in spec.classes:
            raise file.origin.error(("classes",), f"'{name}' gets the label '{label}'. {suggest(label, spec.classes)}")
        splits.setdefault(label, []).append(split)
    if (scored := (spec.metric or "").partition(":")[2]) and scored not in splits:
        raise file.origin.error(("metric",), f"there is no class '{scored}'. {suggest(scored, splits)}")
    for label, expected in spec.classes.items():
        if label in spec.skip_class:
            continue
        _compare_counts(f"'{label}'", expected, _count_sides(splits.get(label, []), expected), file, ("classes", label))
    totals = _count_sides([split for each in splits.values() for split in each], spec.totals)
    totals["classes"] = len(splits)
    _compare_counts("the problem", spec.totals, totals, file, ("totals",))


def _count_sides(splits: list[str | None], expected: ExpectedWorks) -> Counter[str]:
    """Count the works on each side that the spec states, and all the others as `works`."""
    stated = expected.model_fields_set
    return Counter(split if split and split in stated else "works" for split in splits)


def _compare_counts(
    what: str, expected: ExpectedWorks, found: Counter[str], file: SpecFile, location: Location
) -> None:
    for key, number in expected.model_dump(exclude_unset=True).items():
        if found[key] != number:
            raise file.origin.error(
                location,
                f"{what} should have {key}: {number}, but the recipe finds {found[key]}. "
                "Mend the recipe or the number.",
            )
