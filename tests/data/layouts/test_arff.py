import pytest

from support.layouts import expected, rows_of, short_id
from support.writing import save

HEAD = "@relation notes\n@attribute Document string\n@attribute class-att {north,south}\n@data\n"


@pytest.mark.parametrize("name", ["a.arff", "a.txt"])
def test_values_as_weka_and_people_write_them(export, name):
    text = r"""% A comment, with 'a quote
    @RELATION 'my notes'

    @ATTRIBUTE 'when it\'s from'	DATE "yyyy-MM-dd HH:mm"
    @Attribute size real
    @attribute "the body" STRING  % Another.
    @attribute @@class@@ {'far north', "so, so", 01}
    @DATA
    '2001-04-03 12:12',1.5,'It\'s 5\%, {so}\r\nand\t\\n \u00e9\ud83d\ude00 C:\dir','far north'
    % 'A row',01
    ? , ? , "Say \"so\" % still text" , "so, so" % A note.
    ?	2	bare	01,{3}
    ?,3,?,01
    {2 'Sparse, first class'}
    {1 4, 2 '?', 3 01}, {2}
    """
    read_back = export(save(name, text), "--exact-labels")
    assert [(work.text, work.label) for work in read_back.works] == [
        ("It's 5%, {so}\nand\t\\n é😀 C:\\dir", "far north"),
        ('Say "so" % still text', "so, so"),
        ("bare", "01"),
        ("Sparse, first class", "far north"),
        ("?", "01"),
    ]
    assert "1 row with no text (line 13)" in read_back.notices


def test_a_file_a_split_with_the_test_labels_withheld(export):
    for split in ("train", "dev", "test"):
        rows = "".join(f"'{text}',{'?' if split == 'test' else label}\n" for text, label in rows_of(split))
        save(f"set/{split}.arff", HEAD.replace("north,south", "ham,spam") + rows)
    assert [row[:2] for row in export().rows] == [row[:2] for row in expected("train", "dev")]


def test_two_strings_need_a_choice(export):
    path = save("a.arff", HEAD.replace("@attribute", "@attribute Title string\n@attribute", 1) + "a,b,north\nc,d,south")
    export(path).refuses("--columns")
    assert export(path, "--columns text=Title+Document").rows == [("a b", "north", None), ("c d", "south", None)]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (HEAD.replace("string", "numeric") + "1,north", "", "holds no text"),
        (HEAD + "'open,north\n", "", "line 5: a quotation mark is not closed"),
        (HEAD + "two words,north\n", "", "line 5: 3 values for 2 attributes"),
        (HEAD + "{0 a, 2 north}\n", "", "line 5: a sparse row"),
        (HEAD + "a,north\nb,?\n", "", "line 6: this row has no label"),
        (HEAD.replace("string", "relational"), "", "line 2: 'Document' is relational"),
        (HEAD.replace("@data", ""), "", "no line @data"),
        (HEAD, "", "no rows"),
        ("text,label\nx,a", "", "line 1: not ARFF"),
        (HEAD + "a,north", "--no-header", "--no-header has no effect"),
        (HEAD + "a,north", "--quote none", "--quote has no effect"),
    ],
    ids=short_id,
)
def test_a_faulty_file_is_refused_with_the_cause(export, text, options, cause):
    export(save("a.arff", text), options).refuses("a.arff", cause)
