"""The steps of which a spec's recipe is made. Each turns a stream of pieces, which are texts with fields, into another.

To add a step, write a subclass of `Step`, `Edit` or `Cut` whose fields are its keys, and list it in `_STEPS`. A spec
calls it by its class's name in lower case.
"""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self, TypeVar

from msgspec import Struct
from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, PositiveInt, model_validator

from tbench.data.layouts.cells import CellTable
from tbench.data.layouts.columns import FILE, ROLES, parse_columns
from tbench.data.layouts.delimited import NO_QUOTE, delimited_table, given_dialect, split_rows
from tbench.data.layouts.formats import JSON_SUFFIXES, json_tables, refuse_options_of_formats
from tbench.data.layouts.gutenberg import strip_boilerplate
from tbench.data.layouts.markup import NAMESPACES, parse_markup
from tbench.data.layouts.splits import SPLIT_WORDS
from tbench.data.specs.yaml_reader import Strict, unknown_key
from tbench.errors import TbenchError, first_few, suggest
from tbench.files import read_text
from tbench.model import DOMAIN, ReadOptions

Item = TypeVar("Item")


class StepError(Exception):
    """A step doesn't fit its text. The recipe adds the file and line."""


class Piece(Struct, frozen=True):
    """A text on its way to being a work. Its `name`, `label` and `split` are among its fields."""

    text: str
    fields: Mapping[str, str] = {}

    def __getitem__(self, name: str) -> str:
        if name == "text":
            return self.text
        if name not in self.fields:
            raise StepError(f"there is no field '{name}'. {suggest(name, ['text', *self.fields])}")
        return self.fields[name]

    def values_of(self, names: Iterable[str]) -> tuple[str, ...]:
        """Return the values of these fields."""
        return tuple(self[name] for name in names)

    def with_text(self, text: str) -> "Piece":
        return Piece(text, self.fields)

    def with_fields(self, fields: Mapping[str, str]) -> "Piece":
        """Return the piece with these fields added. They replace any of the same name."""
        return Piece(self.text, {**self.fields, **fields})


def _compile(pattern: Any) -> re.Pattern[str]:
    if not isinstance(pattern, str):
        raise ValueError("a pattern must be text; put it in single quotes")
    try:
        return re.compile(pattern, re.MULTILINE)
    except (re.error, OverflowError, ValueError) as error:
        raise ValueError(f"'{pattern}' is not a regular expression: {error}") from None
    except RecursionError:
        raise ValueError("this pattern is not a regular expression that Python takes: it nests too deeply") from None


Pattern = Annotated[re.Pattern[str], BeforeValidator(_compile)]
OneOrMore = Annotated[list[Item], BeforeValidator(lambda given: given if isinstance(given, list) else [given])]


class Step(Strict):
    """One step of a recipe. `shorthand` names the key that a bare value stands for."""

    shorthand: ClassVar[str | None] = None

    def transform(self, pieces: Iterable[Piece], folder: Path) -> Iterator[Piece]:
        """Yield the pieces that these pieces become. Paths are relative to `folder`."""
        raise NotImplementedError


class Edit(Step):
    """A step that changes each text on its own."""

    def edit(self, text: str) -> str:
        """Return the changed text, or raise `StepError` if the step doesn't fit it."""
        raise NotImplementedError

    def transform(self, pieces: Iterable[Piece], folder: Path) -> Iterator[Piece]:
        for piece in pieces:
            try:
                yield piece.with_text(self.edit(piece.text))
            except StepError as error:
                raise StepError(f"{error} in {piece['name']}.") from None


class Cut(Step):
    """A step that makes several pieces of one.

    Each new piece inherits the old one's fields, and is named after it until a `name` step says otherwise.
    """

    keeps_empty: ClassVar[bool] = False

    def cut(self, whole: Piece) -> Iterator[Piece]:
        """Yield the parts of a piece, each with only the fields that are new."""
        raise NotImplementedError

    def name(self, whole: Piece, number: int) -> str:
        """Return the name of the part with this number."""
        return f"{whole['name']}-{number}"

    def transform(self, pieces: Iterable[Piece], folder: Path) -> Iterator[Piece]:
        for whole in pieces:
            parts = [part for part in self.cut(whole) if self.keeps_empty or part.text.strip()]
            if not parts:
                raise StepError(f"this step finds nothing in {whole['name']}.")
            for number, part in enumerate(parts, 1):
                yield Piece(part.text, {**whole.fields, "name": self.name(whole, number), **part.fields})


# Steps that make several pieces of one.


