"""Turn the rows of tables into works, by choosing the columns that hold the text, the label, the work and the split."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from msgspec import Struct

from tbench import shell
from tbench.data.layouts.cells import CellTable, Unusable
from tbench.data.layouts.file_lists import full_paths, holds_paths, with_texts_of_files
from tbench.data.layouts.parts import SpareCells
from tbench.data.layouts.splits import is_only_a_split, split_named
from tbench.data.layouts.summary import ReadSummary
from tbench.errors import TbenchError, first_few, suggest
from tbench.model import DOMAIN, ReadOptions, Split, Work

ROLES = ("text", "label", "work", "split")
FILE = "file"
"""The role that stands in place of the text, if the column holds paths. No column takes it by its name."""
NO_COLUMN = "none"
"""What `--columns` gives to an optional role, to say that no column holds it."""
_OPTIONAL_ROLES = ("work", "split", DOMAIN)
_SYNONYMS = {
    "text": {
        *("texts", "sentence", "review", "content", "message", "sms", "tweet", "body", "document", "article"),
        *("comment", "utterance", "question", "query", "input"),
    },
    "label": {"labels", "category", "class", "target", "intent", "sentiment", "polarity", "emotion", "topic", "author"},
}
_ID_HEADING = re.compile(r"|idx?|index|.*[_ ]id|unnamed: \d+|__index_level_\d+__", re.IGNORECASE)
_SAMPLE_ROWS = 20_000
_MOST_SPLIT_SPELLINGS = 20

Columns = Mapping[str, str]
"""The column for each role, as `CellTable.column` takes it."""


class SplitTable(Struct, frozen=True):
    """A table, with the split that its name gives to all its rows, if it gives one."""

    table: CellTable
    split: Split | None = None


# The --columns option


def parse_columns(option: str | None, roles: Collection[str] = (*ROLES, FILE, DOMAIN)) -> dict[str, str]:
    """Return the column that the value of `--columns`, such as `text=title+body,label=2`, gives to each role."""
    columns: dict[str, str] = {}
    if option is None:
        return columns
    for item in re.split(r",(?=[^,=]*=)", option):  # A column's name may hold a comma.
        role, _, column = map(str.strip, item.partition("="))
        if not column:
            raise TbenchError(f"--columns takes ROLE=COLUMN, as in text=review,label=2, and not '{item}'.")
        if role.lower() not in roles:
            raise TbenchError(f"--columns: '{role}' is not a role. {suggest(role, roles)}")
        if role.lower() in columns:
            raise TbenchError(f"--columns: '{role}' is given twice. To join two columns, write {role}=A+B.")
        is_declined = role.lower() in _OPTIONAL_ROLES and column.lower() == NO_COLUMN
        columns[role.lower()] = NO_COLUMN if is_declined else column
    if FILE in columns and "text" in columns:
        raise TbenchError(
            "--columns: the texts are in the table or in the files, so give text= or file=, and not both."
        )
    return columns


def _named_columns(given: Columns) -> dict[str, str]:
    """Return the roles that were given a column, without those such as `work=none`. Paths count as the text."""
    named = {role: column for role, column in given.items() if column != NO_COLUMN or role not in _OPTIONAL_ROLES}
    return {"text" if role == FILE else role: column for role, column in named.items()}


def role_of_heading(heading: str) -> str | None:
    """Return "text" or "label" if a column with this heading usually holds that."""
    return next((role for role, names in _SYNONYMS.items() if heading.lower() in (role, *names)), None)


def columns_option(given: Columns, **changes: str) -> str:
    """Return the `--columns` that keeps those that the user gave and makes these changes, as it is typed."""
    return "--columns " + shell.quote(",".join(f"{role}={column}" for role, column in {**given, **changes}.items()))


def expected_headings(given: Columns) -> list[str]:
    """Return the names that a header should hold, if the user gave these columns."""
    columns = {"text": "text", "label": "label", **_named_columns(given)}.values()
    names = (name.strip() for column in columns for name in column.split("+"))
    return [name for name in names if not name.isdecimal()]


def refuse_table_options(path: Path, options: ReadOptions, description: str) -> None:
    """Raise an error if the user gave an option for tables. The description says what the path is instead."""
    names_columns = bool(_named_columns(parse_columns(options.columns)))
    given = {"columns": names_columns, "no-header": options.no_header}
    given |= {name: getattr(options, name) is not None for name in ("delimiter", "quote", "sheet")}
    for name, is_given in given.items():
        if is_given:
            raise TbenchError(f"{path}: --{name} has no effect on {description}. Leave it out.")


# From rows to works


def works_from_tables(tables: Sequence[SplitTable], options: ReadOptions, summary: ReadSummary) -> list[Work]:
    """Return a work for each row that has a text. The first table settles the columns for all.

    A test work whose label was withheld gets an empty one.
    """
    first = tables[0].table
    given = parse_columns(options.columns)
    columns = _columns_for(tables[0], given)
    if "split" not in given and not options.read_as:
        columns |= _split_column(tables, columns, given)
    for each in tables:
        summary.describe(each.table.kind)
        for noun, reason, name in each.table.left_out:
            prefix = f"{summary.name_of(Path(each.table.origin))} " if len(tables) > 1 else ""
            summary.leave_out(noun, reason, prefix + name)
    if first.may_lack_header and not first.header:
        summary.describe("no header")
    shown = {FILE if role == "text" and FILE in given else role: column for role, column in columns.items()}
    if chosen := [f"{role}={column}" for role, column in shown.items() if column.lower() != role]:
        summary.describe(f"columns {','.join(chosen)}")
    if names := first.class_names.get(columns["label"].casefold()):
        summary.codes = {"-1": "", **{str(code): name for code, name in enumerate(names)}}

    counts: Counter[Split | None] = Counter()
    works = []
    for each in tables:
        name = summary.name_of(Path(each.table.origin))
        if each.split == "test" and _lacks_label_column(each.table, first, columns):
            summary.leave_out("table", "with no labels", name)
        elif not each.table.rows:
            summary.leave_out("table", "with no rows", name)
        else:
            own = dict(columns)
            if each.split and "split" in own and not (each.table.has(own["split"]) or own["split"].isdecimal()):
                del own["split"]  # The table's name gives its split.
            _check_cells_without_heading(each.table, own, own if options.read_as else given, summary)
            if FILE in given:
                own[FILE] = own["text"]
            domains = _domain_cells(each.table, own, may_take_by_name=DOMAIN not in given and not options.read_as)
            prefix = f"{name} " if len(tables) > 1 else ""
            found = _works_from_table(each, own, domains, counts[each.split], summary, prefix)
            counts[each.split] += len(found)
            works += found
    if "work" in given:
        summary.spare_cells.clear()
    if FILE in given:
        return with_texts_of_files(works, first, options, summary)
    return works


def _domain_cells(table: CellTable, columns: Columns, may_take_by_name: bool) -> Sequence[str]:
    """Return each row's domain, or nothing if the table gives none.

    A column that is merely called `domain` takes no role, so the table is read and checked as it would be without.
    """
    if DOMAIN in columns:
        return table.column(columns[DOMAIN])
    with suppress(TbenchError):
        if may_take_by_name and table.has(DOMAIN) and table.indices(DOMAIN)[0] not in _used_indices(table, columns):
            return table.column(DOMAIN)
    return ()


def _works_from_table(
    source: SplitTable, columns: Columns, domains: Sequence[str], earlier: int, summary: ReadSummary, prefix: str
) -> list[Work]:
    """Return one table's works. Those with no name are numbered on from the `earlier` works of their split.

    `prefix` stands before the number of a row that is left out.
    """
    table = source.table
    blank = [""] * len(table.rows)
    texts, labels = table.column(columns["text"]), table.column(columns["label"])
    if FILE in columns:
        texts = full_paths(table, texts)
    names, split_cells = (table.column(columns[role]) if role in columns else blank for role in ("work", "split"))
    used = []
    for index, text in enumerate(texts):
        if text:
            used.append(index)
        else:
            summary.leave_out("row", "with no text", f"{prefix}{table.unit} {table.rows[index].line}")
    first_rows = dict(zip(reversed(labels), reversed(table.rows), strict=True))
    for label in dict.fromkeys(labels):
        summary.places.setdefault(label, table.where(first_rows[label]))

    splits = {index: _split_of_row(table, index, split_cells[index]) or source.split for index in used}
    has_test_labels = any(labels[index] for index in used if splits[index] == "test")
    if FILE not in columns:  # A list of files may hold disputed ones, as JGAAP's does. They are left out later.
        _check_filled(table, "label", labels, [index for index in used if has_test_labels or splits[index] != "test"])
    for role, cells in (("split", split_cells), ("work", names)):
        if any(cells[index] for index in used):
            _check_filled(table, role, cells, used)
    works = [
        Work(names[index] or f"{source.split or 'text'} {number}", labels[index], splits[index], texts[index])
        for number, index in enumerate(used, earlier + 1)
    ]
    if domains:
        works = [
            work.with_meta({DOMAIN: domains[index]}) if domains[index] else work
            for work, index in zip(works, used, strict=True)
        ]
    if any(names):
        summary.names_works = True
    else:
        spare = sorted(set(range(table.width)) - _used_indices(table, columns))
        summary.spare_cells.append(SpareCells(table, {_spell_column(table, [i]): i for i in spare}, used, works))
    return works


def _lacks_label_column(test: CellTable, training: CellTable, columns: Columns) -> bool:
    """Return whether a test table was published without labels, and doesn't just have them under another name."""
    if not any(training.header):
        return test.width < training.width or test.width == 1
    has_other_columns = any(not training.has(name) and not _ID_HEADING.fullmatch(name) for name in test.header)
    return not (test.has(columns["label"]) or columns["label"].isdecimal() or has_other_columns)


