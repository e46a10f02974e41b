"""export, import, errors and Results.predictions"""

import json

import pandas
import pytest

import tbench
from support.workbooks import xlsx
from support.writing import AUTHORS, save, write, write_folder

WORDS = ("good", "bad")


def exported(cli, arguments):
    cases = map(json.loads, cli(f"export {arguments} --with-labels").out.splitlines())
    return [case for case in cases if case["fold"] is not None]


def as_table(cases, labels):
    return "id,predicted\n" + "".join(f"{case['id']},{label}\n" for case, label in zip(cases, labels, strict=True))


def correct(cli, file, options="-p essays"):
    [row] = cli(f"import theirs {file} {options} --overwrite --format json").json
    return row["correct"]


@pytest.fixture
def reviews():
    """A split that is sorted by class, and whose codes are not in the order of the classes' names."""
    rows = [
        f"{word} film {n},{int(word == 'bad')},{'test' if n < 50 else 'train'}" for word in WORDS for n in range(60)
    ]
    save("reviews/all.csv", "\n".join(["text,label,split", *rows]))
    save("reviews/labels.txt", "0 good\n1 bad\n")


def answers(cases):
    """All right but the first."""
    return ["Brightwell", *(case["label"] for case in cases[1:])]


WRITERS = {
    "floats": lambda by_id: "\r\n".join(
        ["id\tprediction", *(f'{key}.0\t"{by_id[key].upper()}"' for key in by_id)]
    ).encode("utf-16"),
    "fastText": lambda by_id: "id,predicted\n" + "\n".join(f"{key},__label__{by_id[key]}" for key in by_id),
    "csv": lambda by_id: "Title\nPredicted;ID\n" + "\n".join(f"{by_id[key]};{key}" for key in reversed(by_id)),
    "jsonl": lambda by_id: "\n".join(json.dumps({"id": key, "predicted": by_id[key]}) for key in by_id),
}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("options", ["", "--folds 3 --seed 2", "--folds 2 --join"])
def test_predictions_come_back_to_their_cases(cli, essays, writer, options):
    cases = exported(cli, f"essays {options}")
    save("answers", WRITERS[writer](dict(zip((case["id"] for case in cases), answers(cases), strict=True))))
    [row] = cli(f"import theirs -p essays answers --format json {options}").json
    assert (row["classifier"], row["correct"], row["cases"]) == ("theirs", len(cases) - 1, len(cases))
    [error] = cli(f"errors -c theirs -p essays --format json {options}").json
    assert [error[key] for key in ("id", "work", "text")] == [cases[0][key] for key in ("id", "work", "text")]
    assert (error["label"], error["predicted"]) == ("Ashdown", "Brightwell")


def test_an_imported_column_is_marked_and_stands_only_on_its_own_folds(cli):
    write_folder("loose", split=False)
    cases = exported(cli, "loose --seed 1")
    save("answers", as_table(cases, answers(cases)))
    cli("import theirs -p loose answers --seed 1")
    cli("run -c markov -p loose --seed 0 1")
    assert cli("report --format json").json["problems"][0]["scores"]["theirs"] == 19 / 20
    assert "imported" in cli("report").out.lower()
    other = cli("report --seed 0 --format json").json
    assert other["problems"][0]["scores"]["theirs"] is None and "theirs on loose" in " ".join(other["notes"])


def test_null_is_no_answer(cli, essays):
    save("answers", "\n".join(["", *answers(exported(cli, "essays"))[1:-1], "null"]))
    [row] = cli("import theirs -p essays answers --as-published --format json").json
    assert (row["unanswered"], row["correct"]) == (2, 6)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rows: rows[:-1], "no row for 1 test case. The missing ids are {last}"),
        (lambda rows: [*rows, rows[0]], "line 10: the id {first} is repeated from"),
        (lambda rows: ["99,Ashdown", *rows], "line 2: the id '99' is unknown"),
        (
            lambda rows: [*rows[:-1], rows[-1].replace("igh", "ihg")],
            "line 9: unknown label 'Brihgtwell'. Did you mean 'Brightwell'?",
        ),
    ],
)
def test_a_faulty_table_is_refused_by_line(cli, essays, change, cause):
    rows = [f"{case['id']},{case['label']}" for case in exported(cli, "essays")]
    save("answers.csv", "\n".join(["id,predicted", *change(rows)]))
    cli("import theirs -p essays answers.csv").refuses(
        "answers.csv", cause.format(first=rows[0].split(",")[0], last=rows[-1].split(",")[0])
    )


@pytest.mark.parametrize(("lines", "cause"), [(7, "line 7: there are 7 labels"), (10, "line 9: there are 10")])
def test_too_few_or_too_many_labels_are_refused(cli, essays, lines, cause):
    cli("import theirs -p essays --as-published", save("answers", "Ashdown\n" * lines + "\n")).refuses(
        cause, "8 test cases"
    )