class Split(Cut):
    """Make a piece of the text from each match to the next. Named groups become its fields."""

    shorthand = "at"
    at: Pattern
    keep_first: bool = False

    def cut(self, whole: Piece) -> Iterator[Piece]:
        text = whole.text
        headings = list(self.at.finditer(text))
        starts = [heading.start() for heading in headings] + [len(text)]
        if self.keep_first:
            yield Piece(text[: starts[0]])
        for heading, end in zip(headings, starts[1:], strict=True):
            yield Piece(text[heading.end() : end], heading.groupdict(""))


class Match(Cut):
    """Make a piece of each match, or of its group named `text`. Other named groups become its fields."""

    shorthand = "pattern"
    pattern: Pattern

    def cut(self, whole: Piece) -> Iterator[Piece]:
        for match in self.pattern.finditer(whole.text):
            fields = match.groupdict("")
            yield Piece(fields.pop("text", match[0]), fields)


def _checked_columns(columns: str) -> str:
    try:
        parse_columns(columns)
    except TbenchError as error:
        raise ValueError(str(error).removeprefix("--columns").lstrip(": ")) from None
    return columns


Columns = Annotated[str, AfterValidator(_checked_columns)]


class TableStep(Cut):
    """Make a piece of each row of a CSV, TSV or JSON file, with its text exactly as it stands.

    Its fields are the `columns`, its number as `row`, and the `key` under which a JSON object holds its table.
    """

    shorthand = "columns"
    keeps_empty = True  # So that a row with no text is counted and named later, as in any table.
    columns: Columns | None = None
    no_header: bool = False
    delimiter: str | None = None
    quote: str | None = None

    def cut(self, whole: Piece) -> Iterator[Piece]:
        try:
            for key, table in self._tables(whole).items():
                yield from self._rows(table, key, key or whole["name"])
        except TbenchError as error:
            raise StepError(str(error)) from None

    def _tables(self, whole: Piece) -> dict[str, CellTable]:
        file = whole["file"]
        options = ReadOptions(delimiter=self.delimiter, quote=self.quote)
        if file.lower().endswith(JSON_SUFFIXES):
            refuse_options_of_formats(file, options, "JSON")
            return json_tables(whole.text, file, exact=True)
        separator, quote = given_dialect(options)
        table = delimited_table(
            whole.text, file, header=not self.no_header, separator=separator, quote=quote, exact=True
        )
        return {"": table}

    def _rows(self, table: CellTable, key: str, prefix: str) -> Iterator[Piece]:
        roles = {role: role for role in (*ROLES, DOMAIN) if role == "text" or table.has(role)}
        roles |= parse_columns(self.columns)
        if FILE in roles:
            raise StepError("`file` in `columns` is for a source with `layout: true`, and not for the step `table`.")
        texts = table.column(roles.pop("text"))
        columns = {role: table.column(column) for role, column in roles.items()}
        for index, text in enumerate(texts):
            fields = {role: cells[index].strip() for role, cells in columns.items()}
            if split := fields.get("split"):
                fields["split"] = SPLIT_WORDS.get(split.lower(), split)
            name = fields.get("work") or f"{prefix}-{index + 1}"
            yield Piece(text, {"name": name, "row": str(index + 1), "key": key, **fields})


class Csv(Cut):
    """Make a piece of each row of a CSV file that has no header. Its number is the field `row`."""

    shorthand = "columns"
    columns: list[str]

    @model_validator(mode="after")
    def _has_text(self) -> Self:
        if "text" not in self.columns:
            raise ValueError("one column must be called `text`")
        return self

    def cut(self, whole: Piece) -> Iterator[Piece]:
        for number, row in enumerate(filter(None, csv.reader(io.StringIO(whole.text))), 1):
            if len(row) != len(self.columns):
                raise StepError(f"row {number} has {len(row)} cells, not {len(self.columns)}.")
            fields = dict(zip(self.columns, row, strict=True))
            yield Piece(fields.pop("text"), {**fields, "row": str(number)})


