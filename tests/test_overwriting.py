"""tbench replaces only what it wrote itself, nobody has edited, and it can make again."""

import errno
import json
import os
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest

import tbench
from support.writing import save, write, write_folder
from tbench.output import MANIFEST, write_output

SCORES = "problem,ours,theirs,third\n" + "".join(f"p{n},0.9{n},0.8{n},0.7{n}\n" for n in range(3))
REPORT = "report --scores given.csv"
SMALL_REPORT = f"{REPORT} -c ours"
ATTRIBUTE = "attribute --known essays -c letters --closed"


@pytest.fixture(autouse=True)
def _inputs(_apart_from_the_world):
    save("given.csv", SCORES)
    save("letter.txt", write("Ashdown", "letter"))
    save("note.txt", write("Brightwell", "note"))


def snapshot(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def works(cli, problem):
    done = cli("export --works", problem)
    assert done.status == 0, done.err
    return [json.loads(line) for line in done.out.splitlines()]


def test_the_users_own_files_are_named_and_nothing_is_written(cli):
    save("paper/references.bib", "@book{mine}")
    save("paper/methods.tex", "My methods.")
    save("paper/main.tex", "My paper.")
    before = snapshot()
    cli(f"{SMALL_REPORT} --output paper").refuses("references.bib", "methods.tex", "--overwrite")
    with pytest.raises(tbench.TbenchError, match=r"references\.bib"):
        tbench.report("ours", scores="given.csv").save("paper")
    assert snapshot() == before
    tbench.report("ours", scores="given.csv").save("paper", overwrite=True)
    assert Path("paper/methods.tex").read_text() != "My methods."
    assert Path("paper/main.tex").read_text() == "My paper."


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [
        (SMALL_REPORT, f"{REPORT} -c theirs", "scores.tex"),
        (f"{ATTRIBUTE} letter.txt", f"{ATTRIBUTE} note.txt", "attribution.html"),
    ],
)
def test_output_is_replaced_until_it_is_edited(cli, essays, first, second, name):
    assert cli(f"{first} --output out").status == 0
    original = snapshot("out")
    Path("out", MANIFEST).unlink()
    cli(f"{second} --output out").refuses(name, "--overwrite")
    assert cli(f"{first} --output out").status == 0
    assert snapshot("out") == original
    shutil.move("out", "moved")
    assert cli(f"{second} --output moved").status == 0
    path = Path("moved", name)
    assert path.read_bytes() != original[Path("out", name)]
    save(path, path.read_text() + "An edit.")
    edited = snapshot("moved")
    cli(f"{first} --output moved").refuses(name, "--overwrite")
    assert snapshot("moved") == edited
    assert cli(f"{first} --output moved --overwrite").status == 0
    assert path.read_bytes() == original[Path("out", name)]


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize("option", ["", "--overwrite"])
def test_the_scores_file_is_never_replaced(cli, tmp_path, link, option):
    save("scores.csv", SCORES)
    if link:
        link("scores.csv", "other.csv")
    before = snapshot()
    given = "other.csv" if link else "scores.csv"
    cli(f"report --scores {given} -c ours {option} --output", f"../{tmp_path.name}").refuses("own input")
    assert snapshot() == before


def test_an_input_with_the_bytes_of_the_output_stays_the_users(cli):
    save("scores.csv", cli(f"{SMALL_REPORT} --format csv").out)
    before = Path("scores.csv").read_bytes()
    assert cli("report --scores scores.csv --output .").status == 0
    cli(f"{REPORT} -c theirs --output .").refuses("scores.csv")
    assert Path("scores.csv").read_bytes() == before


def test_links_and_folders_are_the_users(cli):
    Path("paper").mkdir()
    Path("paper/references.bib").symlink_to(save("library.bib", "@book{mine}").absolute())
    Path("paper/methods.tex").symlink_to("nowhere")
    cli(f"{SMALL_REPORT} --output paper").refuses("references.bib", "methods.tex")
    Path("paper/report.md").mkdir()
    cli(f"{SMALL_REPORT} --output paper --overwrite").refuses("report.md is not a file")
    Path("paper/report.md").rmdir()
    assert cli(f"{SMALL_REPORT} --output paper --overwrite").status == 0
    assert Path("library.bib").read_text() == "@book{mine}"


def test_questioned_and_known_texts_are_never_replaced(cli, essays):
    save("attribution.html", f"<p>{write('Ashdown', 'page')}</p>")
    shutil.copy("attribution.html", essays / "train/Ashdown")
    cli("new problem essays")
    before = snapshot()
    cli(f"{ATTRIBUTE} attribution.html --output . --overwrite").refuses("own input")
    for known in ("essays", "essays.yaml"):
        command = f"attribute --known {known} -c letters letter.txt --output essays/train/Ashdown --overwrite"
        cli(command).refuses("own input")
    assert snapshot() == before


@pytest.mark.parametrize("command", [REPORT, f"{ATTRIBUTE} letter.txt", "fetch"])
def test_overwrite_is_refused_where_nothing_is_written(cli, command):
    cli(f"{command} --overwrite").refuses("no effect")


