"""import, errors and Results.predictions"""

import json

import pytest

import tbench
from support.writing import AUTHORS, save, write, write_folder


def exported(cli, arguments):
    cases = map(json.loads, cli(f"export {arguments}").out.splitlines())
    return [case for case in cases if case["fold"] is not None]


def answers(cases):
    """All right but the first."""
    return ["Brightwell", *(case["label"] for case in cases[1:])]


WRITERS = {
    "lines": lambda by_id: "\n".join(by_id.values()) + "\n",
    "quoted": lambda by_id: "\r\n".join(f'"{each.upper()}"' for each in ["label", *by_id.values()]).encode("utf-16"),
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
    save("answers", "\n".join(answers(exported(cli, "loose --seed 1"))))
    cli("import theirs -p loose answers --seed 1")
    cli("run -c markov -p loose --seed 0 1")
    assert cli("report --format json").json["problems"][0]["scores"]["theirs"] == 19 / 20
    assert "imported" in cli("report").out.lower()
    other = cli("report --seed 0 --format json").json
    assert other["problems"][0]["scores"]["theirs"] is None and "theirs on loose" in " ".join(other["notes"])


def test_null_is_no_answer(cli, essays):
    save("answers", "\n".join(["", *answers(exported(cli, "essays"))[1:-1], "null"]))
    [row] = cli("import theirs -p essays answers --format json").json
    assert (row["unanswered"], row["correct"]) == (2, 6)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rows: rows[:-1], "no line for 1 test case. The missing ids are 20"),
        (lambda rows: [*rows, rows[0]], "line 10: the id 13 is repeated from"),
        (lambda rows: ["99,Ashdown", *rows], "line 2: the id '99' is unknown"),
        (lambda rows: ["1,Ashdown", *rows], "line 2: the id '1' is a train case"),
        (lambda rows: [*rows[:-1], "20,Brihgtwell"], "line 9: unknown label 'Brihgtwell'. Did you mean 'Brightwell'?"),
    ],
)
def test_a_faulty_table_is_refused_by_line(cli, essays, change, cause):
    rows = [f"{case['id']},{case['label']}" for case in exported(cli, "essays")]
    save("answers.csv", "\n".join(["id,predicted", *change(rows)]))
    cli("import theirs -p essays answers.csv").refuses("answers.csv", cause)


@pytest.mark.parametrize(
    ("lines", "cause"), [(7, "line 7, the last: there are 7 labels"), (10, "line 9: there are 10")]
)
def test_too_few_or_too_many_labels_are_refused(cli, essays, lines, cause):
    cli("import theirs -p essays", save("answers", "Ashdown\n" * lines + "\n")).refuses(cause, "8 test cases")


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
    cli("errors -c majority -p essays").refuses("has changed since")
    with pytest.raises(tbench.TbenchError, match="has changed since"):
        results.predictions()


def test_of_several_imported_seeds_the_one_asked_for_is_shown_and_the_rest_are_named(cli, essays):
    cases = exported(cli, "essays")
    for seed, labels in enumerate([[case["label"] for case in cases], answers(cases)]):
        save("answers", "\n".join(labels))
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
        save("answers", "\n".join(answers(exported(cli, f"loose --seed {seed}"))))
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
