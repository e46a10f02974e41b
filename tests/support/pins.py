"""Pin what each built-in predicts and scores, together with its version.

Results of one version of a built-in are treated as comparable, so its outputs may change only if its version is raised.
After raising it, or to pin a new built-in or a new entry of VARIANTS, run:

    python tests/support/pins.py NAME...

The texts are generated here, and not by the other tests' generator, because a change to them would spoil every pin.
"""

import json
import random
import shlex
import sys
import tempfile
import warnings
import zlib
from contextlib import nullcontext
from importlib import metadata
from inspect import signature
from itertools import accumulate
from pathlib import Path
from unittest import mock

import numpy as np

PINS = Path(__file__).parents[1] / "classifiers" / "pins"
RENEW = "python tests/support/pins.py"
BUILT_INS = {
    point.name: point
    for point in metadata.entry_points(group="tbench.classifiers")
    if point.module.startswith("tbench.classifiers.")
}

# Scores may differ by this share of their mean range over the classes. Other builds of BLAS round differently, and an
# iterative solver magnifies that.
TOLERANCE = 1e-3

# Each built-in is pinned with its defaults on every corpus, and with these parameters on the first.
VARIANTS = {
    "markov": [{"order": 2, "drop_capitals": False}, {"average": True, "keep_accents": True}, {"alphabet": "own"}],
    "markov-frequent": [{"words": 20}],
    "naive-bayes": [{"smoothing": 0.1}],
    "burrows-delta": [{"words": 30, "culling": 40}],
    "svm": [{"shortest": 1, "longest": 3, "min_cases": 5, "c": 0.1}],
    "nbsvm": [{"longest": 1, "smoothing": 0.5, "c": 0.1, "beta": 0.75}],
    "ppm": [{"order": 2, "discount": 0.5}],
    "ppm-centred": [{"folds": 2, "random_state": 1}],
    "ensemble": [{"folds": 2, "priors": "training", "random_state": 1}],
    "llm": [{"shots": 2}, {"shots": 2, "random_state": 1}],
    "random": [{"random_state": 1}],
}

# Each corpus has its letters, the longest word, the words in a case, the cases in a work, and the works of each class.
CORPORA = {
    "books": ("etaoinshrdlucmfwyéüßł", 8, 130, 3, (6, 3, 1)),
    "rows": ("αεοιντσρκπμλυηωδάέ", 6, 8, 1, (900, 400)),
    "ideographs": ("".join(map(chr, range(0x4E00, 0x4F00))), 2, 60, 2, (2, 3, 2, 2)),
}

# This program's labels depend on everything that `command` hands it.
PROGRAM = """
import json, os, sys, zlib
train, test = ([json.loads(line) for line in open(name)] for name in sys.argv[1:3])
seen = json.dumps([train, os.environ["TBENCH_SEED"]], sort_keys=True)
labels = [train[zlib.crc32((seen + case["text"]).encode()) % len(train)]["label"] for case in test]
open(sys.argv[3], "w").write("\\n".join(labels))
"""


class Chat:
    """It stands in for the server of `llm`, with replies that depend on every character of the prompt."""

    def __init__(self, *settings):
        pass

    def ask(self, prompts, *settings):
        replies = ["a", "**B**", "It is a.", "b!", "a or b", "It is not b."]
        return [{"text": replies[zlib.crc32(prompt.encode()) % len(replies)]} for prompt in prompts]


def generate(corpus):
    """Return the training texts, their labels and their works, and the texts to classify."""
    letters, longest, words, cases, works_by_class = CORPORA[corpus]
    rng = random.Random(corpus)

    def pick(items, weights=None):
        return rng.choices(items, cum_weights=weights)[0]

    vocabulary = ["".join(pick(letters) for _ in range(pick(range(1, longest + 1)))) for _ in range(700)]
    vocabulary[5::7] = [word.capitalize() for word in vocabulary[5::7]]
    vocabulary[8:12] = ["1848", "NATO", "so,", "end."]
    weights = [list(accumulate(rng.random() / rank for rank in range(1, 701))) for _ in works_by_class]

    def write(target):
        return " ".join(pick(vocabulary, weights[target]) for _ in range(words))

    train = [
        (write(target), "abcd"[target], f"{target} {work}")
        for target, works in enumerate(works_by_class)
        for work in range(works)
        for _ in range(cases)
    ]
    return *map(list, zip(*train, strict=True)), [write(number % len(weights)) for number in range(6)]