class Select(Cut):
    """Find pieces by XPath: elements that are `works`, or the `lines` that follow each of the `headings`.

    With neither, the `lines` of the whole file are one piece, which keeps its name.
    """

    works: str | None = None
    headings: str | None = None
    lines: str = "."
    drop: OneOrMore[str] = Field(default_factory=list)
    id: str = "@id"
    html: bool = False

    @model_validator(mode="after")
    def _has_one_way(self) -> Self:
        if self.works is not None and self.headings is not None:
            raise ValueError("give `works` or `headings`, not both")
        return self

    def name(self, whole: Piece, number: int) -> str:
        return super().name(whole, number) if self.works or self.headings else whole["name"]

    def cut(self, whole: Piece) -> Iterator[Piece]:
        from lxml import etree

        try:
            root = parse_markup(whole.text, whole["name"], is_html=self.html)
            for element in [element for path in self.drop if path for element in _elements(root, path)]:
                element.clear(keep_tail=True)
            for first, lines in self._groups(root):
                body = "\n".join([_single_spaced(_text(line)) for line in lines])
                yield Piece(body, {"id": first.xpath(f"string({self.id})", namespaces=NAMESPACES)})
        except TbenchError as error:
            raise StepError(str(error)) from None
        except etree.LxmlError as error:
            raise StepError(f"an XPath is faulty: {error}.") from None

    def _groups(self, root: Any) -> list[tuple[Any, list[Any]]]:
        """Return, for each piece, the element that gives its id and the elements that are its lines."""
        if not self.headings:
            works = _elements(root, self.works) if self.works else [root]
            return [(work, _elements(work, self.lines)) for work in works]
        headings = _elements(root, self.headings)
        groups: list[tuple[Any, list[Any]]] = []
        for element in _elements(root, f"{self.headings} | {self.lines}"):
            if element in headings:
                groups.append((element, []))
            elif groups:
                groups[-1][1].append(element)
        return groups


def _text(element: Any) -> str:
    """Return an element's text. Most lines hold no markup, and those need no XPath."""
    return str(_string_value()(element)) if len(element) else element.text or ""


@cache
def _string_value() -> Any:
    from lxml import etree

    return etree.XPath("string()", smart_strings=False)


def _elements(node: Any, path: str) -> list[Any]:
    found = node.xpath(path, namespaces=NAMESPACES)
    if not isinstance(found, list) or not all(hasattr(item, "tag") for item in found):
        raise StepError(f"the XPath '{path}' must select elements.")
    return found


# Steps that change a text.


class Between(Edit):
    """Keep what lies `after` (or `from`) the first match of one pattern and `before` the next match of another."""

    after: Pattern | None = None
    start: Pattern | None = Field(None, alias="from")
    before: Pattern | None = None

    @model_validator(mode="after")
    def _has_bounds(self) -> Self:
        if (self.after and self.start) or not self.model_fields_set:
            raise ValueError("give `after` or `from`, `before`, or one of each")
        return self

    def edit(self, text: str) -> str:
        start = 0
        if self.after:
            start = _find(self.after, text, 0).end()
        elif self.start:
            start = _find(self.start, text, 0).start()
        return text[start : _find(self.before, text, start).start() if self.before else None]


def _find(pattern: re.Pattern[str], text: str, start: int) -> re.Match[str]:
    if match := pattern.search(text, start):
        return match
    raise StepError(f"nothing matches '{pattern.pattern}'")


class Delete(Edit):
    """Remove every match of each pattern."""

    shorthand = "patterns"
    patterns: OneOrMore[Pattern]

    def edit(self, text: str) -> str:
        for pattern in self.patterns:
            text = pattern.sub("", text)
        return text


class Replace(Edit):
    """Replace every match of each pattern, in the order given."""

    shorthand = "pairs"
    pairs: dict[Pattern, str]

    def edit(self, text: str) -> str:
        for pattern, replacement in self.pairs.items():
            try:
                text = pattern.sub(replacement, text)
            except (re.error, IndexError) as error:
                raise StepError(f"the replacement '{replacement}' fails ({error})") from None
        return text


class Transliterate(Edit):
    """Strip accents, then change each letter of `from` to the one at its place in `to`, capitals likewise."""

    old: str = Field("", alias="from")
    to: str = ""

    @model_validator(mode="after")
    def _pairs_up(self) -> Self:
        if len(self.old) != len(self.to):
            raise ValueError("`from` and `to` must be equally long")
        return self

    @cached_property
    def _letters(self) -> dict[int, str]:
        table: dict[int, str] = {}
        for old, new in zip(self.old, self.to, strict=True):
            table |= {ord(old.upper()[0]): new.upper(), ord(old): new}
        return table

    def edit(self, text: str) -> str:
        text = unicodedata.normalize("NFD", text)
        accents = {ord(mark): "" for mark in set(text) if unicodedata.combining(mark)}
        return text.translate(accents | self._letters)


class Truncate(Edit):
    """Keep the text up to the first newline that is this byte or later."""

    shorthand = "size"
    size: PositiveInt

    def edit(self, text: str) -> str:
        data = text.encode()
        return data[: data.find(b"\n", self.size - 1) + 1 or None].decode()


