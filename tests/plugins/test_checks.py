"""`tbench check` passes a sound classifier, and catches each kind of fault."""

import pytest

from support.plugins import plugin
from support.writing import save

SCORES = "def decision_function(self, texts): return [[{0}] * len(self.classes_) for _ in texts]"
BACKWARDS = "def decision_function(self, texts): return [list(range(len(self.classes_))) for _ in texts]"


def test_a_sound_classifier_passes(cli):
    assert [each["fault"] for each in cli("check --format json", plugin()).json] == [None] * 7


def test_a_tie_may_go_to_any_class_and_a_text_may_go_unanswered(cli):
    unanswered = "guesses = [None if len(text) % 5 == 0 else guess for text, guess in zip(texts, guesses)]"
    assert cli("check", plugin(predict=unanswered, more=SCORES.format(1))).status == 0


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"predict": "guesses.pop()"}, "49 predictions for 50 texts"),
        ({"predict": "guesses[0] = 'pine'"}, "unknown label 'pine'"),
        ({"predict": "1 / 0"}, "ZeroDivisionError"),
        ({"predict": "os._exit(3)"}, "died"),
        ({"more": SCORES.format("float('nan')")}, "NaN"),
        ({"more": BACKWARDS}, "not always the one with the highest score"),
        ({"fit": "self.shift += 1"}, "state is kept between fits"),
        ({"fit": "Mine.seen |= set(labels); self.shift = len(Mine.seen)", "more": "seen = set()"}, "class or module"),
        ({"predict": "guesses = [random.choice(self.classes_) for _ in texts]"}, "random_state"),
        ({"predict": "guesses.sort()"}, "order of the test cases"),
        ({"predict": "guesses = [None] * len(texts)"}, "no answer for any text"),
        ({"predict": "guesses[0] = 0"}, "numbered_labels"),
        ({"more": "depends_on = ['absent.bin']"}, "absent.bin"),
        ({"more": "dummy = 'yes'"}, "dummy must be a bool"),
        ({"more": "predicts_best_score = True"}, "needs classes_, and decision_function"),
        ({"before": "import absent_library"}, "absent_library"),
    ],
)
def test_a_fault_is_caught(cli, fault, cause):
    outcome = cli("check", plugin(**fault))
    assert outcome.status == 1
    assert cause in outcome.out


@pytest.mark.parametrize(
    "more",
    [
        "checkpoint_every = 2",
        "zero_shot = True\n    def fit(self, texts, labels, task): self.classes_ = list(task.classes)",
        f"checkpoint_every = 9\n    {SCORES.format(1)}",
    ],
)
def test_a_costly_classifier_is_asked_for_as_few_cases_as_is_said_beforehand(cli, more):
    outcome = cli("check", plugin(predict="print('asked', len(texts), flush=True)", more=more))
    notice, *lines = outcome.err.splitlines()
    batches = [int(line.split()[1]) for line in lines]
    assert outcome.status == 0
    assert f"asked for {sum(batches)} short cases" in notice
    assert sum(batches) < 40
    assert max(batches) == (2 if more.endswith("2") else 5)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"predict": "guesses[0] = 'Oak.'"}, "unknown label 'Oak.'"),
        ({"fit": "self.shift += 1"}, "state is kept between fits"),
        ({"predict": "guesses = [random.choice(self.classes_) for _ in texts]"}, "random_state"),
        ({"predict": "guesses.sort()"}, "order of the test cases"),
    ],
)
def test_a_few_cases_still_show_a_fault(cli, fault, cause):
    outcome = cli("check", plugin(**fault, more="checkpoint_every = 10"))
    assert outcome.status == 1
    assert cause in outcome.out


def test_the_starting_file_for_a_language_model_passes_and_follows_the_task(cli):
    assert cli("new classifier ask --llm").status == 0
    assert cli("check ask").status == 0
    save("pets.csv", "text,label,split\nx,A,train\ny,B,train\nit purrs,A,test\nit barks,B,test\nall barks,B,test\n")
    save("task.yaml", "classes: {A: One that purrs., B: One that barks.}")
    assert cli("run -c ask -p pets.csv --task task.yaml --format json").json[0]["correct"] == 3
    cli("new classifier other --llm --language r").refuses("--llm")