def save_encoder(folder, classes):
    """Save a tiny model with every weight set here and no dropout, so that PyTorch's random numbers play no part."""
    import torch
    import transformers

    letters = "etaoinshrdlucmfwy"
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}
    dropout = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
    config = transformers.BertConfig(vocab_size=len(tokens), num_labels=classes, **sizes, **dropout)
    model = transformers.BertForSequenceClassification(config)
    for name, weights in model.named_parameters():
        rng = random.Random(name)
        weights.data = torch.tensor([4 * rng.random() - 2 for _ in range(weights.numel())]).view(weights.shape)
    model.save_pretrained(folder)
    numbers = {token: number for number, token in enumerate(tokens)}
    transformers.BertTokenizer(numbers, model_max_length=512).save_pretrained(folder)


def outputs(name):
    """Return the built-in's predictions and scores, by corpus and parameters."""
    first, *others = CORPORA
    runs = [(first, parameters) for parameters in [{}, *VARIANTS.get(name, [])]]
    if name not in ("embeddings", "ensemble-embeddings", "transformer"):  # These are slow.
        runs += [(corpus, {}) for corpus in others]
    server = mock.patch("tbench.classifiers.llm.Chat", Chat) if name == "llm" else nullcontext()
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"), server:
        required = {"model": "any"} if name == "llm" else {}
        if name == "command":
            required = {"run": shlex.join([sys.executable, "-S", "-c", PROGRAM])}
        if name == "transformer":
            save_encoder(folder, len(CORPORA[first][-1]))
            required = {"model": folder, "epochs": 2, "learning_rate": 0.003}
        found = {}
        for corpus, parameters in runs:
            run = " ".join([corpus, *(f"{key}={value}" for key, value in parameters.items())])
            found[run] = _fit_and_predict(BUILT_INS[name].load()(**required, **parameters), *generate(corpus))
        return found


def _fit_and_predict(classifier, texts, labels, works, new_texts):
    classifier.fit(texts, labels, **({"groups": works} if "groups" in signature(classifier.fit).parameters else {}))
    scores = classifier.decision_function(new_texts).round(7) if hasattr(classifier, "decision_function") else []
    return {"predictions": classifier.predict(new_texts), "scores": np.array(scores).tolist()}


def _agree(pinned, found):
    old, new = np.array(pinned["scores"]), np.array(found["scores"])
    if pinned["predictions"] != found["predictions"] or old.shape != new.shape:
        return False
    return not old.size or abs(old - new).max() <= TOLERANCE * np.ptp(old, axis=1).mean()


def _changed(pin, found):
    return [run for run, pinned in pin["outputs"].items() if run not in found or not _agree(pinned, found[run])]


def read(name):
    """Return the built-in's pin, or None."""
    path = PINS / f"{name}.json"
    return json.loads(path.read_bytes()) if path.exists() else None


def check_version(name):
    """Fail with an instruction unless the built-in has a pin for its version. This fits nothing."""
    version, pin = vars(BUILT_INS[name].load()).get("version"), read(name)
    assert type(version) is int, f"{name} has no version of its own. Write `version = 1` in its class."
    assert pin, f"{name} has no pin. Run: {RENEW} {name}"
    assert version == pin["version"], f"{name} is at version {version}, and its pin is not. Run: {RENEW} {name}"


def check(name):
    """Fail with an instruction unless the built-in gives the outputs that are pinned for its version."""
    check_version(name)
    pin, found = read(name), outputs(name)
    assert not (changed := _changed(pin, found)), (
        f"The predictions or scores of {name} have changed, on: {'; '.join(changed)}. If that is not meant, undo it. "
        f"If it is, write `version = {pin['version'] + 1}` in its class, and run: {RENEW} {name}"
    )
    assert found.keys() == pin["outputs"].keys(), f"{name} has a variant with no pin. Run: {RENEW} {name}"


def renew(name):
    """Write the built-in's pin. Unless its version was raised, new variants are added and nothing is replaced."""
    if name not in BUILT_INS:
        sys.exit(f"{name} is not a built-in. If it is new, list it in pyproject.toml and install tbench again.")
    version, pin, found = BUILT_INS[name].load().version, read(name), outputs(name)
    if pin and version <= pin["version"]:
        if version < pin["version"] or _changed(pin, found) or found.keys() == pin["outputs"].keys():
            sys.exit(f"{name} is pinned at version {pin['version']}. To renew its pin, first raise its version.")
        found |= pin["outputs"]
    lines = ",\n".join(f"  {json.dumps(run)}: {json.dumps(values)}" for run, values in found.items())
    (PINS / f"{name}.json").write_text(f'{{"version": {version}, "outputs": {{\n{lines}\n}}}}\n')
    print(f"Pinned {name} at version {version}.")


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    for argument in sys.argv[1:]:
        renew(argument)
