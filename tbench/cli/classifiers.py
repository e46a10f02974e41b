"""tbench check

tbench new classifier
"""

import keyword
import re
from pathlib import Path

import click

from tbench.cli import options
from tbench.errors import TbenchError
from tbench.output import write_new
from tbench.terminal import notify, one_line


@click.command()
@click.argument("classifier")
@options.timeout
@options.output_format()
def check(classifier: str, timeout: float | None, output_format: str) -> int:
    """Fit a classifier on generated texts, and look for faults that would spoil its scores."""
    from msgspec import to_builtins

    from tbench.options import RunOptions
    from tbench.plugins import registry
    from tbench.plugins.checks import CheckResult, check_classifier
    from tbench.runner.calls import Failure
    from tbench.runner.executors import LocalExecutor

    reference = registry.resolve(classifier)
    with LocalExecutor(RunOptions(timeout=timeout)) as local:
        identity = local.identify(reference)
        if isinstance(identity, Failure):
            verdicts: list[CheckResult] | Failure = identity
        else:
            for notice in identity.notices:
                notify(notice)
            verdicts = local.call(reference, check_classifier, isolated=identity.isolated)
    if isinstance(verdicts, Failure):
        notify(verdicts.details)
        verdicts = [CheckResult("loads and runs", verdicts.reason)]
    if output_format == "json":
        options.print_json(to_builtins(verdicts))
    else:
        for verdict in verdicts:
            click.echo(
                f"FAIL  {verdict.check}: {one_line(verdict.fault)}" if verdict.fault else f"ok    {verdict.check}"
            )
    return int(any(verdict.fault for verdict in verdicts))


_CLASSIFIER = '''from collections import Counter


class {name}:
    """Picks the class that makes most use of a text's words. Replace it with your own method."""

    def __init__(self, common_words=200):  # Set on the command line as :common_words=50
        self.common_words = common_words

    def fit(self, texts, labels):
        counts = {{label: Counter() for label in sorted(set(labels))}}
        for text, label in zip(texts, labels, strict=True):
            counts[label].update(text.split())
        self.classes_ = list(counts)
        self.profiles_ = [{{word for word, _ in words.most_common(self.common_words)}} for words in counts.values()]
        return self

    def decision_function(self, texts):  # Optional. A row a text, and a column for each of classes_.
        return [[sum(word in profile for word in text.split()) for profile in self.profiles_] for text in texts]

    def predict(self, texts):
        return [self.classes_[scores.index(max(scores))] for scores in self.decision_function(texts)]
'''

_R_SCRIPT = r"""# Multinomial naive Bayes on words. Replace it with your own method. It needs the package jsonlite.
# tbench runs it once a fold, as: Rscript SCRIPT TRAIN TEST OUTPUT
files <- tail(commandArgs(trailingOnly = TRUE), 3)
set.seed(as.integer(Sys.getenv("TBENCH_SEED", "0")))

train <- jsonlite::stream_in(file(files[1]), verbose = FALSE)  # Columns: text, label, work
test <- jsonlite::stream_in(file(files[2]), verbose = FALSE)  # Column: text

words <- function(texts) strsplit(texts, "[[:space:]]+")

train_words <- words(train$text)
vocabulary <- unique(unlist(train_words))
classes <- sort(unique(train$label), method = "radix")
log_shares <- vapply(seq_along(classes), function(class) {
  used <- match(unlist(train_words[train$label == classes[class]]), vocabulary)
  counts <- tabulate(used, length(vocabulary)) + 0.5
  log(counts / sum(counts))
}, numeric(length(vocabulary)))

predicted <- vapply(words(test$text), function(text) {
  known <- na.omit(match(text, vocabulary))
  classes[which.max(colSums(log_shares[known, , drop = FALSE]))]
}, character(1))

# A label a line, in UTF-8. An empty line is no answer.
writeLines(enc2utf8(predicted), files[3], useBytes = TRUE)
"""


@click.command()
@click.argument("name")
@click.option(
    "--language",
    type=click.Choice(["python", "r"], case_sensitive=False),
    default="python",
    show_default=True,
    help="For R, write a script that the command classifier runs.",
)
def classifier(name: str, language: str) -> None:
    """Write ./classifiers/NAME.py or NAME.R, which runs at once."""
    from tbench.plugins import registry

    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", name) or name == "all":
        raise TbenchError(f"'{name}' can't name a classifier. Use letters, digits, - and _, and begin with a letter.")
    if claims := registry.registered().get(registry.name_key(name)):
        raise TbenchError(f"There is already a classifier called '{name}' ({claims[0].origin}). Choose another name.")
    in_checkout = registry.is_tbench_checkout()
    folder = Path() if in_checkout else registry.DROP_IN_FOLDER
    if language == "r":
        path = folder / f"{name}.R"
        write_new(path, _R_SCRIPT)
        reference = f'"command:run=Rscript {path.as_posix()}"'
    else:
        path = folder / f"{name}.py"
        write_new(path, _CLASSIFIER.format(name=_class_name(name)))
        reference = path.name if in_checkout else name
    click.echo(f"Wrote {path}. Try:\n  tbench check {reference}\n  tbench run -c {reference} --dev")


def _class_name(name: str) -> str:
    joined = "".join(part[:1].upper() + part[1:] for part in re.split("[-_]", name))
    return f"{joined}Classifier" if keyword.iskeyword(joined) or joined == "Counter" else joined