@pytest.mark.parametrize(
    ("first", "second"),
    [(SMALL_REPORT, f"{REPORT} -c theirs"), (f"{ATTRIBUTE} letter.txt note.txt", f"{ATTRIBUTE} note.txt")],
)
def test_a_full_disk_leaves_the_earlier_output_whole(cli, essays, monkeypatch, first, second):
    cli(f"{first} --output out")
    before, write_bytes, written = snapshot("out"), Path.write_bytes, []

    def fill_up(path, data):
        written.append(write_bytes(path, data))
        if len(written) == 3:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill_up)
        cli(f"{second} --output out").refuses("No space left", status=1)
    assert snapshot("out") == before
    assert cli(f"{second} --output out").status == 0


def test_only_a_commands_own_unedited_leftovers_are_removed(cli, essays):
    cli(f"{REPORT} --output out")
    cli(f"{ATTRIBUTE} letter.txt note.txt --output out")
    assert Path("out/critical-difference.pdf").exists()
    save("out/critical-difference.svg", "<svg>Edited.</svg>")
    save("out/curve-mine.pdf", "Mine.")
    assert "Kept critical-difference.svg" in cli(f"{SMALL_REPORT} --output out").err
    figures = {"critical-difference.svg", "curve-mine.pdf", "map.svg", "map.pdf"}
    assert figures < (both := {path.name for path in Path("out").glob("*.[ps][dv][fg]")})
    assert {name for name in both - figures if not name.startswith(("scores-", "features-"))} == set()
    cli(f"{ATTRIBUTE} letter.txt --output out")
    assert (
        {path.name for path in Path("out").glob("*.[ps][dv][fg]")}
        == {name for name in both if "-2." not in name}
        < both
    )


def test_a_leftover_that_is_the_input_stays(tmp_path):
    write_output(tmp_path, "report", {"one.csv": b"1", "two.csv": b"2"})
    write_output(tmp_path, "report", {}, inputs=[Path("one.csv")], overwrite=True)
    assert Path("one.csv").exists() and not Path("two.csv").exists()


def test_a_manifest_is_not_trusted_outside_its_folder_or_when_damaged(cli):
    cli(f"{SMALL_REPORT} --output paper")
    manifest = json.loads(Path("paper", MANIFEST).read_text())
    copy = Path(shutil.copy("paper/scores.tex", "copy.tex")).absolute()
    manifest["report"] |= dict.fromkeys(["../copy.tex", str(copy), "..", ""], manifest["report"]["scores.tex"])
    save(Path("paper", MANIFEST), json.dumps(manifest))
    assert cli(f"{SMALL_REPORT} --output paper").status == 0
    assert copy.exists()
    save(Path("paper", MANIFEST), "<<<<<<< HEAD")
    cli(f"{REPORT} -c theirs --output paper").refuses("--overwrite")


@pytest.mark.parametrize("kind", ["text", "zeros", "zip", "tar", "bundle with a note"])
def test_a_bundle_replaces_no_other_file(cli, pinned, kind):
    path = Path("thesis.zip")
    if kind == "bundle with a note":
        cli("fetch -p trees.yaml --bundle", path)
    if kind in ("text", "zeros"):
        save(path, b"My thesis." if kind == "text" else bytes(20_000) + b"My data.")
    elif kind == "tar":
        with tarfile.open(path, "w") as archive:
            archive.add("letter.txt")
    else:
        with zipfile.ZipFile(path, "a") as archive:
            archive.write("letter.txt")
    before = path.read_bytes()
    cli("fetch -p trees.yaml --bundle", path).refuses("thesis.zip", "--overwrite")
    assert path.read_bytes() == before
    assert cli("fetch -p trees.yaml --overwrite --bundle", path).status == 0
    assert "Imported 2 files" in cli("fetch -p trees.yaml --from", path).err


@pytest.mark.parametrize("name", ["texts.zip", "texts.tar.gz"])
def test_a_bundle_may_grow_but_not_shrink_or_replace_its_input(cli, pinned, mirror, name):
    lines = pinned.read_text().splitlines()
    save("more.yaml", "\n".join([*lines[:-1], f"  elm: {mirror.publish('oak.txt', write('oak'))}"]))
    for problems in ("trees.yaml", "trees.yaml", "trees.yaml more.yaml"):
        assert cli(f"fetch -p {problems} --bundle {name}").status == 0
    before = snapshot()
    cli(f"fetch -p trees.yaml --bundle {name}").refuses("--overwrite")
    for origin in (name, "."):
        cli(f"fetch -p trees.yaml --from {origin} --bundle ./{name} --overwrite").refuses("own input")
    cli("fetch -p trees.yaml --bundle trees.yaml --overwrite").refuses("own input")
    assert snapshot() == before


def scores(cli):
    return sorted(cli("report --format json").json["problems"][0]["scores"].values())


@pytest.fixture
def predictions(essays):
    save("good.txt", "Ashdown\n" * 4 + "Brightwell\n" * 4)
    save("bad.txt", "Brightwell\n" * 4 + "Ashdown\n" * 4)