class Trim(Edit):
    """Make each run of white space within a line one blank, trim the lines, and drop the empty ones."""

    def edit(self, text: str) -> str:
        return "\n".join(filter(None, map(_single_spaced, text.split("\n"))))


def _single_spaced(line: str) -> str:
    # The blank is the only white space that is printable, so most lines need not be split into words.
    return line.strip() if "  " not in line and line.isprintable() else " ".join(line.split())


class Excerpt(Edit):
    """Keep this many bytes from the middle of the text, from the start of a line and without a broken character."""

    shorthand = "size"
    size: PositiveInt

    def edit(self, text: str) -> str:
        data = text.encode()
        if len(data) <= self.size:
            return text
        earliest = len(data) // 2 - self.size // 2
        start = earliest and (data.find(b"\n", earliest - 1) + 1 or earliest)
        return data[start : start + self.size].decode(errors="ignore")


class Gutenberg(Edit):
    """Strip Project Gutenberg's boilerplate, the paragraphs that hold one of `notes`, and a closing `tail`."""

    notes: OneOrMore[str] = Field(default_factory=list)
    tail: Pattern | None = None

    def edit(self, text: str) -> str:
        try:
            return strip_boilerplate(text, self.notes, self.tail)
        except ValueError as error:
            raise StepError(str(error)) from None


# Steps that choose among pieces, or give them their names, classes and splits.


class Keep(Step):
    """Keep the pieces whose `field` passes one test."""

    field: str = "text"
    values: OneOrMore[str] | None = Field(None, alias="in")
    span: tuple[str, str] | None = None
    matches: Pattern | None = None
    shorter_than: PositiveInt | None = None

    @model_validator(mode="after")
    def _has_one_test(self) -> Self:
        if len(self.model_fields_set - {"field"}) != 1:
            raise ValueError("give one of `in`, `span`, `matches` and `shorter_than`")
        return self

    def with_outcomes(self, pieces: Iterable[Piece]) -> Iterator[tuple[Piece, bool]]:
        """Yield each piece with whether it passes the test."""
        pieces = list(pieces)
        found = [piece[self.field] for piece in pieces]
        if absent := sorted(set(self.values or self.span or ()) - set(found)):
            raise StepError(f"no text has the {self.field} {first_few(absent)}.")
        if self.span:
            first, last = map(found.index, self.span)
            passed = [first <= position <= last for position in range(len(found))]
        elif self.matches:
            passed = [bool(self.matches.search(value)) for value in found]
        elif self.shorter_than:
            passed = [len(value.encode()) < self.shorter_than for value in found]
        else:
            passed = [value in (self.values or ()) for value in found]
        return zip(pieces, passed, strict=True)

    def transform(self, pieces: Iterable[Piece], folder: Path) -> Iterator[Piece]:
        return (piece for piece, passed in self.with_outcomes(pieces) if passed)


class Drop(Keep):
    """Drop the pieces whose `field` passes one test."""

    def transform(self, pieces: Iterable[Piece], folder: Path) -> Iterator[Piece]:
        return (piece for piece, passed in self.with_outcomes(pieces) if not passed)


class Deduplicate(Step):
    """Drop a piece whose first characters, in lower case, repeat those of an earlier one, `per` some fields."""

    shorthand = "characters"
    characters: PositiveInt
    per: OneOrMore[str] = Field(default_factory=list)

    def transform(self, pieces: Iterable[Piece], folder: Path) -> Iterator[Piece]:
        firsts: dict[tuple[tuple[str, ...], str], Piece] = {}
        for piece in pieces:
            group = piece.values_of(self.per)
            firsts.setdefault((group, piece.text[: self.characters].lower()), piece)
        return iter(firsts.values())


class Take(Step):
    """Of the `first` pieces, or of all, take the first and then `every` nth. Count afresh `per` some fields."""

    shorthand = "first"
    first: PositiveInt | None = None
    every: PositiveInt = 1
    per: OneOrMore[str] = Field(default_factory=list)

    def transform(self, pieces: Iterable[Piece], folder: Path) -> Iterator[Piece]:
        if not self.per:
            return islice(pieces, 0, self.first, self.every)
        groups: dict[tuple[str, ...], list[Piece]] = {}
        for piece in pieces:
            groups.setdefault(piece.values_of(self.per), []).append(piece)
        return (piece for group in groups.values() for piece in group[: self.first : self.every])


class Deal(Step):
    """Give the pieces of each class these sets of fields in turn."""

    shorthand = "hands"
    hands: list[dict[str, str]] = Field(min_length=2)

    def transform(self, pieces: Iterable[Piece], folder: Path) -> Iterator[Piece]:
        seen: Counter[str | None] = Counter()
        for piece in pieces:
            label = piece.fields.get("label")
            yield piece.with_fields(self.hands[seen[label] % len(self.hands)])
            seen[label] += 1


