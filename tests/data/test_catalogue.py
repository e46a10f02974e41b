"""A user's own suite, and names that could mean two things."""

from pathlib import Path

import pytest

from support.writing import save, write_folder

RUN = "run -c markov --format json"


@pytest.fixture(autouse=True)
def _suite(_apart_from_the_world, cli):
    write_folder("mine/letters")
    write_folder("mine/raw/essays")
    cli("new problem mine/raw/essays --output mine/essays.yaml")
    save("mine/notes.csv", "text,label\n" + "".join(f"note {'abcd'[n] * 9},{n % 2}\n" for n in range(4)))
    save("mine/README.md", "Three problems.")


def test_a_folder_is_every_spec_table_and_problem_folder_in_it(cli):
    outcome = cli(f"{RUN} --suite mine")
    assert [(row["suite"], row["problem"]) for row in outcome.json] == [
        ("mine", n) for n in ("essays", "letters", "notes")
    ]
    assert "Not using mine/README.md" in outcome.err
    cli("run -c markov -p", write_folder("other"))
    assert len(cli("report --suite mine --format json").json["problems"]) == 3


def test_its_file_gives_the_order_title_and_citation(cli):
    save("mine/suite.yaml", "title: My Suite\ncitation: '@misc{mine, title={Mine}}'\nproblems: [notes, letters]")
    assert [row["problem"] for row in cli(f"{RUN} --suite mine").json] == ["notes", "letters"]
    cli("report --output paper")
    methods = Path("paper/methods.md").read_text()
    assert "My Suite" in methods and "@mine" in methods


@pytest.mark.parametrize(
    ("text", "cause"), [("problems: [leters]", "Did you mean 'letters'?"), ("titel: x", "titel"), ("[", "suite.yaml")]
)
def test_a_faulty_file_is_refused(cli, text, cause):
    save("mine/suite.yaml", text)
    cli(f"{RUN} --suite mine").refuses(cause)


def test_a_folder_named_like_a_built_in_problem_gets_a_notice(cli):
    write_folder("news")
    assert "write ./news" in cli("run -c markov -p news").err
    assert cli(f"{RUN} -p ./news").json[0]["variant"] == "own texts"


def test_the_splits_of_one_problem_are_no_suite(cli):
    for side in ("train", "test"):
        save(f"data/{side}.csv", Path("mine/notes.csv").read_text())
    cli(f"{RUN} --suite data").refuses("splits of one problem", "-p")