def _check_filled(table: CellTable, role: str, cells: list[str], row_indices: list[int]) -> None:
    for index in row_indices:
        if not cells[index]:
            where = table.where(table.rows[index])
            raise TbenchError(f"{where}: this row has no {role}. Give it one, or remove the row.")


def _split_of_row(table: CellTable, index: int, cell: str) -> Split | None:
    if (split := _split_in_cell(cell)) or not cell:
        return split
    choices = suggest(cell, ["train", "dev", "test", "aside"])
    raise TbenchError(
        f"{table.where(table.rows[index])}: '{cell}' is not a split. {choices} "
        "To run folds instead, give split=none in --columns."
    )


@cache
def _split_in_cell(cell: str) -> Split | None:
    if is_only_a_split(cell):
        return split_named(cell)
    return "aside" if cell.lower() == "aside" else None


# Choosing the columns


def header_is_data(table: CellTable, given: Columns) -> bool:
    """Return whether the header is really the first row, because it holds a label that other rows have too."""
    if "label" in given:
        suspects = {index: cell for index, cell in enumerate(table.header) if str(index + 1) == given["label"]}
    elif any(map(table.has, ("text", "label", *_SYNONYMS["text"]))):
        return False
    else:
        suspects = dict(enumerate(table.header))
    return any(cell in table.cells_at(index) for index, cell in suspects.items() if cell)


