import json
from pathlib import Path

import pytest

from support.layouts import save_all
from support.writing import AUTHORS, save, write, write_folder


def cases(outcome):
    assert outcome.status == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_every_file_is_used_or_named_and_system_files_are_passed_over(cli, essays):
    folder = essays / "train" / "Ashdown"
    for name in (".DS_Store", "Thumbs.db", "desktop.ini"):
        save(folder / name, b"\0\1\2")
    save(folder / "empty.txt", "")
    save(folder / "scan.pdf", b"%PDF-1.4\n\xe2\xe3")
    save(folder / "tiny.txt", "Forty bytes are not much of a text, sir.")
    save(folder / "NOTES.TXT", write("notes"))
    save(essays / "README", "About these essays.")
    outcome = cli("export essays --with-labels")
    assert {"tiny.txt", "NOTES.TXT"} <= {Path(case["work"]).name for case in cases(outcome)}
    assert outcome.err.splitlines()[0] == (
        "Read essays as a folder a split (train, test), a folder a class (--layout split-folders): "
        "2 classes (Ashdown, Brightwell); "
        "8 training and 4 test works. Left out 1 file beside the data (README); "
        "1 file with no text (train/Ashdown/empty.txt); 1 file not in plain text (train/Ashdown/scan.pdf)."
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_give_the_same_cases(cli, essays, encoding):
    path, text = essays / "train/Ashdown/0.txt", f"“Café” — it’s naïve.\n{write('a')}"
    save(path, text)
    clean = cases(cli("export essays --with-labels"))
    save(path, text.replace("\n", "\r\n").encode(encoding))
    assert cases(cli("export essays --with-labels")) == clean


@pytest.mark.parametrize("through_spec", [False, True])
def test_stylos_layout(export, cli, through_spec):
    for author in AUTHORS:
        save(f"novels/primary_set/{author}_First_Book.txt", write(author, 1))
        save(f"novels/secondary_set/{author}_Second.txt", write(author, 2))
    cli("new problem novels")
    read_back = export("novels.yaml" if through_spec else "novels")
    assert read_back.labels_and_splits == [(a, s) for s in ("train", "test") for a in AUTHORS]


@pytest.mark.parametrize(
    "splits",
    [
        ("C50train", "C50test"),
        ("20news-bydate-train", "20news-bydate-test"),
        ("Training Set", "Test Data"),
        ("paperstrain", "paperstest"),
        ("TRAINSET", "testing"),
        ("reference_set", "test_set"),
        ("download/corpus/train", "download/corpus/test"),
    ],
    ids=lambda splits: splits[0],
)
@pytest.mark.parametrize("file", ["{}/1001", "{}_Title.txt"])
def test_split_folders_in_any_spelling(export, splits, file):
    save_all("README.txt", "imdb.vocab", *(f"{split}/{file.format(label)}" for split in splits for label in "ab"))
    assert export().labels_and_splits == [("a", "train"), ("b", "train"), ("a", "test"), ("b", "test")]


@pytest.mark.parametrize("splits", [("train", "test"), ("Training Set", "Test Set"), ("{}_train", "{}_test")])
def test_each_class_may_hold_the_split(export, splits):
    save_all("a/notes.txt", f"c/{splits[0].format('c')}/1.txt")
    save_all(*(f"{label}/{split.format(label)}/1.txt" for split in splits for label in "ab"))
    assert export().labels_and_splits == [("a", "train"), ("b", "train"), ("c", "train"), ("a", "test"), ("b", "test")]
    assert export().notices.strip().endswith("Left out 1 file beside the data (a/notes.txt).")
    save_all("d/1.txt")
    export().refuses_with("set/d: has no folder for a split")


@pytest.mark.parametrize(
    ("path", "layout"),
    [
        ("{label}_{split}/1.txt", "class-folders"),
        ("{label}/{split}.txt", "class-folders"),
        ("{label}_{split}1.txt", "author-files"),
    ],
)
def test_a_split_in_the_names_is_asked_about(export, path, layout):
    pairs = [(label, split) for label in "ab" for split in ("test", "train")]
    save_all(*(path.format(label=label, split=split) for label, split in pairs))
    export().refuses_with(f"--layout splits-in-names.*--layout {layout}")
    assert export(options="--layout splits-in-names").labels_and_splits == pairs
    for answer in (f"--layout {layout}", "--columns split=none"):
        assert [split for _, split in export(options=answer).labels_and_splits] == [None] * 4


def test_classes_that_may_lie_a_level_lower_are_asked_about(export):
    save_all(*(f"part{number}/{label}/1.txt" for number in "12" for label in "ab"))
    export().refuses_with("subfolders a, b.*--layout class-folders.*--layout class-subfolders")
    assert export(options="--layout class-subfolders").labels == ["a", "b", "a", "b"]
    assert export(options="--layout class-folders").labels == ["part1", "part1", "part2", "part2"]


@pytest.mark.parametrize(
    "labels",
    [
        ["development", "legal", "sales", "training"],
        ["car", "plane", "train"],
        ["testing", "training"],
        ["development", "testing", "training", "validation"],
    ],
    ids=" ".join,
)
def test_classes_that_are_named_like_splits_are_asked_about(export, labels):
    save_all(*(f"download/{label}/1.txt" for label in labels))
    export().refuses_with("--layout class-folders")
    read_back = export(options="--layout class-folders")
    assert read_back.labels_and_splits == [(label, None) for label in labels]
    assert "(--layout class-folders)" in read_back.notices


def test_classes_are_not_dropped_for_two_that_pass_for_splits(export):
    save_all(*(f"{label}/{kind}_1.txt" for label in ("training", "development", "sales") for kind in ("memo", "note")))
    export().refuses_with("also in sales.*--layout class-folders.*--layout split-folders")
    assert set(export(options="--layout class-folders").labels) == {"training", "development", "sales"}
    assert set(export(options="--layout split-folders").labels) == {"memo", "note"}


def test_a_layout_that_does_not_fit_is_refused(export):
    save_all("a/1.txt", "b/1.txt")
    export(options="--layout split-folders").refuses_with("set: doesn't fit --layout split-folders. It holds a/, b/")
    export(options="--layout folders").refuses_with("one of .*class-folders")
    export(save("a.csv", "text,label\nx,a"), "--layout pan").refuses_with("is for a folder")


@pytest.mark.parametrize("split", ["", "train"])
def test_a_hidden_folder_of_texts_is_named_or_used(export, split):
    save_all(*(f"{split}/{name}/1.txt" for name in (".NET", "Java", "Rust", ".git", ".ipynb_checkpoints")))
    save_all(f"{split}/.editor/settings.json", *(["test/Java/2.txt"] if split else []))
    layout = "--layout split-folders" if split else "--layout class-folders"
    assert set(export().labels) == {"Java", "Rust"}
    assert f"1 folder with a hidden name, which {layout} would take" in export().notices and ".NET" in export().notices
    assert set(export(options=layout).labels) == {".NET", "Java", "Rust"}


def test_a_hidden_folder_may_be_one_of_two_classes(export):
    save_all(".NET/1.txt", "Java/1.txt")
    export().refuses_with(r"\.NET, Java are classes, add --layout class-folders")
    assert export(options="--layout class-folders").labels == [".NET", "Java"]


def test_splits_are_not_taken_for_authors(export):
    save_all("train_pos.txt", "train_neg.txt", "test_pos.txt", "test_neg.txt")
    export().refuses_with(r"give splits \(test, train\), but no classes")


def test_a_dev_folder_and_tables_that_only_list_the_files(export):
    save_all("train.csv", "test.csv")
    save_all(*(f"{split}/{label}/1.txt" for split in ("test", "train", "val") for label in "ab"))
    assert export().labels_and_splits == [(label, split) for split in ("train", "dev", "test") for label in "ab"]


@pytest.mark.parametrize("labels", [("protest", "strain"), ("test_cricket", "train_travel"), ("dev", "ops")])
def test_a_class_whose_name_holds_a_splits_is_a_class(export, labels):
    save_all(*(f"{label}/doc_{number}.txt" for label in labels for number in "12"))
    assert export().labels_and_splits == [(label, None) for label in labels for _ in "12"]


@pytest.mark.parametrize(
    "names",
    [
        ("Ash_The Train.txt", "Ash_X.txt", "Ash_Y.txt", "Elm_A Test.txt"),
        ("Ash_train.txt", "Ash_ship.txt", "Ash_dev.txt", "Elm_train.txt", "README_first.txt", "old/1.txt"),
        ("Ash-one.txt", "Ash-two-more.txt", "Ash-three.txt", "Elm-one.txt"),
        (
            "corpus/Ash_1.txt",
            "corpus/Ash_2.txt",
            "corpus/Ash_3.txt",
            "corpus/Elm_1.txt",
            "stylo_config.txt",
            "wordlist.txt",
        ),
        ("Ash/1.txt", "Ash/2.txt", "Ash/old/3.txt", "Ash/LICENSE.txt", "Elm/1.txt", "results/set/markov.json"),
    ],
    ids=["titles", "split words", "hyphens", "stylo", "paperwork"],
)
def test_a_file_is_a_work_and_what_lies_beside_is_not(export, names):
    save_all(*names)
    assert export().labels_and_splits == [("Ash", None)] * 3 + [("Elm", None)]


@pytest.mark.parametrize("beside", ["metadata.csv", "dataset_infos.json", "level0/README.md"])
def test_a_folder_of_texts_comes_before_what_describes_it(export, beside):
    save_all("corpus/Ash_1.txt", "corpus/Elm_1.txt", beside)
    assert export().labels_and_splits == [("Ash", None), ("Elm", None)]


def test_a_repositorys_folders_do_not_pass_for_classes_in_silence(export):
    save_all("css/style.css")
    save("set/tei/a.xml", "<TEI><body>Words.</body></TEI>")
    export().refuses_with(r"different kinds of file \(css has .css, tei has .xml\).*--layout class-folders")
    assert export(options="--layout class-folders").labels == ["css", "tei"]


def test_one_notice_names_the_files_in_windows_1252(export, essays):
    for name in ("train/Ashdown/0.txt", "test/Brightwell/4.txt"):
        save(essays / name, "“Café” — it’s naïve, said the élève to the maître d’hôtel.".encode("cp1252"))
    [notice] = [line for line in export(essays).notices.splitlines() if "cp1252" in line]
    assert all(part in notice for part in ("2 files", "Ashdown/0.txt", "Brightwell/4.txt", "--encoding"))


@pytest.mark.parametrize("options", ["--columns text=1", "--no-header"])
def test_a_tables_options_are_refused(export, essays, options):
    export(essays, options).refuses_with("has no effect on a folder")


def test_half_a_split_is_refused(cli):
    write_folder("half", test=0)
    cli("run -c markov -p half").refuses("not the other side")


def test_nesting_past_the_limit_is_refused(cli, essays):
    save(essays.joinpath("train", "Ashdown", *"d" * 21, "a.txt"), "text")
    cli("run -c markov -p essays").refuses("limit of 20")


def test_own_texts_run_as_a_variant_with_the_problems_settings(cli, essays):
    [row] = cli("run -c markov -p feds --texts essays --format json").json
    assert (row["problem"], row["variant"], row["fidelity"]) == ("FEDS", "own texts", None)
    assert json.loads(next(Path("results").rglob("*.json")).read_bytes())["pretext"]["join"]
    cli("run -c markov -p NEWS --texts essays").refuses("has 2 classes, but NEWS has 4")


def test_a_folder_does_not_pass_for_its_namesake(cli):
    write_folder("feds")
    assert cli("run -c markov -p ./feds --format json").json[0]["variant"] == "own texts"
