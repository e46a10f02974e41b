"""A table of paths, under --columns file=A."""

from pathlib import Path

import pytest

from support.layouts import delimited
from support.writing import AUTHORS, save, write

NAMES = [(f"texts/{author}/{number}.txt", author) for author in AUTHORS for number in range(4)]


@pytest.fixture
def listed():
    for number, (name, author) in enumerate(NAMES):
        save(f"set/{name}", write(author, words=400, work=number))
    return save("set/list.csv", delimited(row[::-1] for row in NAMES))


def test_paths_are_not_classified_and_the_offer_reads_the_files(export, listed):
    offer = "--no-header --columns file=2,label=1"
    export(listed).refuses(offer)
    assert [(work.work, work.label) for work in export(listed, offer).works] == NAMES
    assert export(listed, offer).rows == export("set/texts").rows == export("set", offer).rows
    assert "Left out" not in export("set", offer).notices
    assert export(listed, "--columns text=2,label=1").rows == [(*row, None) for row in NAMES]


def test_the_files_are_cut_as_a_folders_are(cli, listed):
    [folder] = cli("run -c markov -p set/texts --format json").json
    [table] = cli(f"run -c markov -p {listed} --columns file=2,label=1 --format json").json
    assert table["cases"] == folder["cases"] > len(NAMES)


@pytest.mark.parametrize("heading", ["file", "text", "filename"])
def test_a_corpus_metadata_is_offered_whatever_its_headings(export, listed, heading):
    rows = [(f"A rather long title, number {n}", name, author) for n, (name, author) in enumerate(NAMES)]
    path = save("set/metadata.csv", delimited([("title", heading, "author"), *rows]))
    export(path).refuses(f"--columns file={heading},label=author")
    assert len(export(path, f"--columns file={heading},label=author").works) == len(NAMES)


def test_names_with_no_suffix_are_known_by_their_files(export):
    for name in "1234":
        save(f"set/{name}", "A text.")
    export(save("set/list.csv", "text,label\n1,a\n2,a\n3,b\n4,b")).refuses("file=text")


def test_a_table_that_has_its_texts_is_not_asked_about_its_paths(export):
    rows = [(name, f"The text of {name} here", author) for name, author in NAMES]
    assert len(export(save("a.csv", delimited([("file", "text", "label"), *rows]))).works) == len(NAMES)
    export(save("a.csv", delimited([("file", "review", "label"), *rows]))).refuses("can't tell which column")


def test_any_spelling_of_a_path_and_any_kind_of_file(export, tmp_path):
    save("corpus/a/one.html", "<html><body><p>Plain <b>words</b></p></body></html>")
    save("corpus/b/two.txt", "Café".encode("utf-16"))
    for name in ("empty.txt", "scan.pdf", "disputed.txt"):
        save(f"corpus/{name}", "" if name == "empty.txt" else "Words.")
    rows = [("..\\corpus\\a\\one.html", "a"), (tmp_path / "corpus/b/two.txt", "b"), ("../corpus/b/two.txt", "b")]
    rows += [("../corpus/empty.txt", "a"), ("../corpus/scan.pdf", "a"), ("../corpus/disputed.txt", "")]
    read_back = export(save("lists/all.csv", delimited([("path", "label"), *rows])), "--columns file=path")
    assert [(w.work, w.text.strip()) for w in read_back.works] == [("a/one.html", "Plain words"), ("b/two.txt", "Café")]
    for phrase in ("listed twice (b/two.txt)", "(empty.txt)", "(scan.pdf)", "no label (disputed.txt)"):
        assert phrase in read_back.notices


def test_a_list_for_each_split(export):
    for split in ("train", "test"):
        save(f"set/{split}/list.csv", "file,label\n1.txt,a\n2.txt,b")
        save(f"set/{split}.csv", f"file,label\n{split}/1.txt,a\n{split}/2.txt,b")
        for number in "12":
            save(f"set/{split}/{number}.txt", f"Text {number} of {split}.")
    names = ["train/1.txt", "train/2.txt", "test/1.txt", "test/2.txt"]
    assert [(w.work, w.split) for w in export("set", "--columns file=file").works] == [(n, n[:-6]) for n in names]


def test_files_that_may_be_parts_of_books_raise_the_question(cli, export, listed):
    rows = [(name, author, f"{author} {number % 2}") for number, (name, author) in enumerate(NAMES)]
    path = save("set/parts.csv", delimited([("path", "label", "book"), *rows]))
    cli(f"run -c majority -p {path} --columns file=path").refuses("--columns file=path,work=book")
    assert len({work.work for work in export(path, "--columns file=path,work=book").works}) == len(NAMES) / 2


@pytest.mark.parametrize(
    ("row", "options", "cause"),
    [
        ("Alder,texts/gone.txt", "", "line 13: there is no file 'texts/gone.txt'"),
        ("Alder,texts", "", "line 13: there is no file 'texts'"),
        ("Alder," + "x" * 5000, "", "line 13: there is no file"),
        (f"Other,{NAMES[0][0]}", "", "twice, with another label"),
        ("", ",text=2", "not both"),
    ],
    ids=["absent", "folder", "long", "two labels", "text too"],
)
def test_a_faulty_list_is_refused(export, listed, row, options, cause):
    save(listed, delimited(each[::-1] for each in NAMES[:12]) + row)
    export(listed, f"--columns file=2,label=1{options}").refuses(cause)


def test_a_changed_file_is_run_again(cli, listed):
    command = f"run -c majority -p {listed} --columns file=2,label=1 --format json"
    [before] = cli(command).json
    save(f"set/{NAMES[0][0]}", write(NAMES[0][1], words=2000))
    assert cli(command).json[0]["cases"] > before["cases"]


@pytest.mark.parametrize("as_spec", [False, True])
def test_a_listed_file_is_an_input_that_is_never_replaced(cli, listed, as_spec):
    page = Path(save("out/attribution.json", write(AUTHORS[0], words=400, work=99)))
    save(listed, delimited([*(row[::-1] for row in NAMES), (AUTHORS[0], "../out/attribution.json")]))
    known = f"{listed} --columns file=2,label=1"
    if as_spec:
        spec = f"{{format: 2, name: mine, sources: {{all: {{path: {listed}, layout: true}}}}, works: [{{from: all}}], "
        known = save("mine.yaml", spec + "columns: 'file=2,label=1'}")
    before, questioned = page.read_text(), save("letter.txt", write(AUTHORS[1], words=400, work=98))
    cli(f"attribute {questioned} -c markov --closed --output out --overwrite --known {known}").refuses("own input")
    assert page.read_text() == before
