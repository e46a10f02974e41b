"""How the methods of a report describe each built-in. These stand apart so that a report need import no classifier.

A function gets those stored parameters that it names. Its defaults serve results from before a parameter existed, and
its words must hold for every version. It returns a noun, and then phrases, of which a report leaves out any that are
empty, or that tuning could alter.
"""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath

_TOKENS = {"characters": "character", "words": "word", "pos": "part-of-speech"}
_SINGLE_TOKENS = {"characters": "characters", "words": "words", "pos": "part-of-speech tags"}
_CENTRED = "with scores centred on held-out training texts"


def _features(tokens: str, shortest: int | None, longest: int | None, words: int | None, word_list: str | None) -> str:
    """Name the n-grams that are counted, as in "the 500 commonest character 2- to 5-grams"."""
    shortest = shortest or 1
    longest = longest or shortest
    if longest == 1:
        kind = _SINGLE_TOKENS[tokens]
    elif longest == shortest:
        kind = f"{_TOKENS[tokens]} {longest}-grams"
    else:
        kind = f"{_TOKENS[tokens]} {shortest}- {'and' if longest == shortest + 1 else 'to'} {longest}-grams"
    if word_list:
        return f"the {kind} listed in {PurePath(word_list).name}"
    return f"the {words:,.0f} commonest {kind}" if words else kind


def _delta(
    name: str,
    words: int | None = None,
    culling: float = 0,
    word_list: str | None = None,
    tokens: str = "words",
    shortest: int | None = None,
    longest: int | None = None,
    reference: str = "centroid",
) -> list[str]:
    return [
        name,
        f"on {_features(tokens, shortest, longest, words, word_list)}",
        f"after {culling:g}% culling" if culling else "",
        "with nearest neighbours" if reference == "nearest" else "with class centroids",
    ]


def _svm(
    ending: str,
    tokens: str,
    shortest: int | None = None,
    longest: int | None = None,
    words: int | None = None,
    word_list: str | None = None,
) -> list[str]:
    features = _features(tokens, shortest, longest, words, word_list)
    return ["a linear SVM", f"on tf-idf {'weights of ' if words or word_list else ''}{features}", ending]


def _naive_bayes(
    tokens: str = "words",
    shortest: int | None = None,
    longest: int | None = None,
    words: int | None = None,
    word_list: str | None = None,
) -> list[str]:
    return ["multinomial naive Bayes", f"on {_features(tokens, shortest, longest, words, word_list)}"]


def _nbsvm(longest: int = 2) -> list[str]:
    return ["a linear SVM on naive Bayes log-count ratios", f"of {_features('words', 1, longest, None, None)}"]


def _markov(
    order: int = 1,
    smoothing: float | None = None,
    drop_capitals: bool = True,
    tokens: str = "characters",
    words: int | None = None,
    word_list: str | None = None,
) -> list[str]:
    if tokens == "characters":
        which = f"the {words:,.0f} commonest " if words else ""
        kind = f"{which}{'uncapitalised ' if drop_capitals else ''}words"
        states = f"the letters of {kind}" if words or drop_capitals else "letters"
    elif tokens == "words":
        states = f"{_features(tokens, 1, 1, words or 100, word_list)} and one state for all others"
    else:
        states = _SINGLE_TOKENS[tokens]
    smoothed = f"with add-{smoothing:g} smoothing" if smoothing else ""
    return ["a Markov chain", f"of order {order:g}", f"on {states}", smoothed]


def _letters(drop_capitals: bool = True) -> list[str]:
    return ["a model of letter frequencies", "in uncapitalised words" if drop_capitals else ""]


def _ppm(ending: str, order: int = 4) -> list[str]:
    return ["a PPM character language model", f"of order {order:g}", ending]


def _ensemble() -> list[str]:
    return ["a stack of an SVM and naive Bayes on character, word, word-shape and word-ending n-grams"]


def _ensemble_embeddings(model: str = "") -> list[str]:
    return [
        "a stack of an SVM and naive Bayes on n-grams, and ridge regression on sentence embeddings",
        f"from {model}",
    ]


def _embeddings(model: str = "") -> list[str]:
    return ["logistic regression on sentence embeddings", f"from {model}"]


def _transformer(model: str = "") -> list[str]:
    return ["a fine-tuned transformer", f"based on {model}"]


def _llm(model: str = "", shots: int = 0) -> list[str]:
    examples = f"with up to {shots:g} {'example' if shots == 1 else 'examples'} of each class" if shots else ""
    return ["a prompted language model", f"({model})", examples]


DESCRIPTIONS: dict[str, Callable[..., list[str]]] = {
    "burrows-delta": partial(_delta, "Burrows's Delta"),
    "cosine-delta": partial(_delta, "Cosine Delta"),
    "eders-delta": partial(_delta, "Eder's Delta"),
    "svm": partial(_svm, "", tokens="characters"),
    "svm-centred": partial(_svm, _CENTRED, tokens="characters"),
    "word-svm": partial(_svm, "", tokens="words"),
    "naive-bayes": _naive_bayes,
    "nbsvm": _nbsvm,
    "markov": _markov,
    "markov-smoothed": _markov,
    "markov-frequent": _markov,
    "letters": _letters,
    "ppm": partial(_ppm, ""),
    "ppm-centred": partial(_ppm, _CENTRED),
    "ensemble": _ensemble,
    "ensemble-embeddings": _ensemble_embeddings,
    "embeddings": _embeddings,
    "transformer": _transformer,
    "llm": _llm,
    "command": lambda: ["an external program"],
    "majority": lambda: ["a baseline that always names the largest class"],
    "random": lambda: ["a baseline that guesses at random"],
}