def test_an_export_gives_no_test_label_away(cli, reviews):
    labelled = {case["id"]: case for case in exported(cli, "reviews")}
    assert [case["text"] for case in labelled.values()] == [f"{word} film {n}" for word in WORDS for n in range(50)]
    orders = []
    for options in ("", "", "--seed 1", "--train-works 2"):
        cases = [*map(json.loads, cli(f"export reviews {options}").out.splitlines())]
        assert all(case["label"] and case["work"] and case["split"] == "train" for case in cases[:-100])
        assert all(case == labelled[case["id"]] | {"label": None, "work": None} for case in cases[-100:])
        orders.append([case["id"] for case in cases[-100:]])
    assert orders[0] == orders[1] != orders[2]
    for order in (*orders, sorted(labelled)):
        assert 15 < sum(labelled[each]["label"] == "good" for each in order[:50]) < 35


def test_under_folds_cases_are_shuffled_and_keep_their_labels_and_numbers(cli):
    write_folder("loose", split=False)
    cases, in_order = [*map(json.loads, cli("export loose").out.splitlines())], exported(cli, "loose")
    assert cases != in_order == sorted(cases, key=lambda case: case["id"])
    assert [case["id"] for case in in_order] == list(range(1, 21))


def test_copies_of_a_text_have_ids_of_their_own(cli):
    save("t.csv", "text,label,split\none,a,train\ntwo,b,train\n" + "same,a,test\nsame,b,test\n" * 2)
    cases = exported(cli, "t.csv")
    assert len({case["id"] for case in cases}) == 4
    assert correct(cli, save("answers", as_table(cases, "abab")), "-p t.csv") == 4


@pytest.mark.parametrize("file", ["answers.csv", "answers.jsonl", "answers.xlsx"])
def test_a_whole_export_comes_back_through_pandas(cli, reviews, file):
    frame = pandas.read_json(save("cases.jsonl", cli("export reviews").out), lines=True)
    frame["predicted"] = frame.text.str.split().str[0].where(frame.split == "test")
    if file.endswith("xlsx"):
        rows = [list(frame), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]
        save(file, xlsx({"cases": [row[:-1] for row in rows], "mine": rows}))
        cli(f"import theirs {file} -p reviews").refuses("--sheet mine")
        file += " --sheet mine"
    else:
        save(file, frame.to_csv() if file.endswith("csv") else frame.to_json(orient="records", lines=True))
    assert correct(cli, file, "-p reviews") == 100


def test_a_prediction_for_a_training_case_is_refused(cli, essays):
    first = json.loads(cli("export essays").out.splitlines()[0])
    cli("import theirs -p essays", save("a.csv", as_table([first], ["Ashdown"]))).refuses("line 2", "is a train case")


def test_the_numbers_that_were_ids_in_release_0_2_still_open(cli, essays):
    rows = [f"{number},{'Ashdown' if number < 17 else 'Brightwell'}" for number in range(20, 12, -1)]
    assert correct(cli, save("old.csv", "\n".join(["id,predicted", *rows]))) == 8


def test_labels_without_ids_need_a_published_order(cli, essays):
    save("answers", "Ashdown\n" * 4 + "Brightwell\n" * 4)
    cli("import theirs answers -p essays").refuses("no id", "--as-published")
    assert correct(cli, "answers --as-published") == 8
    save("answers", "Ashdown\n" * 20)
    assert "--as-published" not in cli("import theirs answers -p essays --folds 2").err
    cli("import theirs answers -p essays --folds 2 --as-published").refuses("give each row the id")


@pytest.mark.parametrize("spelling", ["{}", "{}.0", "LABEL_{}", "__label__{}", "__label__{} 0.98"])
def test_codes_are_the_sources_and_only_as_published(cli, reviews, spelling):
    labels = [spelling.format(code) for code in [0] * 50 + [1] * 50]
    assert correct(cli, save("lines", "\n".join(labels)), "-p reviews --as-published") == 100
    save("table", as_table(exported(cli, "reviews")[::-1], labels[::-1]))
    cli("import theirs table -p reviews").refuses("line 2", "--as-published", "The labels are: bad, good.")
    assert correct(cli, "table", "-p reviews --as-published") == 100


def test_a_code_may_be_the_name_of_another_class(cli):
    save("stars/all.csv", "text,label,split\nab,0,train\ncd,1,train\nef,0,test\ngh,1,test\n")
    source = "sources: {rows: {path: stars/all.csv}}\nworks: [{from: rows, steps: [table]}]"
    save("stars.yaml", f"name: stars\n{source}\ncodes: {{0: 1, 1: 2}}")
    for labels in ("0\n1", "1\n2", "LABEL_0\nLABEL_1"):
        assert correct(cli, save("answers", labels), "-p stars.yaml --as-published") == 2


