import shutil
from pathlib import Path

import pytest

import tbench
from support.plugins import plugin
from support.writing import save, write, write_folder
from tbench.results.experiment import manifest
from tbench.results.store import ResultsFolder


@pytest.fixture
def study(cli, monkeypatch, tmp_path):
    """A study that was made in one folder, and has been moved to another."""
    write_folder("here/loose", split=False)
    plugin("here/classifiers/mine.py")
    monkeypatch.chdir("here")
    cli("run -c mine:shift=1 markov random -p loose --seed 0 1 --folds 2 --train-works 2 --tune order=1,2")
    save("paper/experiment.yaml", manifest(ResultsFolder(Path("results")).read_all(), Path("paper")))
    shutil.rmtree("results")
    monkeypatch.chdir(tmp_path)
    return Path(shutil.move("here", "there"))


def test_a_study_is_reproduced_elsewhere_and_its_plugins_are_named(cli, study, tmp_path):
    assert str(tmp_path) not in (study / "paper/experiment.yaml").read_text()
    outcome = cli("reproduce there/paper")
    assert (outcome.status, outcome.out) == (0, "6 of 6 trials gave the same predictions.\n")
    assert f"About to run the plugin {tmp_path}/there/classifiers/mine.py" in outcome.err


def test_changed_code_is_named_with_its_cells(cli, study):
    plugin(study / "classifiers/mine.py", predict="guesses = ['Ashdown'] * len(texts)")
    outcome = cli("reproduce there/paper")
    assert outcome.status == 1 and outcome.out.count("the classifier's code") == outcome.out.count("mine:shift=1") == 2
    assert "4 of 6 trials" in outcome.out and "the texts" not in outcome.out


def test_changed_texts_and_libraries_are_named(cli, study, monkeypatch):
    save(study / "loose/Ashdown/0.txt", write("Ashdown", 99, words=900))
    monkeypatch.setattr("tbench.runner.trial.library_version", lambda name: "99")
    outcome = cli("reproduce there/paper")
    assert outcome.status == 1 and "the texts; the library" in outcome.out and "to 99" in outcome.out


def test_a_missing_plugin_fails_its_own_cells(cli, study):
    (study / "classifiers/mine.py").unlink()
    outcome = cli("reproduce there/paper")
    assert outcome.status == 1 and "mine.py: no such file" in outcome.out and "4 of 6 trials" in outcome.out


def test_a_report_writes_the_file_and_imported_results_are_not_reproducible(cli, essays):
    cli("import theirs -p essays --as-published", save("answers", "Ashdown\n" * 8))
    tbench.run("markov", essays)
    cli("report --output paper")
    checks = cli("reproduce paper --format json").json
    assert {each["classifier"]: each["status"] for each in checks} == {"markov": "same", "theirs": "not reproducible"}


@pytest.mark.parametrize(("text", "cause"), [("format: 9", "newer tbench"), ("[", "damaged"), ("trials: 3", "damaged")])
def test_a_faulty_file_is_refused(cli, text, cause):
    cli("reproduce", save("paper/experiment.yaml", text).parent).refuses("experiment.yaml", cause)


def test_programs_that_are_tuned_over_are_named_too(cli, essays):
    for name in ("one", "two"):
        save(f"{name}.sh", 'sed "s/.*/Ashdown/" "$2" > "$3"')
    cli("run -c command -p essays --tune 'run=sh one.sh,sh two.sh'")
    save("paper/experiment.yaml", manifest(ResultsFolder(Path("results")).read_all(), Path("paper")))
    outcome = cli("reproduce paper")
    assert outcome.status == 0 and "the program sh one.sh" in outcome.err and "the program sh two.sh" in outcome.err


def test_a_moved_program_and_the_files_that_a_plugin_depends_on_are_found(cli, monkeypatch, tmp_path):
    write_folder("here/essays")
    monkeypatch.chdir("here")
    save("answer.txt", "Ashdown")
    save("program.sh", 'sed "s/.*/$(cat "$1")/" "$3" > "$4"')
    plugin(predict="guesses = [Path('answer.txt').read_text()] * len(texts)", more="depends_on = ['answer.txt']")
    cli("run -c mine.py 'command:run=sh program.sh answer.txt' -p essays")
    save("paper/experiment.yaml", manifest(ResultsFolder(Path("results")).read_all(), Path("paper")))
    monkeypatch.chdir(tmp_path)
    shutil.move("here", "there")
    assert cli("reproduce there/paper").out == "2 of 2 trials gave the same predictions.\n"
    save("there/answer.txt", "Brightwell")
    outcome = cli("reproduce there/paper")
    assert outcome.status == 1 and outcome.out.count("a file that it depends on") == 2
