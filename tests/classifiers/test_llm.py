import json
import os
import re
import signal
import socket
import subprocess
import threading
import time
from collections import Counter
from pathlib import Path

import pytest

import tbench
from support import pins
from support.chat import KEY, REPORTED_MODEL, chat_server, cut_off, error, prompt_of, text_of
from support.commands import TBENCH, allow_ctrl_c, stored_cases, wait_until
from support.writing import save
from tbench.classifiers.llm import TEMPLATE, Llm
from tbench.model import Task

pytest.importorskip("openai", reason="it needs the extra llm")

MOODS = ("anger", "joy", "sadness")
RUN = "run -c llm:model=tiny -p moods.csv"


def mood(request):
    return text_of(request).split()[-1]


@pytest.fixture
def server():
    """A server that is always right about moods.csv, which has 12 training rows and 30 test rows."""
    rows = [f"{'train' if n < 4 else 'test'},{label},Line {n} is full of {label}" for label in MOODS for n in range(14)]
    save("moods.csv", "\n".join(["split,label,text", *rows]))
    with chat_server(mood) as running:
        yield running


def all_that_is_written():
    return "".join(path.read_text(errors="replace") for path in Path().rglob("*") if path.is_file())


def test_a_run_says_where_the_texts_go_and_what_it_used_and_records_the_model(cli, server):
    outcome = cli(f"{RUN} --format json")
    assert outcome.json[0]["accuracy"] == 1 and len(server.requests) == 30
    assert f"sending up to 30 requests, one for each text, to {server.url}" in outcome.err
    assert "sent 30 requests, and used 3,000 input and 60 output tokens" in outcome.err
    [stored] = Path("results").rglob("*.json")
    assert json.loads(stored.read_bytes())["models"] == [REPORTED_MODEL]
    assert server.url not in stored.read_text() and KEY not in all_that_is_written()


def test_the_notice_comes_before_the_first_request(server, capfd):
    said = []
    server.reply = lambda request: said.append(capfd.readouterr().err) or "joy"
    tbench.run("llm:model=tiny", "moods.csv", test_works=3)
    assert server.url in said[0]


def test_the_prompt_holds_the_task_the_classes_and_one_text(cli, server):
    save("task.yaml", "description: Name the mood.\nclasses: {joy: The writer is glad.}")
    assert cli(f"{RUN} --task task.yaml").status == 0
    request = server.requests[0]
    opening = "Name the mood.\n\nThe classes are:\n- anger\n- joy: The writer is glad.\n- sadness\n\nText: Line"
    assert prompt_of(request).startswith(opening) and prompt_of(request).count("Text:") == 1
    assert (request["model"], request["temperature"], request["max_tokens"]) == ("tiny", 0, 128)


def test_examples_are_training_cases_drawn_by_seed(cli, server):
    def examples(seed):
        server.requests.clear()
        assert cli(f"run -c llm:model=tiny,shots=2 -p moods.csv --force --test-works 3 --seed {seed}").status == 0
        [shown] = {tuple(re.findall(r"Line (\d+) is full of (\w+)\nClass: \2", prompt_of(r))) for r in server.requests}
        assert Counter(label for _, label in shown) == dict.fromkeys(MOODS, 2)
        assert all(int(number) < 4 for number, _ in shown)
        return shown

    assert examples(0) == examples(0) != examples(1)


@pytest.mark.parametrize(
    ("classes", "reply", "expected"),
    [
        (MOODS, "Sadness.", "sadness"),
        (MOODS, "**JOY**", "joy"),
        (MOODS, '```json\n{"class": "anger"}\n```', "anger"),
        (MOODS, "Sure! I'd say that it shows _joy_, pure joy.", "joy"),
        (MOODS, "<think>Anger? Or joy?</think>\nsadness", "sadness"),
        (MOODS, "<think>Perhaps it is anger", None),
        (MOODS, "joy or sadness", None),
        (MOODS, "It is enjoyable.", None),
        (MOODS, "It isn't anger.", None),
        (MOODS, "", None),
        (MOODS, None, None),
        (("answer", "question"), "<answer><b>question</b></answer>", "question"),
        (("irony", "non_irony"), "It is non-irony.", "non_irony"),
        (("irony", "non_irony"), "non_irony, or irony", None),
        (("not-offensive", "offensive"), "This tweet is not offensive.", "not-offensive"),
        (("ham", "spam"), "This is not spam.", None),
        (("A", "B"), "It is a text of class B.", "B"),
        (("A", "B"), "I can't give a class.", None),
        (("A", "B"), "a.", "A"),
        (("-1", "0", "1"), "Class: -1.", "-1"),
        (("-1", "0", "1"), "**1**", "1"),
        (("1", "10"), "10", "10"),
        (("C", "C#", "C++"), "It is `c++`.", "C++"),
        (("Bill", "bill"), "bill.", "bill"),
        (("体育", "财经"), "答案是体育。", "体育"),
        (("Größe", "café"), "CAFE\u0301!", "café"),
    ],
)
def test_a_reply_is_matched_to_the_one_class_that_it_names(server, classes, reply, expected):
    server.reply = lambda request: reply
    assert Llm("tiny").fit([], [], Task("", dict.fromkeys(classes, ""))).predict(["text"]) == [expected]


