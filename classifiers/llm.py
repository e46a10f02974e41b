"""A prompted language model, on any server that has OpenAI's interface for chat."""

import random
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, Self

from .shared.base import BaseEstimator, as_list, as_texts, check_number
from .shared.chat import Chat, Reply, server_address
from .shared.labels_in_replies import named_classes

TEMPLATE = """{task}

The classes are:
{classes}

{examples}

Text: {text}

Which class is this text in? Reply with the name of one class, and nothing else."""

_DEFAULT_TASK = "Classify a text."
_FIELDS = ("task", "classes", "examples", "text")
_FIELD = re.compile(r"\{(\w+)\}(\n*)")
_REQUESTS_PER_THREAD = 4  # A batch waits for its slowest reply, so it has several for each thread.


@dataclass
class Llm(BaseEstimator):
    """A language model that is prompted with the task, the classes and one text.

    It needs the extra `llm`. The texts go to the server at OPENAI_BASE_URL, with
    the key in OPENAI_API_KEY. Replies are kept in tbench's cache. A reply that
    names no class, or several, is no answer.

    Parameters
    ----------
    model : str, default=''
        The name that the server knows the model by. It must be given.
    shots : int, default=0
        The number of training cases of each class that the prompt shows.
    prompt : str or None, default=None
        A file with a template, in which {task}, {classes}, {examples} and {text}
        are filled in.
    concurrency : int, default=4
        The number of requests that are under way at once.
    max_tokens : int or None, default=None
        The longest reply, thinking included. By default it is 128, and there is no
        limit for a model that spends those on thinking.
    timeout : float, default=300
        The seconds to wait for a reply before asking again.
    random_state : int, default=0
        The seed by which the examples are drawn. A run sets it from --seed.

    Examples
    --------
    >>> from tbench.classifiers.llm import Llm
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["English", "English", "French", "French"]
    >>> classifier = Llm(model="llama3.2", shots=1)
    >>> predictions = classifier.fit(texts, labels).predict(["the rat"])
    """

    model: str = ""
    shots: int = 0
    prompt: str | None = None
    concurrency: int = 4
    max_tokens: int | None = None
    timeout: float = 300
    random_state: int = 0

    version = 1
    pretrained = True
    afresh = False

    def __post_init__(self) -> None:
        if not isinstance(self.model, str):
            raise ValueError(f"model must be a name, so put {self.model!r} in quotes")
        check_number("shots", self.shots, 0, whole=True)
        check_number("concurrency", self.concurrency, 1, 256, whole=True)
        check_number("timeout", self.timeout, 0.01)
        if self.max_tokens is not None:
            check_number("max_tokens", self.max_tokens, 1, whole=True)
        self.prompt_template = (
            TEMPLATE if self.prompt is None else _read_template(Path(str(self.prompt)), self.shots > 0)
        )

    @property
    def zero_shot(self) -> bool:
        """Whether it needs no training cases."""
        return self.shots == 0

    @property
    def checkpoint_every(self) -> int:
        """The number of texts that `predict` should be given at a time."""
        return _REQUESTS_PER_THREAD * self.concurrency

    @property
    def depends_on(self) -> str | None:
        """The template's file, whose contents decide the results."""
        return None if self.prompt is None else str(self.prompt)

    @property
    def sends_texts_to(self) -> str:
        """The server's address, or "" if nothing can be sent yet."""
        return server_address() if self.model else ""

    def fit(self, texts: Sequence[str], labels: Sequence[str], task: Any = None) -> Self:
        """Write all of the prompt but its text, and return the classifier. This sends nothing.

        `task` has a `description`, and `classes`, from each label to its description. Without it, the model is told
        only the labels.
        """
        if not self.model:
            raise ValueError("no model is named. Write llm:model=NAME, with a name that your server knows")
        labels = [str(label) for label in as_list(labels)]
        described = dict(task.classes) if task else dict.fromkeys(sorted(set(labels)), "")
        self.classes_ = list(described)
        examples = self._draw_examples(as_texts(texts), labels)
        self.fields_ = {
            "task": (task and task.description) or _DEFAULT_TASK,
            "classes": "\n".join(
                f"- {label}: {words}" if words else f"- {label}" for label, words in described.items()
            ),
            "examples": "\n\n".join(f"Text: {text}\nClass: {label}" for text, label in examples),
        }
        self._chat = Chat(self.model, self.max_tokens, self.timeout)
        return self

    def predict(self, texts: Sequence[str]) -> list[str | None]:
        """Return the class that the model names for each text, or None where it names none or several.

        `replies_` then says what came of each request.
        """
        prompts = [_fill(self.prompt_template, self.fields_ | {"text": text}) for text in as_texts(texts)]
        self.replies_ = self._chat.ask(prompts, self.concurrency, self.afresh)
        if any(reply.get("at_own_temperature") for reply in self.replies_):
            warnings.warn("The model refuses temperature 0, so its replies were sampled, and may vary.", stacklevel=2)
        return [self._answer(reply) for reply in self.replies_]

    def score(self, texts: Sequence[str], labels: Sequence[str]) -> float:
        """Return the accuracy, for scikit-learn's searches."""
        return fmean(label == str(true) for label, true in zip(self.predict(texts), as_list(labels), strict=True))

    def _draw_examples(self, texts: list[str], labels: list[str]) -> list[tuple[str, str]]:
        """Return `shots` cases of each class, in a random order, since a model favours the classes that come last."""
        rng = random.Random(self.random_state)
        by_class: dict[str, list[tuple[str, str]]] = {label: [] for label in self.classes_}
        for text, label in sorted(zip(texts, labels, strict=True), key=lambda _: rng.random()):
            by_class[label].append((text, label))
        if any(len(cases) < self.shots for cases in by_class.values()):
            warnings.warn(
                f"A class has fewer than {self.shots} training cases, so it has fewer examples.", stacklevel=3
            )
        return sorted((case for cases in by_class.values() for case in cases[: self.shots]), key=lambda _: rng.random())

    def _answer(self, reply: Reply) -> str | None:
        """Return the one class that a reply names, or else note in the reply why it is no answer."""
        named = named_classes(reply["text"], self.classes_)
        if len(named) == 1 and "unanswered" not in reply:
            return named[0]
        fault = "names several classes" if named else "names no class" if reply["text"].strip() else "is empty"
        reply.setdefault("unanswered", f"the reply {fault}")
        return None


def _read_template(path: Path, has_examples: bool) -> str:
    try:
        template = path.read_text("utf-8-sig").strip()
    except OSError as error:
        raise ValueError(
            f"prompt must name a file with a template, and {path} can't be read: {error.strerror}"
        ) from None
    except UnicodeError:
        template = "\0"
    if "\0" in template:
        raise ValueError(f"{path} is not in UTF-8. Save it in that encoding")
    fields = [name for name, _ in _FIELD.findall(template)]
    if unknown := [name for name in fields if name not in _FIELDS]:
        raise ValueError(f"{path} has {{{unknown[0]}}}, but the fields are {{{'}, {'.join(_FIELDS)}}}")
    for name in ("text", "examples") if has_examples else ("text",):
        if name not in fields:
            raise ValueError(f"{path} has no {{{name}}}, so the model would never see the {name}")
    return template


def _fill(template: str, fields: dict[str, str]) -> str:
    """Fill in the fields in one pass, so that braces in a text stay as they are. An empty field leaves no gap."""

    def filled(match: re.Match[str]) -> str:
        return "" if match[1] == "examples" and not fields["examples"] else fields[match[1]] + match[2]

    return _FIELD.sub(filled, template)
