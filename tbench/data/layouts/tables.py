"""Which column holds the text, the label, the work and the split.

Signs that a table which could be read was not read as its author meant.

The tables of a data set, each with its header settled and its split.

A row a work: from one table, or from a table for each split.

Find the files of a folder that hold a data set's rows.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tbench.data.layouts.cells import SEPARATORS, CellTable, Unusable
from tbench.data.layouts.documents import XML_SUFFIXES, entries
from tbench.data.layouts.folders import has_authors, may_name_authors
from tbench.data.layouts.labels import (
    SPLIT_WORDS,
    ReadSummary,
    choose_splits,
    is_only_a_split,
    may_name_a_split,
    split_named,
    words_of,
)
from tbench.data.layouts.lines import (
    are_class_files,
    class_table,
    find_pairs,
    is_label_list,
    paired_table,
    repeats_a_line,
)
from tbench.data.layouts.table_files import has_table_suffix, is_table, read_tables, stem_of
from tbench.errors import TbenchError, counted, first_few, suggest
from tbench.model import ReadOptions, Split, Work

ROLES = ("text", "label", "work", "split")
_OTHER_NAMES = {
    "text": {
        *("texts", "sentence", "review", "content", "message", "sms", "tweet", "body", "document", "article"),
        *("comment", "utterance", "question", "query", "input"),
    },
    "label": {"labels", "category", "class", "target", "intent", "sentiment", "polarity", "emotion", "topic", "author"},
}
_SERIAL = re.compile(r"|idx?|index|.*[_ ]id|unnamed: \d+|__index_level_\d+__", re.IGNORECASE)
_SAMPLE = 20_000

Columns = Mapping[str, str]
"""For each role, a column as `Table.column` takes it."""


def parse_columns(option: str | None) -> dict[str, str]:
    columns: dict[str, str] = {}
    for item in re.split(r",(?=[^,=]*=)", option) if option is not None else ():
        role, _, column = map(str.strip, item.partition("="))
        if not column:
            raise TbenchError(f"--columns takes ROLE=COLUMN, as in text=review,label=2, and not '{item}'.")
        if role.lower() not in ROLES:
            raise TbenchError(f"--columns: '{role}' is not a role. {suggest(role, ROLES)}")
        if role.lower() in columns:
            raise TbenchError(f"--columns: '{role}' is given twice. To join two columns, write {role}=A+B.")
        columns[role.lower()] = column
    return columns


def header_names(given: Columns) -> list[str]:
    """The names that the header must hold."""
    columns = {"text": "text", "label": "label", **given}.values()
    return [name.strip() for column in columns for name in column.split("+") if not name.strip().isdecimal()]


def is_serial(heading: str) -> bool:
    return bool(_SERIAL.fullmatch(heading))


def header_is_data(table: CellTable, given: Columns) -> bool:
    """Whether the first row holds a label that other rows have too, where a header would hold the column's name."""
    if "label" in given:
        suspects = {place: cell for place, cell in enumerate(table.header) if str(place + 1) == given["label"]}
    elif any(map(table.has, ("text", "label", *_OTHER_NAMES["text"]))):
        return False
    else:
        suspects = dict(enumerate(table.header))
    return any(
        row.cells[place : place + 1] == (cell,) for place, cell in suspects.items() if cell for row in table.rows
    )


def choose_columns(table: CellTable, given: Columns) -> dict[str, str]:
    """The columns as they were given, or as they are named, or else where there is no other choice.

    Each is returned by its name if it has one, because another file of the data set may have them in another order.
    """
    columns = {role: _by_name(table, column) for role, column in given.items()}
    taken = {place for column in columns.values() for place in table.places(column)}
    for role in ROLES:
        if role not in columns and table.has(role) and table.places(role)[0] not in taken:
            columns[role] = role
    if lacking := [role for role in ("text", "label") if role not in columns]:
        columns |= _only_choice(table, columns, lacking)
    if set(table.places(columns["text"])) & set(table.places(columns["label"])):
        raise TbenchError(f"{table.origin}: --columns puts the label in the text. {table.listing()}")
    return columns