def _columns_for(source: SplitTable, given: Columns) -> dict[str, str]:
    """Return the columns that were given, then those that are named for a role, then any that are the only choice.

    A column goes by its name if it has one, because another table of the data set may have them in another order.
    """
    table, named = source.table, _named_columns(given)
    if named and not table.has_columns:
        raise TbenchError(f"{table.origin}: --columns has no effect on {table.kind}. Leave it out.")
    if not table.rows:
        raise TbenchError(f"{table.origin}: has no rows of data.")

    columns = {role: _spell_column(table, table.indices(column)) for role, column in named.items()}
    taken = _used_indices(table, columns)
    for role in ROLES:
        if role not in given and table.has(role) and table.indices(role)[0] not in taken:
            columns[role] = role
    for role, column in table.roles.items():
        if role not in columns and table.indices(column)[0] not in _used_indices(table, columns):
            columns[role] = _spell_column(table, table.indices(column))
    if missing := [role for role in ("text", "label") if role not in columns]:
        columns |= _only_choice(table, columns, missing, given)
    if "text" not in named and table.has_columns and holds_paths(table, index := table.indices(columns["text"])[0]):
        raise _paths_error(table, given, index, columns["label"])
    if set(table.indices(columns["text"])) & set(table.indices(columns["label"])):
        raise TbenchError(f"{table.origin}: --columns puts the label in the text. {table.listing()}")
    if source.split and "split" not in named:
        columns.pop("split", None)
    return columns


