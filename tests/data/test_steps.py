from pathlib import Path

import pytest
import yaml

from support.writing import save
from tbench.data.specs.schema import Part
from tbench.data.specs.steps import Piece, StepError

BOOK = """The header, with its licence.
*** START OF THIS PROJECT GUTENBERG EBOOK A LONG
TITLE ***

Produced by a volunteer
and a scanner

The story begins.

This etext keeps the old spelling.

A textile mill, a bookshop.

End of the Project Gutenberg EBook of A Long Title
More licence.
"""
XML = "<r><p id='a'><l>one <n>1</n></l><l>two</l></p><p id='b'><l>three</l></p></r>"
TEI = "<TEI xmlns='http://www.tei-c.org/ns/1.0'><h>x</h><l>o<n>1</n>ne</l><l>two<m>2</m></l></TEI>"


def apply(steps, *texts):
    pieces = [Piece(text, {"name": f"t{number}", "file": "t.csv"}) for number, text in enumerate(texts)]
    for step in Part.model_validate({"from": "x", "steps": yaml.load(f"[{steps}]", yaml.BaseLoader)}).steps:
        pieces = list(step.transform(pieces, Path()))
    return pieces


@pytest.mark.parametrize(
    ("steps", "texts", "expected"),
    [
        ("select: {works: //p, lines: l, drop: //n}", [XML], ["one\ntwo", "three"]),
        ("select: {headings: //h1, lines: //p, html: true}", ["<p>x<h1>A</h1><p>a<h1>B</h1><p>b"], ["a", "b"]),
        ("csv: [label, text]", ['x,"a, b"\ny,c'], ["a, b", "c"]),
        ("split: '#'", ["front#a#b"], ["a", "b"]),
        ("split: {at: '#', keep_first: true}", ["front#a"], ["front", "a"]),
        ("match: '<(?P<text>.)>'", ["<a> and <b>"], ["a", "b"]),
        ("between: {after: a, before: d}", ["dabcd"], ["bc"]),
        ("between: {from: b}", ["abc"], ["bc"]),
        ("delete: [a, c]", ["abc"], ["b"]),
        (r"replace: {'(a)b': '\1\1'}", ["abc"], ["aac"]),
        ("transliterate: {from: αβ, to: ab}", ["Ἀβά"], ["Aba"]),
        ("truncate: 4", ["a\nb\nc\n"], ["a\nb\n"]),
        ("select: {lines: //t:l, drop: [//t:n, //t:m]}", [TEI], ["one\ntwo"]),
        ("table: text=b", ['a,b\nx," y, z"'], [" y, z"]),
        ("trim", [" a \t\u00a0b \n\u3000\n\nc\u2028d\n"], ["a b\nc d"]),
        ("excerpt: 4", ["abcd", "aa\nbb\ncéé\nd", "abcdefgh", "aaa\nbbbb\ncc"], ["abcd", "cé", "cdef", "bbbb"]),
        ("extract: {pattern: '(?P<f>.)$'}, take: {first: 1, per: f}", ["a1", "b1", "c2"], ["a1", "c2"]),
        ("extract: {pattern: '(?P<f>.)$'}, deduplicate: {characters: 1, per: f}", ["a1", "aa1", "a2"], ["a1", "a2"]),
        (
            "extract: {pattern: '(?P<f>.)(?P<g>.)$'}, take: {first: 1, per: [f, g]}",
            ["ax1", "bx1", "cx2", "dy1"],
            ["ax1", "cx2", "dy1"],
        ),
        (
            "extract: {pattern: '(?P<f>.)(?P<g>.)$'}, deduplicate: {characters: 1, per: [f, g]}",
            ["ax1", "aax1", "ax2", "ay1"],
            ["ax1", "ax2", "ay1"],
        ),
        ("keep: {field: name, span: [t1, t2]}", "abcd", ["b", "c"]),
        ("keep: {in: [a, d]}", "abcd", ["a", "d"]),
        ("drop: {matches: '[bc]'}", "abcd", ["a", "d"]),
        ("drop: {shorter_than: 2}", ["a", "é"], ["é"]),
        ("deduplicate: 2", ["abc", "ABd", "acd"], ["abc", "acd"]),
        ("take: {first: 4, every: 2}", "abcde", ["a", "c"]),
        ("gutenberg", [BOOK], ["The story begins.\n\nA textile mill, a bookshop.\n\n"]),
    ],
)
def test_a_step_changes_texts(steps, texts, expected):
    assert [piece.text for piece in apply(steps, *texts)] == expected


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("deal: [{f: x}, {f: y}]", ["x", "y", "x"]),
        ("set: {fields: {f: x}, where: {in: b2}}", [None, "x", None]),
        (r"extract: {pattern: '(?P<f>[12])'}", ["1", "2"]),
        ("name: 'n{n}-{name}', extract: {field: name, pattern: '(?P<f>.+)'}", ["n1-t0", "n2-t1", "n3-t2"]),
        ("lookup: {table: facts.tsv, on: name, drop_unlisted: true}", ["early", "late"]),
    ],
)
def test_a_step_sets_fields(steps, expected):
    save("facts.tsv", "# A comment\nname\tf\nt0\tearly\nt2\tlate\n")
    assert [piece.fields.get("f") for piece in apply(steps, "a1", "b2", "c3")] == expected


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ("split: '#'", "finds nothing"),
        ("gutenberg", "no Project Gutenberg header"),
        ("select: {works: //p}", "faulty"),
        ("keep: {field: nmae, in: x}", "Did you mean 'name'"),
        ("keep: {in: absent}", "no text has"),
    ],
)
def test_a_step_that_does_not_fit_its_text_says_so(steps, cause):
    with pytest.raises(StepError, match=cause):
        apply(steps, "plain")