def test_replies_that_are_no_answer_are_counted_by_cause_and_quoted_but_not_stored(cli, server):
    faults = {
        "4": "",
        "5": "Either joy or anger, I think.",
        "6": "What a lovely line!",
        "7": error(400, "This model's maximum context length is 9 tokens", "context_length_exceeded"),
        "8": error(400, "the request exceeds the available context size"),
        "9": error(400, "The prompt was filtered", "content_filter"),
        "10": cut_off("Is it joy? " * 9),
    }
    server.reply = lambda request: faults.get(text_of(request).split()[1], f"The class is **{mood(request)}**.")
    outcome = cli(f"{RUN} --format json")
    assert (outcome.json[0]["correct"], outcome.json[0]["unanswered"]) == (9, 21)
    for phrase in (
        "3 cases the reply is empty.",
        '3 cases the reply names several classes, such as:\n  "Either joy or anger, I think."',
        '3 cases the reply names no class, such as:\n  "What a lovely line!"',
        "6 cases the text is too long",
        "3 cases the reply is longer than max_tokens",
        "3 cases the server's content filter",
    ):
        assert phrase in outcome.err
    assert not any("lovely" in path.read_text() for path in Path("results").rglob("*.json"))


def test_rate_limits_faults_and_timeouts_are_retried(cli, server):
    def reply(request):
        if len(server.requests) in (1, 2, 3, 4, 9, 20):
            return error(503 if len(server.requests) == 9 else 429, "Slow down")
        if len(server.requests) == 12:
            time.sleep(3)
            return "too late"
        return mood(request)

    server.reply = reply
    assert cli("run -c llm:model=tiny,timeout=1,concurrency=1 -p moods.csv --format json").json[0]["accuracy"] == 1
    assert len(server.requests) >= 37


def test_no_reply_is_paid_for_twice_after_a_failure_or_when_the_sample_grows(cli, server):
    answered = []

    def reply(request):
        if is_broken and len(answered) >= 21:
            return error(400, "Out of credit")
        answered.append(text_of(request))
        return mood(request) if len(answered) % 2 else "A lovely line"

    server.reply, is_broken = reply, True
    assert cli(f"{RUN} --test-works 6").status == 0 and len(answered) == 6
    cli(RUN).refuses("Out of credit", status=1)
    assert not any(b"lovely" in path.read_bytes() for path in Path("results").rglob("*") if path.is_file())
    n_paid, is_broken = len(answered), False
    outcome = cli(f"{RUN} --format json")
    assert outcome.json[0]["unanswered"] == 15 and "in 15 cases the reply names no class" in outcome.err
    assert len(answered) == len(set(answered)) == 30
    assert f"sent {30 - n_paid} requests" in outcome.err and f"For {n_paid} texts an earlier reply" in outcome.err


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT], ids=["kill", "ctrl-c"])
def test_a_run_that_is_stopped_halfway_repeats_no_answered_request(cli, server, stop):
    answered, held, released = [], [], threading.Event()

    def reply(request):
        if len(server.requests) > 21 and not released.is_set():
            held.append(request)
            released.wait()
            return error(500, "Nobody is listening")
        answered.append(text_of(request))
        return mood(request)

    server.reply = reply
    with subprocess.Popen([*TBENCH, *RUN.split()], stderr=subprocess.DEVNULL, preexec_fn=allow_ctrl_c) as process:
        try:
            wait_until(lambda: len(held) == 4)
            process.send_signal(stop)
            process.wait(30)
        finally:
            process.kill()
            released.set()
    assert cli(f"{RUN} --format json").json[0]["accuracy"] == 1
    assert len(answered) == len(set(answered)) == 30