def _only_choice(table: CellTable, columns: Columns, missing: list[str], given: Columns) -> dict[str, str]:
    """Return columns for the missing roles if there is no other choice. Otherwise raise an error that offers some."""
    taken = _used_indices(table, columns)
    free = [index for index in range(table.width) if index not in taken and any(table.cells_at(index))]
    likely = _likely_columns(table, free, missing)
    if any(table.header):
        names = [table.header[index] for index in free if not _ID_HEADING.fullmatch(table.header[index])]
        by_synonym = {role: name for role in missing for name in names if name.lower() in _SYNONYMS[role]}
        if len(by_synonym) == len(missing) == len(names):
            return by_synonym
    elif len(likely) == len(missing) == len(free):
        return likely
    text, label = (columns.get(role) or likely.get(role, "COLUMN") for role in ("text", "label"))
    if "text" not in _named_columns(given) and not ("text" in missing and _has_texts(table, free)):
        for index in free if "text" in missing else table.indices(text):
            if holds_paths(table, index):
                raise _paths_error(table, given, index, label)
    option = columns_option({FILE if FILE in given else "text": text, "label": label, **given})
    raise TbenchError(
        f"{table.origin}: can't tell which column holds the {' and which the '.join(missing)}. {table.listing()} "
        f"Say which, as in: {'' if table.header else '--no-header '}{option}"
    )


def _has_texts(table: CellTable, indices: list[int]) -> bool:
    """Return whether one of the columns is named as texts are, or its first cells are far longer than titles."""
    return any(
        (role_of_heading(table.heading(index)) == "text" and not holds_paths(table, index))
        or sum(map(len, islice(table.cells_at(index), 20))) > 200 * min(20, len(table.rows))
        for index in indices
    )