class Set(Step):
    """Set `fields` on every piece, or on those that pass the test in `where`."""

    fields: dict[str, str]
    where: Keep | None = None

    def transform(self, pieces: Iterable[Piece], folder: Path) -> Iterator[Piece]:
        outcomes = self.where.with_outcomes(pieces) if self.where else ((piece, True) for piece in pieces)
        return (piece.with_fields(self.fields) if passed else piece for piece, passed in outcomes)


class Extract(Step):
    """Make fields of the named groups that a pattern finds in a `field`. A piece in which it finds none is dropped."""

    field: str = "text"
    pattern: Pattern

    def transform(self, pieces: Iterable[Piece], folder: Path) -> Iterator[Piece]:
        for piece in pieces:
            if match := self.pattern.search(piece[self.field]):
                yield piece.with_fields(match.groupdict(""))


class Name(Step):
    """Name each piece by a template, in which `{field}` is a field and `{n}` the piece's number."""

    shorthand = "template"
    template: str

    def transform(self, pieces: Iterable[Piece], folder: Path) -> Iterator[Piece]:
        parts, digits = re.split(r"\{(\w+)\}", self.template), 0
        if "{n}" in self.template:  # Only then must all the pieces be held at once.
            pieces = list(pieces)
            digits = len(str(len(pieces)))
        for number, piece in enumerate(pieces, 1):
            numbered = piece.with_fields({"n": str(number).zfill(digits)})
            name = "".join(numbered[part] if index % 2 else part for index, part in enumerate(parts))
            yield piece.with_fields({"name": name})


class Lookup(Step):
    """Give each piece the fields of the row of a fact table that agrees with it `on` some columns."""

    table: str
    on: OneOrMore[str]
    drop_unlisted: bool = False

    def transform(self, pieces: Iterable[Piece], folder: Path) -> Iterator[Piece]:
        rows: dict[tuple[str, ...], dict[str, str]] = {}
        for row in read_facts(folder / self.table):
            key = Piece("", row).values_of(self.on)
            if rows.setdefault(key, row) is not row:
                raise StepError(f"{self.table} has two rows for {', '.join(key)}.")
        for piece in pieces:
            if (key := piece.values_of(self.on)) in rows:
                yield piece.with_fields(rows[key])
            elif not self.drop_unlisted:
                raise StepError(f"{self.table} has no row for {', '.join(key)}.")


def read_facts(path: Path) -> list[dict[str, str]]:
    """Return the rows of a fact table, which is tab-separated and unquoted, with a header and any `#` comments."""
    lines = split_rows(read_text(path), "\t", path, quote=NO_QUOTE)
    rows = [(row.line, row.cells) for row in lines if not row.cells[0].startswith("#")]
    header = rows[0][1] if rows else ()
    for line, cells in rows:
        if len(cells) != len(header):
            raise TbenchError(
                f"{path}, line {line}: {len(cells)} tab-separated cells, under a header of {len(header)}."
            )
    return [dict(zip(header, cells, strict=True)) for _, cells in rows[1:]]


# How a spec names its steps.


class Use(Step):
    """Apply the steps of a named recipe. They take the place of this step when the spec is read."""

    shorthand = "recipe"
    recipe: str


_STEPS: dict[str, type[Step]] = {
    step.__name__.lower().removesuffix("step"): step
    for step in (
        Select,
        TableStep,
        Csv,
        Split,
        Match,
        Gutenberg,
        Between,
        Delete,
        Replace,
        Transliterate,
        Trim,
        Truncate,
        Excerpt,
        Keep,
        Drop,
        Deduplicate,
        Take,
        Deal,
        Set,
        Extract,
        Name,
        Lookup,
        Use,
    )
}


def _parse_step(given: Any) -> Step:
    """Return the step that is written as `name`, as `name: value` or as `name: {key: value}`."""
    given = {given: {}} if isinstance(given, str) else given
    if not isinstance(given, dict) or len(given) != 1:
        raise ValueError("a step is one name with its settings, such as `- delete: '_'`")
    [(name, settings)] = given.items()
    if name not in _STEPS:
        raise unknown_key("step", name, list(_STEPS))
    step = _STEPS[name]
    if step.shorthand and (step is Replace or not isinstance(settings, dict)):
        settings = {step.shorthand: settings}
    return step.model_validate(settings)


Steps = list[Annotated[Step, PlainValidator(_parse_step)]]