def _by_name(table: CellTable, column: str) -> str:
    headings = [heading.casefold() for heading in table.header]
    names = []
    for place in table.places(column):
        name = table.heading(place)
        names.append(name if headings.count(name.casefold()) == 1 and "+" not in name else str(place + 1))
    return "+".join(names)


def _only_choice(table: CellTable, columns: Columns, lacking: list[str]) -> dict[str, str]:
    taken = {place for column in columns.values() for place in table.places(column)}
    filled = (place for place in range(table.width) if any(any(row.cells[place : place + 1]) for row in table.rows))
    free = [place for place in filled if place not in taken]
    likely = _likely(table, free, lacking)
    if any(table.header):
        names = [table.header[place] for place in free if not is_serial(table.header[place])]
        named = {role: name for role in lacking for name in names if name.lower() in _OTHER_NAMES[role]}
        if len(named) == len(lacking) == len(names):
            return named
    elif len(likely) == len(lacking) == len(free):
        return likely
    guess = {role: columns.get(role) or likely.get(role, "COLUMN") for role in ("text", "label")}
    option = ",".join(map("=".join, guess.items()))
    option = option if re.fullmatch(r"[\w=,+.-]+", option) else f'"{option}"'
    raise TbenchError(
        f"{table.origin}: can't tell which column holds the {' and which the '.join(lacking)}. {table.listing()} "
        f"Say which, as in: {'' if table.header else '--no-header '}--columns {option}"
    )