@pytest.mark.parametrize("corpus", ["essays", "moved/essays"])
def test_other_predictions_need_overwrite(cli, predictions, corpus):
    assert [cli("import --as-published gpt good.txt -p essays").status for _ in range(2)] == [0, 0]
    shutil.copytree("essays", "moved/essays")
    before = snapshot("results")
    cli(f"import --as-published gpt bad.txt -p {corpus}").refuses("gpt", "--overwrite")
    assert snapshot("results") == before
    assert cli(f"import --as-published gpt bad.txt -p {corpus} --overwrite").status == 0
    assert cli(f"import --as-published gpt bad.txt -p {corpus}").status == 0
    assert scores(cli) == [0]


def test_an_import_replaces_neither_an_edited_result_nor_its_input(cli, predictions):
    cli("import --as-published gpt good.txt -p essays")
    [path] = Path("results").rglob("*.json")
    shutil.copy("bad.txt", path)
    cli("import --as-published gpt good.txt -p essays").refuses("--overwrite")
    cli("import --as-published gpt -p essays --overwrite", path).refuses("own input")
    assert path.read_text() == Path("bad.txt").read_text()


@pytest.mark.parametrize("order", [1, -1])
def test_an_import_and_a_run_of_one_name_stand_side_by_side(cli, predictions, order):
    for command in ["import --as-published majority good.txt -p essays", "run -c majority -p essays"][::order]:
        assert cli(command).status == 0
    assert scores(cli) == [0.5, 1]


def test_new_replaces_not_even_a_broken_link(cli, essays):
    Path("essays.yaml").symlink_to("elsewhere/essays.yaml")
    cli("new problem essays").refuses("exists already")
    assert Path("essays.yaml").is_symlink()


@pytest.mark.parametrize("place", [".", "paper", "out/paper", "Ashdown", "Ashdown/paper"])
def test_a_corpus_is_read_without_tbenchs_output(cli, monkeypatch, place):
    monkeypatch.chdir(write_folder("corpus", split=False, train=2, test=1))
    before = works(cli, ".")
    save("../broken.py", "class Broken:\n    def fit(self, texts, labels): 1 / 0\n    def predict(self, texts): ...")
    assert cli("run -c majority ../broken.py -p . --results", place).status == 1
    assert cli("report -c majority --results", place, "--output", place).status == 0
    assert cli("attribute --known . -c letters ../letter.txt --output", place).status == 0
    save(Path(place, "methods.tex"), "Edited.")
    assert works(cli, ".") == before


def test_a_reports_folder_may_hold_a_manuscript_and_never_hides_texts(cli):
    corpus = write_folder("corpus", split=False)
    before = works(cli, corpus)
    cli(f"{SMALL_REPORT} --output corpus/paper")
    for name in ("main.tex", "main.aux", "main.pdf"):
        save(corpus / "paper" / name, "My paper.")
    assert works(cli, corpus) == before
    save(corpus / "paper/essay.txt", write("Carmody"))
    assert "paper/essay.txt" in [work["work"] for work in works(cli, corpus)]


def test_a_table_and_a_suite_are_read_without_the_report_beside_them(cli):
    rows = [f"text {number},{'ab'[number % 2]}" for number in range(10)]
    save("data/rows.csv", "\n".join(["text,label", *rows]))
    before = works(cli, "data")
    cli("run -c majority -p data/rows.csv")
    for place in ("data", "data/paper"):
        assert cli("report --output", place).status == 0
    assert works(cli, "data") == before
    assert [row["problem"] for row in cli("run -c majority --suite data --format json").json] == ["rows"]


def test_written_files_have_only_as_much_of_a_path_as_tells_files_apart(cli, predictions, tmp_path):
    private = tmp_path / "private-folder"
    files = [save(private / name, write("Ashdown", name)) for name in ("a/x.txt", "b/x.txt", "b/y.txt")]
    plugin = save(
        private / "mine.py", "from tbench.classifiers.letters import Letters\nclass Mine(Letters):\n    pass\n"
    )
    for name in ("essays", "given.csv", "good.txt"):
        shutil.move(name, private)
    done = cli("attribute --output out -c", plugin, "--known", private / "essays", *files, "letter.txt")
    assert done.status == 0, done.err
    named = [each["file"] for each in json.loads(Path("out/attribution.json").read_text())]
    assert named == ["a/x.txt", "b/x.txt", "y.txt", "letter.txt"]
    assert cli("report -c ours --output out --scores", private / "given.csv").status == 0
    assert cli("import --as-published gpt -p", write_folder("essays"), private / "good.txt").status == 0
    written = snapshot("out") | snapshot("results")
    assert [path for path, data in written.items() if b"private-folder" in data] == []


def test_a_report_inside_the_results_folder_is_not_taken_for_a_result(cli, essays):
    cli("run -c markov -p essays")
    assert cli("report --output results/paper").status == 0
    assert "report.json" not in cli("report").err