def test_a_published_file_may_have_the_sources_own_ids_in_order(cli, reviews):
    rows = [f"{n}\t{n // 50}" for n in range(100)]
    assert correct(cli, save("a.tsv", "\n".join(["index\tprediction", *rows])), "-p reviews --as-published") == 100
    save("a.tsv", "\n".join(["id\tprediction", *rows[::-1]]))
    cli("import theirs a.tsv -p reviews --as-published").refuses("another order")


@pytest.mark.parametrize("field", ["text", "work", "label", "fold"])
def test_a_row_that_contradicts_its_id_is_refused(cli, essays, field):
    frame = pandas.DataFrame(exported(cli, "essays --folds 2"))
    frame["predicted"] = frame.label
    frame["text"] = [" ".join(text.split())[: 300 + 100 * row] for row, text in enumerate(frame.text)]
    assert correct(cli, save("a.csv", frame.to_csv()), "-p essays --folds 2") == 20
    frame.loc[[2, 5], field] = frame[field][frame[field] != frame[field][2]].iloc[0]
    cli("import theirs -p essays --folds 2", save("a.csv", frame.to_csv())).refuses(f"a.csv, line 4: the {field} ")


def test_errors_are_those_that_one_missed_and_the_other_got_surest_first(cli):
    write_folder("texts", AUTHORS, split=False, words=200)
    frame = tbench.run(["letters", "markov-smoothed"], "texts", case_size=60).predictions()
    weak, strong = (frame[frame.classifier == name].set_index("id") for name in ("letters", "markov-smoothed"))
    assert weak.text.to_dict() == {case["id"]: case["text"] for case in exported(cli, "texts --case-size 60")}
    missed = cli("errors -c letters -p texts --format json").json
    assert [each["id"] for each in missed] == list(weak[~weak.correct].sort_values("margin", ascending=False).index)
    only = cli("errors -c letters markov-smoothed -p texts --format json").json
    assert {each["id"] for each in only} == set(weak.index[~weak.correct & strong.correct]) != set()
    assert len(only) < len(missed)
    assert (
        f"letters missed {len(missed)} cases. These are the first 2" in cli("errors -c letters -p texts --limit 2").out
    )


def test_texts_that_have_changed_are_never_joined_to_a_result(cli, essays):
    results = tbench.run("majority", essays)
    save(essays / "test/Brightwell/3.txt", write("Brightwell", 99))
    cli("errors -c majority -p essays").refuses("its texts have changed")
    cli("errors -c majority -p essays --allow-stale").refuses("has changed since")
    with pytest.raises(tbench.TbenchError, match="has changed since"):
        results.predictions()


def test_of_several_imported_seeds_the_one_asked_for_is_shown_and_the_rest_are_named(cli, essays):
    cases = exported(cli, "essays")
    for seed, labels in enumerate([[case["label"] for case in cases], answers(cases)]):
        save("answers", as_table(cases, labels))
        assert "theirs (imported)" in cli(f"import theirs -p essays answers --seed {seed}").out

    def score(options=""):
        return cli(f"report --format json {options}").json["problems"][0]["scores"]["theirs"]

    assert (score("--seed 0"), score("--seed 1"), score()) == (1, 7 / 8, 7 / 8)
    assert "theirs on essays (seed 0)" in " ".join(cli("report --format json").json["notes"])
    cli("run -c majority -p essays")
    assert score() == 1
    cli("run -c majority -p essays --seed 5")
    assert "Here it is 1, and not 5" in cli("errors -c theirs -p essays --seed 5").err


def test_imported_columns_meet_on_the_folds_that_they_share(cli):
    write_folder("loose", split=False)
    for name, seed in [("one", 0), ("other", 0), ("other", 1)]:
        cases = exported(cli, f"loose --seed {seed}")
        save("answers", as_table(cases, answers(cases)))
        cli(f"import {name} -p loose answers --seed {seed}")
    assert cli("report --format json").json["problems"][0]["scores"] == {"one": 19 / 20, "other": 19 / 20}


def test_errors_refuses_all(cli, essays):
    cli("run -c majority letters -p essays")
    cli("errors -c all -p essays").refuses("Name one classifier, or two")


def test_errors_takes_the_plain_reading_of_a_table_and_names_any_other_setting(cli):
    rows = [f"{write(author, n, 10).split()[0]} {n},{author},{'xy'[n % 2]}" for author in AUTHORS for n in range(4)]
    save("two.csv", "\n".join(["text,label,other", *rows]))
    cli("run -c majority -p two.csv --folds 2")
    assert "the cases of two [2-fold]" in cli("errors -c majority -p two.csv").err
    cli("run -c majority -p two.csv")
    cli("run -c majority -p two.csv --columns label=other")
    assert {case["label"] for case in cli("errors -c majority -p two.csv --format json").json} < set(AUTHORS)
