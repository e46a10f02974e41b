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
    outcome = cli("export essays")
    assert {"tiny.txt", "NOTES.TXT"} <= {Path(case["work"]).name for case in cases(outcome)}
    assert outcome.err.splitlines()[0] == (
        "Read essays as a folder a split (train, test), a folder a class: 2 classes (Ashdown, Brightwell); "
        "8 training and 4 test works. Left out 1 file beside the data (README); "
        "1 file with no text (train/Ashdown/empty.txt); 1 file not in plain text (train/Ashdown/scan.pdf)."
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_give_the_same_cases(cli, essays, encoding):
    path, text = essays / "train/Ashdown/0.txt", f"“Café” — it’s naïve.\n{write('a')}"
    save(path, text)
    clean = cases(cli("export essays"))
    save(path, text.replace("\n", "\r\n").encode(encoding))
    assert cases(cli("export essays")) == clean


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
    ("path", "notice"),
    [
        ("{label}_{split}/1.txt", "name a split, which is not used"),
        ("{label}/{split}.txt", "name a split, which is not used"),
        ("{label}_{split}1.txt", "name a split, which is not used"),
        ("part{number}/{label}/1.txt", "each class has the subfolders a, b"),
    ],
)
def test_folders_that_may_not_be_classes_are_pointed_out(export, path, notice):
    splits = list(enumerate(("train", "test")))
    save_all(*(path.format(label=label, split=split, number=number) for number, split in splits for label in "ab"))
    assert notice in export().notices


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
        ("Ash_train.txt", "Ash_test.txt", "Ash_dev.txt", "Elm_train.txt", "README_first.txt", "old/1.txt"),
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
    assert "different kinds of file (css has .css, tei has .xml)" in export().notices


def test_one_notice_names_the_files_in_windows_1252(export, essays):
    for name in ("train/Ashdown/0.txt", "test/Brightwell/4.txt"):
        save(essays / name, "Café".encode("cp1252"))
    [notice] = [line for line in export(essays).notices.splitlines() if "Windows-1252" in line]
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
