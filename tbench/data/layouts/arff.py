"""Parse Weka's ARFF format into a table.

SciPy's reader takes no string attributes. liac-arff, last released in 2020, takes no dates, tabs between values,
weights or comments after a row, all of which Weka does.
"""

import re
from collections.abc import Iterator

from msgspec import Struct

from tbench.data.layouts.cells import CellTable, Row, check_line_count, numbered_lines, value_cell
from tbench.errors import TbenchError, counted

# As in Weka, commas and white space both separate values, and a quotation mark that is left over is a fault.
_TOKEN = re.compile(r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+"|%.*|[{}'"]|[^\s,{}'"%]+""")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[0-3][0-7]{2}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", **{mark: mark for mark in "\\'\"%"}}
_NUMERIC_TYPES = ("numeric", "real", "integer")
_START = re.compile(r"(?:\s*+%.*)*+\s*+@relation\s", re.IGNORECASE)


class _Attribute(Struct, frozen=True):
    """A column. `type` is `{` if it is nominal, and `default` is its value in a sparse row that leaves it out."""

    name: str
    type: str
    default: str = ""


def is_arff(text: str) -> bool:
    """Return whether the text begins as an ARFF file does."""
    return bool(_START.match(text))


def arff_table(text: str, origin: object) -> CellTable:
    """Parse an ARFF file, with dense or sparse rows. Raise an error if it has no string attribute to hold the texts."""
    check_line_count(text, origin)
    lines = _tokens_by_line(text, origin)
    attributes = _read_attributes(lines, origin)
    strings = [each.name for each in attributes if each.type == "string"]
    nominals = [each.name for each in attributes if each.type == "{"]
    if not strings:
        raise TbenchError(
            f"{origin}: holds no text, since none of its {counted(len(attributes), 'attribute')} has the type string. "
            "tbench needs the texts themselves, as they are before a filter such as StringToWordVector."
        )
    rows = [Row(number, _cells(tokens, attributes, f"{origin}, line {number}")) for number, tokens in lines]
    roles = {"text": strings[0]} if len(strings) == 1 else {}
    if len(nominals) == 1 and (attributes[-1].name == nominals[0] or len(attributes) == 2):  # Weka's class is last.
        roles["label"] = nominals[0]
    return CellTable(str(origin), "ARFF", tuple(each.name for each in attributes), rows, roles=roles)


def _tokens_by_line(text: str, origin: object) -> Iterator[tuple[int, list[str]]]:
    """Yield the number and the tokens of each line that has any, apart from a comment."""
    for number, line in numbered_lines(text):
        tokens = _TOKEN.findall(line)
        if tokens and tokens[-1].startswith("%"):
            tokens.pop()
        if "'" in tokens or '"' in tokens:
            raise TbenchError(
                f"{origin}, line {number}: a quotation mark is not closed. "
                r"In ARFF, write \' for such a mark within a text, and \n for a line break."
            )
        if tokens:
            yield number, tokens


def _read_attributes(lines: Iterator[tuple[int, list[str]]], origin: object) -> list[_Attribute]:
    """Read the lines up to and including `@data`."""
    attributes: list[_Attribute] = []
    for number, (keyword, *rest) in lines:
        if keyword.lower() == "@data":
            return attributes
        if keyword.lower() == "@attribute" and len(rest) > 1:
            name, kind = _value(rest[0]), rest[1].lower()
            if kind == "relational":
                raise TbenchError(f"{origin}, line {number}: '{name}' is relational, which tbench can't read.")
            default = _value(rest[2]) if kind == "{" and len(rest) > 2 else "0" if kind in _NUMERIC_TYPES else ""
            attributes.append(_Attribute(name, kind, default))
        elif keyword.lower() != "@relation":
            raise TbenchError(f"{origin}, line {number}: not ARFF, which has @relation, @attribute or @data here.")
    raise TbenchError(f"{origin}: not a whole ARFF file, since it has no line @data.")


def _cells(tokens: list[str], attributes: list[_Attribute], where: str) -> tuple[str, ...]:
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":  # The row's weight has no use here.
        tokens = tokens[:-3]
    if tokens[0] != "{":
        if len(tokens) != len(attributes):
            raise TbenchError(
                f"{where}: {counted(len(tokens), 'value')} for {counted(len(attributes), 'attribute')}. "
                "Put a text that has spaces or commas in quotation marks, and write ? for a missing value."
            )
        return tuple(map(_value, tokens))
    cells = [each.default for each in attributes]
    indices, values = tokens[1:-1:2], tokens[2:-1:2]
    are_indices = all(index.isdecimal() and len(index) < 9 and int(index) < len(cells) for index in indices)
    if tokens[-1] != "}" or len(indices) != len(values) or not are_indices:
        raise TbenchError(f"{where}: a sparse row must pair attributes' numbers with values, as in {{0 'text', 1 b}}.")
    for index, value in zip(indices, values, strict=True):
        cells[int(index)] = _value(value)
    return tuple(cells)


def _value(token: str) -> str:
    """Return a token's text. A bare question mark is a missing value."""
    if token[0] not in "'\"":
        return "" if token == "?" else token
    if "\\" not in token:
        return token[1:-1].strip()
    text = _ESCAPE.sub(_unescaped, token[1:-1]).replace("\r\n", "\n").replace("\r", "\n")
    # Java writes a character beyond 16 bits as two escapes.
    return value_cell(text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass"))


def _unescaped(match: re.Match[str]) -> str:
    code = match[1]
    if len(code) == 1:
        return _ESCAPED.get(code, match[0])
    return chr(int(code[1:], 16) if code[0] == "u" else int(code, 8))
