import pytest

from support.writing import save


def tei(author, body="<p>Words.</p>", declaration='<?xml version="1.0" encoding="UTF-8"?>'):
    return (
        f'{declaration}\n<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>Title</title>'
        f"<author>{author}</author></titleStmt></fileDesc></teiHeader><text><front><p>By {author}</p></front>"
        f"<body>{body}</body><back><p>Advertisements</p></back></text></TEI>"
    )


def export_markup(export, name, markup):
    """Export a folder in which this file is the first work."""
    save(f"set/a/{name}", markup)
    save("set/b/other.txt", "Other words.")
    return export()


@pytest.mark.parametrize(
    ("name", "markup"),
    [
        ("a.xml", tei("Ash", "<l>O<hi>ne</hi> &amp; <!-- a remark -->two</l><l>th<lb break='no'/>ree</l>")),
        ("a.txt", tei("Ash", "<p>One &amp; <choice><sic>two</sic>\n<corr>2</corr></choice><lb/>three</p>")),
        ("a.tei", tei("Ash", "<p>One &amp; two</p><p>three</p>").encode("utf-16")),
        ("a.xml", "<doc><author>Ash</author><content>One &amp; two\nthree</content></doc>"),
        ("a.xml", "<doc><author>Ash</author><post>One &amp; two</post><post>three</post></doc>"),
        ("a.html", "<title>Ash</title><style>p {}</style><p>One &amp; <b>two</b><br>three<script>x</script>"),
    ],
    ids=["verse", "choice", "UTF-16", "content", "no body", "HTML"],
)
def test_only_the_bodys_words_are_read(export, name, markup):
    assert export_markup(export, name, markup).works[0].text == "One & two\nthree\n"


def test_the_declared_encoding_is_used(export):
    markup = tei("Ash", "<p>Łódź</p>", '<?xml version="1.0" encoding="ISO-8859-2"?>')
    assert export_markup(export, "a.xml", markup.encode("iso-8859-2")).works[0].text == "Łódź\n"


def test_entities_are_spelt_out_and_no_other_file_is_loaded(export):
    other = save("other.txt", "outside").resolve().as_uri()
    doctype = f'<!DOCTYPE TEI SYSTEM "tei.dtd" [<!ENTITY other SYSTEM "{other}">]>'
    assert (
        export_markup(export, "a.xml", tei("Ash", "<p>a&mdash;b &other;</p>", doctype)).works[0].text == "a—b &other;\n"
    )


def test_faulty_markup_is_refused_with_its_line(export):
    export_markup(export, "a.xml", tei("Ash", "<p>open")).refuses_with(r"a\.xml: the markup is faulty.*line 2")


@pytest.mark.parametrize("name", ["ENG{0}_{1}.xml", "ENG{0}.xml", "{1}-play-{0}.xml"])
def test_the_header_gives_the_class_where_the_name_does_not(export, name):
    authors = [
        "Ash, Ann (1801-1870)",
        "Ash, Ann",
        "<persName><forename>Eli</forename><surname>Elm</surname></persName><idno>Q1</idno>",
    ]
    for number, author in enumerate(authors):
        save(f"set/level1/{name.format(number, 'aab'[number])}", tei(author))
    assert export().labels == ["Ash, Ann", "Ash, Ann", "Eli Elm"]


def test_names_that_give_classes_come_before_the_header(export):
    for name in ("early_1", "early_2", "late_1"):
        save(f"set/{name}.xml", tei("Ash"))
    assert export().labels == ["early", "early", "late"]


def test_one_reading_is_taken_and_no_running_head(export):
    body = "<p>A <app><lem>grey</lem><rdg>gray</rdg></app> day<fw>ASHDOWN</fw></p>"
    assert export_markup(export, "a.xml", f"<TEI><body>{body}</body></TEI>").works[0].text == "A grey day\n"


def test_html_is_never_cut_short_in_silence(export):
    export_markup(export, "a.html", "<font>word " * 3000).refuses_with("nested too deeply")