def _likely_columns(table: CellTable, free: list[int], missing: list[str]) -> dict[str, str]:
    """Guess the missing roles from a sample of the free columns that are mostly filled.

    The label is the column whose cells repeat most. The text is the longest of the rest, with any others whose cells
    have several words.
    """
    rows = table.rows[:: len(table.rows) // _SAMPLE_ROWS + 1]
    samples = {}
    for index in free:
        cells = [row.cells[index] for row in rows if index < len(row.cells)]
        cells = [cell for cell in cells if cell and not isinstance(cell, Unusable)]
        if len(cells) > len(rows) / 2:
            samples[index] = cells

    likely = {}
    distinct = {index: len(set(cells)) for index, cells in samples.items()}
    repeating = [index for index, cells in samples.items() if 1 < distinct[index] < len(cells)]
    if "label" in missing and repeating:
        label_index = min(repeating, key=lambda index: distinct[index])
        likely["label"] = _spell_column(table, [label_index])
        del samples[label_index]
    if "text" in missing and samples:
        longest = max(samples, key=lambda index: sum(map(len, samples[index])))
        wordy = [index for index, cells in samples.items() if "".join(cells).count(" ") > 2 * len(cells)]
        likely["text"] = _spell_column(table, sorted({longest, *wordy}))
    return likely


def _spell_column(table: CellTable, indices: Sequence[int]) -> str:
    """Spell the columns as `--columns` would join them, each by its name if that is unambiguous, or else by number."""
    headings = [heading.casefold() for heading in table.header]
    names = []
    for index in indices:
        name = table.heading(index)
        names.append(name if headings.count(name.casefold()) == 1 and "+" not in name else str(index + 1))
    return "+".join(names)


def _used_indices(table: CellTable, columns: Columns) -> set[int]:
    return {index for column in columns.values() for index in table.indices(column)}


# Signs that a table was not read as its author meant


def _paths_error(table: CellTable, given: Columns, index: int, label: str) -> TbenchError:
    """Return the error for a table whose texts seem to be in the files that the column at this index names."""
    column, flag = _spell_column(table, [index]), "" if table.header else "--no-header "
    as_files, as_texts = (columns_option({role: column, "label": label, **given}) for role in (FILE, "text"))
    return TbenchError(
        f"{table.origin}: the column '{column}' seems to hold paths. Add {flag}{as_files} to read those files. "
        f"To classify the cells themselves, add {flag}{as_texts} instead."
    )


def _check_cells_without_heading(table: CellTable, columns: Columns, given: Columns, summary: ReadSummary) -> None:
    """A text with a separator in it, and no quotation marks, runs on into the columns to its right.

    Raise an error if one may have done so, unless the user chose the columns.
    """
    if not (table.may_lack_header and any(table.header)):
        return
    nameless = [
        index for index in range(max(_used_indices(table, columns)) + 1, table.width) if not table.header[index]
    ]
    rows = (
        [row for row in table.rows if any(row.cells[index : index + 1] > ("",) for index in nameless)]
        if nameless
        else []
    )
    if rows and not given:
        text = table.indices(columns["text"])
        joined = columns_option(columns, text=_spell_column(table, [*text, *nameless]))
        remedy = f"add {joined}" if text[-1] + 1 == nameless[0] else "put the text in quotation marks"
        raise TbenchError(
            f"{table.where(rows[0])}: has cells under no heading, as {len(rows):,} of the {len(table.rows):,} rows do. "
            f"If they are part of the text, {remedy}. If not, add {columns_option(columns)}."
        )
    for row in rows:
        summary.leave_out("row", "in part, where it has cells under no heading", f"{table.unit} {row.line}")


def _split_column(tables: Sequence[SplitTable], columns: Columns, given: Columns) -> dict[str, str]:
    """Return the column of splits, if one under another name plainly is that. Raise an error if one may be."""
    first = tables[0].table
    if tables[0].split:
        _refuse_other_splits_in_files(tables, given)
        return {}
    if "split" in columns:
        return {}
    candidates: dict[str, list[str]] = {}  # Each has those of its cells that are no split.
    is_train_and_test = False
    for index in sorted(set(range(first.width)) - _used_indices(first, columns)):
        if len(set(islice(first.cells_at(index), _SAMPLE_ROWS))) > _MOST_SPLIT_SPELLINGS:
            continue
        cells = Counter(cell for each in tables for cell in each.table.cells_at(index))
        splits = {cell: split for cell in cells if (split := _split_in_cell(cell))}
        if {"train"} < set(splits.values()) and sum(cells[cell] for cell in splits) > cells.total() / 2:
            candidates[_spell_column(first, [index])] = sorted(cells.keys() - splits.keys())
            is_train_and_test = "test" in splits.values()
    if not candidates:
        return {}
    usable = [name for name, strays in candidates.items() if not strays]
    if len(candidates) == 1 and usable and is_train_and_test:
        return {"split": usable[0]}

    name, strays = next(iter(candidates.items()))
    choices = " or ".join(columns_option(given, split=each) for each in usable or [name])
    mend = "" if usable else f"change {first_few([*map(repr, strays)])} in it to train, dev, test or aside, and "
    raise TbenchError(
        f"{first.origin}: the column {' or '.join(map(repr, candidates))} may give each row's split. If so, {mend}use "
        f"{choices}. To run folds instead, use {columns_option(given, split=NO_COLUMN)}."
    )


def _refuse_other_splits_in_files(tables: Sequence[SplitTable], given: Columns) -> None:
    """Raise an error if a table that is named for one split has a column `split` that gives another."""
    for each in tables:
        cells = set(each.table.cells_at(each.table.indices("split")[0])) if each.table.has("split") else set()
        if others := sorted(cell for cell in cells if _split_in_cell(cell) not in (None, each.split)):
            raise TbenchError(
                f"{each.table.origin}: is named for the {each.split} split, but its column 'split' has "
                f"{first_few(others)}. To follow the column, use {columns_option(given, split='split')}. "
                f"To follow the names, use {columns_option(given, split=NO_COLUMN)}."
            )