def _likely(table: CellTable, free: list[int], lacking: list[str]) -> dict[str, str]:
    """Labels are the cells that repeat most. Texts are the longest of the rest, and any others of several words."""
    rows = table.rows[:: len(table.rows) // _SAMPLE + 1]
    cells = {place: [cell for row in rows for cell in row.cells[place : place + 1] if _is_text(cell)] for place in free}
    cells = {place: column for place, column in cells.items() if 2 * len(column) > len(rows)}
    likely = {}
    kinds = {place: len(set(column)) for place, column in cells.items()}
    if "label" in lacking and (few := [place for place in kinds if 1 < kinds[place] < len(cells[place])]):
        likely["label"] = [min(few, key=kinds.__getitem__)]
        del cells[likely["label"][0]]
    if "text" in lacking and cells:
        longest = max(cells, key=lambda place: sum(map(len, cells[place])))
        wordy = (place for place, column in cells.items() if "".join(column).count(" ") > 2 * len(column))
        likely["text"] = list({longest, *wordy})
    return {role: _by_name(table, "+".join(str(p + 1) for p in sorted(places))) for role, places in likely.items()}


def _is_text(cell: str) -> bool:
    return bool(cell) and not isinstance(cell, Unusable)


def doubts(
    table: CellTable, columns: Columns, texts: list[str], labels: set[str], split: Split | None
) -> Iterator[str]:
    used = {place for column in columns.values() for place in table.places(column)}
    unused = [place for place in range(table.width) if place not in used]
    if table.may_lack_header:
        yield from _swallowed_rows(table, texts, labels)
        yield from _overflow(table, [place for place in unused if place > max(used)])
    if split:
        yield from _overruled_split(table, unused, split)
    elif "split" not in columns:
        yield from _unused_split(table, unused)


def _swallowed_rows(table: CellTable, texts: list[str], labels: set[str]) -> Iterator[str]:
    """A text with a label at each of its line breaks is rows that a stray quotation mark has joined."""
    for row, text in zip(table.rows, texts, strict=True):
        if "\n" in text:
            lines = [re.split(f"[{SEPARATORS}]", line) for line in text.split("\n")]
            if all(labels.intersection(above[1:][-1:] + below[:-1][:1]) for above, below in pairwise(lines)):
                yield (
                    f"the text at {table.where(row)} seems to hold other rows. "
                    "If a quotation mark opens it by chance, double the mark and put the text in quotation marks."
                )
                return


def _overflow(table: CellTable, places: list[int]) -> Iterator[str]:
    nameless = [place for place in places if any(table.header) and not table.header[place]]
    rows = [row for row in table.rows if any(any(row.cells[place : place + 1]) for place in nameless)]
    if rows:
        yield (
            f"{table.origin} has {counted(len(rows), 'row')} with cells under no heading, which are not used: "
            f"{first_few([f'{table.unit} {row.line}' for row in rows])}. "
            "If they continue the text, join their columns to it by number, as in --columns text=2+3."
        )


def _unused_split(table: CellTable, places: list[int]) -> Iterator[str]:
    for place in places:
        cells = {cell for row in table.rows for cell in row.cells[place : place + 1]}
        if len(cells) > 1 and all(map(is_only_a_split, cells)):
            name = table.heading(place)
            yield f"the column '{name}' looks like a split, and is not used. To use it, add split={name} to --columns."


def _overruled_split(table: CellTable, places: list[int], split: Split) -> Iterator[str]:
    for place in (place for place in places if table.heading(place).lower() == "split"):
        cells = {cell for row in table.rows for cell in row.cells[place : place + 1]}
        if others := sorted(cell for cell in cells if cell and split_named(cell) != split):
            yield (
                f"all of {table.origin} is taken for the {split} split, though its column 'split' also has "
                f"{first_few(others)}. To use that column, join the tables into one."
            )


class Part(Struct, frozen=True):
    """A table, with the split that its name gives to all its rows."""

    table: CellTable
    split: Split | None = None


def file_parts(files: Sequence[tuple[Path, Split | None]], reading: ReadOptions, account: ReadSummary) -> list[Part]:
    """The first file shows whether they all have a header: a small one might not show it alone."""
    parts = _parts(*files[0], reading, account)
    if parts[0].table.may_lack_header and header_is_data(parts[0].table, parse_columns(reading.columns)):
        reading = replace(reading, no_header=True)
        parts.clear()  # A large table is not held twice.
        parts += _parts(*files[0], reading, ReadSummary(account.root))
    return parts + [part for path, split in files[1:] for part in _parts(path, split, reading, account)]


def _parts(path: Path, split: Split | None, reading: ReadOptions, account: ReadSummary) -> list[Part]:
    tables = read_tables(path, reading, header_names(parse_columns(reading.columns)))
    splits: dict[str, Split | None] = dict.fromkeys(tables, split)
    if len(tables) > 1:
        splits = dict(choose_splits(tables, path))
        if not splits or split:
            raise TbenchError(f"{path}: holds several tables ({first_few(list(tables))}), which are not its splits.")
        for key in sorted(tables.keys() - splits.keys()):
            account.leave_out("array", "outside the splits", key)
    return [Part(with_header(tables[key], reading), splits[key]) for key in splits]


def with_header(table: CellTable, reading: ReadOptions) -> CellTable:
    """JSON's arrays may start with a header. A header of 0, 1, 2 is pandas' way of having none."""
    if not table.header and table.may_lack_header and table.rows and not reading.no_header:
        table = replace(table, header=table.rows[0].cells, rows=table.rows[1:])
    names = [name for name in table.header if name]
    if names and names == [str(place) for place in range(len(names))]:
        return replace(table, header=("",) * len(table.header))
    if reading.no_header and table.rows and {"text", "label"} <= {cell.lower() for cell in table.rows[0].cells}:
        raise TbenchError(f"{table.origin}: its first row is a header. Leave --no-header out.")
    if reading.no_header and table.header:
        raise TbenchError(f"{table.origin}: --no-header has no effect on {table.kind}. Leave it out.")
    return table


def read_parts(parts: Sequence[Part], reading: ReadOptions, account: ReadSummary) -> list[Work]:
    """A test work whose label was withheld gets an empty one."""
    first, given = parts[0].table, parse_columns(reading.columns)
    if given and not first.has_columns:
        raise TbenchError(f"{first.origin}: --columns has no effect on {first.kind}. Leave it out.")
    if "split" in given and parts[0].split:
        raise TbenchError(f"{first.origin}: its name gives the split, so --columns can't. Leave split= out.")
    if not first.rows:
        raise TbenchError(f"{first.origin}: has no rows of data.")
    columns = choose_columns(first, given)
    if parts[0].split:
        columns.pop("split", None)
    for part in parts:
        account.describe(part.table.kind)
    _describe_columns(first, columns, account)
    if names := first.class_names.get(columns["label"].casefold()):
        account.codes = {"-1": "", **{str(code): name for code, name in enumerate(names)}}
    numbers: Counter[Split | None] = Counter()
    works = []
    for part in parts:
        if part.split == "test" and _has_no_labels(part.table, first, columns):
            account.leave_out("table", "with no labels", account.name_of(Path(part.table.origin)))
            continue
        if not part.table.rows:
            account.leave_out("table", "with no rows", account.name_of(Path(part.table.origin)))
            continue
        found = _works(part, columns, numbers[part.split], account, is_alone=len(parts) == 1)
        numbers[part.split] += len(found)
        works += found
    return works


def _describe_columns(table: CellTable, columns: Columns, account: ReadSummary) -> None:
    if table.may_lack_header and not table.header:
        account.describe("no header")
    if chosen := [f"{role}={column}" for role, column in columns.items() if column.lower() != role]:
        account.describe(f"columns {','.join(chosen)}")


def _has_no_labels(table: CellTable, like: CellTable, columns: Columns) -> bool:
    if not any(like.header):
        return table.width < like.width or table.width == 1
    has_other_columns = any(not like.has(name) and not is_serial(name) for name in table.header)
    return not (table.has(columns["label"]) or columns["label"].isdecimal() or has_other_columns)


def _works(part: Part, columns: Columns, before: int, account: ReadSummary, is_alone: bool) -> list[Work]:
    table, blank = part.table, [""] * len(part.table.rows)
    texts, labels = table.column(columns["text"]), table.column(columns["label"])
    names, splits = (table.column(columns[role]) if role in columns else blank for role in ("work", "split"))
    used = [place for place, text in enumerate(texts) if text]
    for row, text in zip(table.rows, texts, strict=True):
        if not text:
            file = "" if is_alone else f"{account.name_of(Path(table.origin))} "
            account.leave_out("row", "with no text", f"{file}{table.unit} {row.line}")
    account.remarks += doubts(table, columns, texts, set(labels), part.split)
    sides = {place: part.split or _split(splits[place], table, place) for place in used}
    is_blind = not any(labels[place] for place in used if sides[place] == "test")
    _check_filled(table, "label", labels, [place for place in used if not (is_blind and sides[place] == "test")])
    for role, cells in (("split", splits), ("work", names)):
        if any(cells[place] for place in used):
            _check_filled(table, role, cells, used)
    return [
        Work(names[place] or f"{part.split or 'text'} {number}", labels[place], sides[place], texts[place])
        for number, place in enumerate(used, before + 1)
    ]


def _check_filled(table: CellTable, role: str, cells: list[str], places: list[int]) -> None:
    for place in places:
        if not cells[place]:
            where = table.where(table.rows[place])
            raise TbenchError(f"{where}: this row has no {role}. Give it one, or remove the row.")


def _split(cell: str, table: CellTable, place: int) -> Split | None:
    if (split := _split_in(cell)) or not cell:
        return split
    choices = suggest(cell, ["train", "dev", "test", "aside"])
    raise TbenchError(f"{table.where(table.rows[place])}: '{cell}' is not a split. {choices}")


@cache
def _split_in(cell: str) -> Split | None:
    if is_only_a_split(cell):
        return split_named(cell)
    return "aside" if cell.lower() == "aside" else None


_MOST_LOOKED_INTO = 30


class TableFile(Struct, frozen=True):
    """A file of rows. Its labels are in it, or in the file `labels`, or its suffix `is_class` of them all."""

    path: Path
    split: Split | None = None
    labels: Path | None = None
    is_class: bool = False

    def table_of_texts(self, encoding: str | None) -> CellTable:
        return paired_table(self.path, self.labels, encoding) if self.labels else class_table(self.path, encoding)


def split_files(files: Sequence[Path], reading: ReadOptions) -> list[TableFile]:
    """Those that are named for a split."""
    named = [path for path in files if may_name_a_split(stem_of(path))]
    if len(named) > _MOST_LOOKED_INTO:  # So many are documents, unless they are shards.
        named = list(filter(has_table_suffix, named))
    pairs = _pairs(named, reading)
    by_stem = _by_stem(pairs or (path for path in named if is_table(path, reading)))
    if not by_stem:
        return []
    chosen = choose_splits(by_stem, files[0].parent)
    _check_shards([by_stem[stem] for stem in chosen])
    return [TableFile(by_stem[stem], split, pairs.get(by_stem[stem])) for stem, split in chosen.items()]


def unsplit_files(files: Sequence[Path], reading: ReadOptions, split: Split | None = None) -> list[TableFile]:
    """The one table among the files, or its shards, or its texts and labels, or its classes."""
    if len(pairs := _pairs(files, reading)) == 1:
        return [TableFile(texts, split, labels) for texts, labels in pairs.items()]
    if are_class_files(files):
        return [TableFile(path, split, is_class=True) for path in files]
    files = [path for path in files if not is_label_list(path)]
    tables = [path for path in files if has_table_suffix(path)]
    if not tables and len(files) == 1 and is_table(files[0], reading):
        tables = files
    others = [path for path in files if path.suffix.lower() in (".txt", *XML_SUFFIXES) and path not in tables]
    documents = [path for path in others if may_name_authors([path])]
    are_shards = len({tuple(words_of(path.name)) for path in tables}) == 1
    if not are_shards or len(documents) > 1 or has_authors(others):
        return []
    _check_shards(tables)
    return [TableFile(path, split) for path in _by_stem(tables).values()]


def other_side(path: Path) -> Path | None:
    """The file beside this one whose name differs only in its split, as `test.csv` is beside `train.csv`."""

    def without_split(file: Path) -> list[str]:
        return [word for word in words_of(file.name) if word not in SPLIT_WORDS]

    if not (split := split_named(path.name)):
        return None
    others = (file for file in entries(path.parent) if split_named(file.name) not in (None, split))
    return next((file for file in others if without_split(file) == without_split(path)), None)


def _by_stem(files: Iterable[Path]) -> dict[str, Path]:
    """Of one table in two formats, the first is taken."""
    firsts: dict[str, Path] = {}
    for path in files:
        firsts.setdefault(stem_of(path), path)
    return firsts


def _check_shards(files: Sequence[Path]) -> None:
    shards = Counter(match.groups() for path in files if (match := re.match(r"(.*?)\d+-of-(\d+)", path.name)))
    for (start, total), number in shards.items():
        if number < int(total):
            raise TbenchError(
                f"{files[0].parent}: has {number} of the {int(total)} shards {start}*. Download the rest."
            )


def _pairs(files: Sequence[Path], reading: ReadOptions) -> dict[Path, Path]:
    """A table has labels of its own. A file beside it that holds each label once only lists them."""
    return {
        texts: labels
        for texts, labels in find_pairs(files).items()
        if not has_table_suffix(texts) and (repeats_a_line(labels, reading.encoding) or not is_table(texts, reading))
    }