def test_force_and_reproduce_ask_afresh_and_say_so(cli, server):
    assert cli(RUN).status == cli("report --output paper").status == 0
    assert cli(f"{RUN} --results elsewhere").status == 0 and len(server.requests) == 30
    for number, command in enumerate([f"{RUN} --force", "reproduce paper"], 2):
        outcome = cli(command)
        assert outcome.status == 0 and "asking afresh, so sending 30 requests" in outcome.err
        assert len(server.requests) == 30 * number


def test_the_number_that_is_announced_includes_tuning(cli, server):
    outcome = cli(f"{RUN} --tune shots=0,1 --force")
    assert outcome.status == 0 and len(server.requests) > 30
    assert f"sending {len(server.requests)} requests" in outcome.err


def test_another_server_gives_another_result_and_another_key_does_not(cli, server, monkeypatch):
    assert cli(RUN).status == 0
    with chat_server(lambda request: "joy"):
        assert cli(f"{RUN} --format json").json[0]["correct"] == 10
    with monkeypatch.context() as patch:
        patch.setenv("OPENAI_API_KEY", "another-key")
        assert cli(f"{RUN} --format json").json[0]["cached"]


@pytest.mark.parametrize(
    ("reply", "phrase"),
    [
        (error(404, "The model `tiny` does not exist"), "`tiny` does not exist. Check the model's name"),
        ((200, "<html>Welcome</html>"), "not a chat reply"),
        ((307, "Moved"), "status 307"),
    ],
)
def test_a_wrong_model_or_address_fails_at_the_first_request(cli, server, reply, phrase):
    server.reply = lambda request: reply
    cli(RUN).refuses(phrase, status=1)
    assert len(server.requests) == 1 and not stored_cases()


def test_a_bad_key_fails_at_the_first_request_and_is_shown_nowhere(cli, server):
    os.environ["OPENAI_API_KEY"] = "mistaken-0815"
    outcome = cli(RUN)
    outcome.refuses("status 401", "Check OPENAI_API_KEY", status=1)
    assert len(server.requests) == 1 and "mistaken" not in outcome.err + outcome.out + all_that_is_written()


def test_a_server_that_is_down_fails_with_the_cause(cli, server):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        os.environ["OPENAI_BASE_URL"] = f"http://me:hunter22@127.0.0.1:{unused.getsockname()[1]}/v1"
        outcome = cli(RUN)
    outcome.refuses("can't be reached", "refused", status=1)
    assert "hunter22" not in outcome.err + all_that_is_written()


@pytest.mark.parametrize("address", [None, "", " ", "127.0.0.1:8000/v1"])
def test_without_an_address_no_client_is_made(cli, server, monkeypatch, address):
    monkeypatch.setattr("openai.OpenAI", lambda **_: pytest.fail("a client was made"))
    del os.environ["OPENAI_BASE_URL"]
    if address is not None:
        os.environ["OPENAI_BASE_URL"] = address
    cli(RUN).refuses("set OPENAI_BASE_URL", status=1)


def test_the_model_must_be_named_and_the_address_is_no_parameter(cli, server):
    cli("run -c llm -p moods.csv").refuses("llm:model=NAME", status=1)
    cli("run -p moods.csv -c", f"llm:model=tiny,base_url={server.url}").refuses("unknown parameter 'base_url'")
    assert not server.requests


def test_options_that_a_model_refuses_are_replaced_and_the_report_says_so(cli, server):
    def reply(request):
        if "max_tokens" in request:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return error(400, "Unsupported value: 'temperature'") if "temperature" in request else mood(request)

    server.reply = reply
    assert cli("run -c llm:model=tiny,max_tokens=9 -p moods.csv --format json").json[0]["accuracy"] == 1
    assert len(server.requests) == 32 and server.requests[-1]["max_completion_tokens"] == 9
    assert "refuses temperature 0" in " ".join(cli("report --format json").json["notes"])


