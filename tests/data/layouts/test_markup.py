import json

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
    declared = '<!ENTITY elm "Elm"><!ENTITY ned "N<hi>e</hi>d &elm;">'
    doctype = f'<!DOCTYPE TEI SYSTEM "tei.dtd" [<!ENTITY other SYSTEM "{other}">{declared}]>'
    exported = export_markup(export, "a.xml", tei("Ash", "<p>a&mdash;b &ned; &other;</p>", doctype))
    assert exported.works[0].text == "a—b Ned Elm\n" and "&other; in a/a.xml" in exported.err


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


@pytest.mark.parametrize(
    "body",
    [
        'one t<lb break="no"/>\n   wo',
        'one t\n <pb break="no"/><fw>12</fw>\n wo',
        "one t<subst>\n <del>oo</del>\n <add>wo</add>\n</subst>",
        "one <del>three </del>two",
        "one <restore><del>two</del></restore>",
        "one <app><rdgGrp><rdg>two</rdg><rdg>too</rdg></rdgGrp><rdg>to</rdg></app>",
        "one <app><rdg>to</rdg><rdgGrp><rdg>too</rdg><lem>two</lem></rdgGrp></app>",
        "one <figure><graphic/><figDesc>A plate</figDesc></figure> two",
        "one <ruby><rb>two</rb><rt>tu</rt></ruby>",
        "one<note><p>The editor doubts this.</p></note> two<gap><desc>torn</desc></gap>",
        "<sp><speaker>ASH</speaker><l>one<stage>Aside</stage>two</l></sp>",
    ],
)
def test_the_apparatus_of_an_edition_is_not_text(export, body):
    assert export_markup(export, "a.xml", tei("Ash", f"<div>{body}</div>")).works[0].text == "one two\n"


def test_the_apparatus_can_be_kept(cli):
    for author in ("a", "b"):
        save(f"set/{author}/1.xml", tei(author, "<sp><speaker>ASH</speaker><l>one</l><note>n</note></sp>"))
    outcome = cli("export set --works --keep-elements speaker")
    assert json.loads(outcome.out.splitlines()[0])["text"] == "ASH\none\n" and "(note)" in outcome.err
    cli("export set --works --keep-elements speakers").refuses("'speaker'")


@pytest.mark.parametrize(
    ("meta", "encoding", "text"),
    [
        ('<meta charset="koi8-r">', "koi8-r", "да"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-2">', "iso-8859-2", "Łódź ś"),
        ('<meta charset="iso-8859-1">', "cp1252", "“café”"),
        ('<meta charset="windows-1251">', "utf-8", "да"),
        ('<meta charset="windows-1251">', "utf-16", "да"),
    ],
)
def test_html_follows_its_charset_unless_it_was_saved_again_as_unicode(export, meta, encoding, text):
    page = f"<html><head>{meta}</head><body><p>{text}</p></body></html>"
    assert export_markup(export, "a.html", page.encode(encoding)).works[0].text == f"{text}\n"


def test_text_after_the_end_of_an_html_body_is_read(export):
    page = "<html><body><p>one<ruby>x<rp>(</rp><rt>y</rt></ruby></p></BODY>two<p>three</p></html><p>four"
    assert export_markup(export, "a.html", page).works[0].text == "onex\ntwo\nthree\nfour\n"


START, END = (f"*** {word} OF THE PROJECT GUTENBERG EBOOK A\nTALE ***" for word in ("START", "END"))


@pytest.mark.parametrize(
    ("name", "book"),
    [
        ("a.txt", f"Terms.\n{START}\n\nOne.\nTwo.\n{END}\nTerms.\n"),
        ("a.txt", f"Terms.\n{START}\nOne.\n{END}\nTerms.\n{START}\nTwo.\n{END}\nTerms.\n"),
        ("a.txt", "Terms.\n*END*THE SMALL PRINT! FOR ETEXTS*END*\nOne.\nTwo.\nEnd of Project Gutenberg's Tale\n"),
        ("a.txt", f"One.\nTwo.\n{END}\nTerms.\n*END THE SMALL PRINT!\n"),
        ("a.html", f"<pre>Terms.\n{START}</pre><p>One.<p>Two.<pre>{END}\nTerms.</pre>"),
    ],
)
def test_of_a_book_from_project_gutenberg_what_lies_between_the_markers_is_read(export, name, book):
    assert export_markup(export, name, book).works[0].text == "One.\nTwo.\n"


def test_a_spec_that_strips_the_licence_itself_still_opens(cli):
    for author in ("a", "b"):
        save(f"set/{author}/1.txt", f"Terms.\n{START}\nProduced by Ash\n\nOne.\n{END}\nTerms.\n")
    save("s.yaml", "name: s\nsources: {t: {path: set, layout: true}}\nworks: [{from: t}]\nsteps: [{gutenberg: {}}]")
    assert [json.loads(line)["text"] for line in cli("export s.yaml --works").out.splitlines()] == ["One.\n"] * 2