@pytest.mark.parametrize("limited", [cut_off(None), cut_off("<think>Is it joy"), error(400, "Unknown: max_tokens")])
def test_the_usual_limit_is_lifted_for_a_model_that_needs_that(server, limited):
    server.reply = lambda request: limited if "max_tokens" in request else mood(request)
    classifier = Llm("tiny").fit(MOODS, MOODS)
    assert classifier.predict(MOODS) == classifier.predict(MOODS) == list(MOODS) and len(server.requests) == 4


def test_a_limit_that_the_user_set_is_never_lifted(server):
    server.reply = lambda request: cut_off(None)
    assert Llm("tiny", max_tokens=128).fit(MOODS, MOODS).predict(MOODS) == [None] * 3 and len(server.requests) == 3


def test_a_template_of_ones_own_is_filled_in_once_and_an_edit_makes_a_new_result(cli, server):
    server.reply = lambda request: "joy"
    save("prompt.txt", '\ufeffSay {"class": "..."} of:\r\n{text}\r\n')
    Llm("tiny", prompt="prompt.txt").fit(["a", "b"], ["anger", "joy"]).predict([r"{classes} \1"])
    assert prompt_of(server.requests[0]) == 'Say {"class": "..."} of:\n{classes} \\1'
    line = "run -c llm:model=tiny,prompt=prompt.txt -p moods.csv --test-works 3 --format json"
    assert [cli(line).json[0]["cached"] for _ in range(2)] == [False, True]
    save("prompt.txt", "Which mood? {text}")
    assert not cli(line).json[0]["cached"] and len(server.requests) == 7


@pytest.mark.parametrize(
    ("template", "phrase"),
    [
        (b"{examples}", "has no {text}"),
        (b"{text}", "has no {examples}"),
        (b"{examples} {text} {labels}", "has {labels}"),
        ("{examples} {text}".encode("utf-16"), "not in UTF-8"),
    ],
)
def test_a_faulty_template_is_refused(cli, server, template, phrase):
    Path("prompt.txt").write_bytes(template)
    cli("run -c llm:model=tiny,shots=1,prompt=prompt.txt -p moods.csv").refuses(phrase)


def test_the_report_shows_the_template_the_model_and_the_caution(cli, server):
    hostile = "```\n<script> & 100% \\input{a.b}\n[{text}]"
    save("prompt.txt", hostile)
    assert cli("run -c llm:model=tiny llm:model=tiny,prompt=prompt.txt markov -p moods.csv").status == 0
    assert cli("report --output paper").status == 0
    markdown, page, latex = (Path("paper", name).read_text() for name in ("appendix.md", "report.html", "appendix.tex"))
    assert f"```\n{TEMPLATE}\n```" in markdown and f"``````\n{hostile}\n``````" in markdown
    assert f"<pre>{TEMPLATE}</pre>" in page and "&lt;script&gt; &amp; 100%" in page
    assert r"100\%" in latex and r"\input{" not in latex
    assert all(REPORTED_MODEL in each and "may have seen any test set" in each for each in (markdown, page, latex))
    assert "pretrained" not in cli("report -c markov").out


def test_it_passes_its_check(cli, server):
    server.reply = lambda request: text_of(request).partition(".")[0]
    outcome = cli("check llm:model=tiny --format json")
    assert {each["fault"] for each in outcome.json} == {None} and server.url in outcome.err


def test_every_built_in_with_a_pretrained_model_says_so():
    declared = {name for name, point in pins.BUILT_INS.items() if getattr(point.load(), "pretrained", False)}
    assert declared == {"embeddings", "ensemble-embeddings", "llm", "transformer"}


def test_any_plugin_can_tell_of_its_requests(cli, server):
    save(
        "mine.py",
        """
class Mine:
    sends_texts_to, prompt_template, pretrained, afresh = "the lab's server", "Mood of {text}?", True, False

    def fit(self, texts, labels):
        pass

    def predict(self, texts):
        self.replies_ = [{"model": "/models/own.gguf", "input_tokens": 7, "cached": not self.afresh} for _ in texts]
        return ["joy" for _ in texts]
""",
    )
    assert "sent 0 requests" in cli("run -c mine.py -p moods.csv").err
    err = cli("run -c mine.py -p moods.csv --force").err
    assert "to the lab's server" in err and "210 input" in err and "the model own.gguf" in err
    assert "<pre>Mood of {text}?</pre>" in cli("report --format html").out
