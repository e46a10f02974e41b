"""Write the working classifier or problem that `tbench new` gives a user to start from. Nothing is replaced."""

import keyword
import re
from pathlib import Path

from tbench.data.catalogue import is_spec, name_of
from tbench.errors import TbenchError
from tbench.model import Duplicates, ReadOptions
from tbench.output import write_new
from tbench.plugins import registry

_PYTHON_CLASS = '''from collections import Counter


class {name}:
    """A rule that picks the class which makes most use of a text's words.

    Replace it with your own method. A report's methods section quotes the sentence above.
    """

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

_LLM_CLASS = '''import re


class {name}:
    """A language model that is told the task, and is asked for each text's label."""

    zero_shot = True  # fit gets no texts or labels. Take this out to put training cases in the prompt.
    checkpoint_every = 10  # predict gets this many texts at a time, and a run that is stopped keeps their answers.

    def fit(self, texts, labels, task):
        self.classes_ = list(task.classes)
        lines = [f"{{label}}: {{meaning}}" if meaning else label for label, meaning in task.classes.items()]
        self.instructions_ = "\\n".join([task.description, "Answer with one of these labels alone.", *lines]).strip()
        self.class_words_ = [set(words(line)) for line in lines]
        return self

    def ask(self, instructions, text):
        """Return the model's reply. Replace this with a call to your model, and read its key from os.environ."""
        shared = [len(each.intersection(words(text))) for each in self.class_words_]
        return self.classes_[shared.index(max(shared))]  # Until then, the class that shares most words with the text.

    def predict(self, texts):
        return [self.label_in(self.ask(self.instructions_, text)) for text in texts]

    def label_in(self, reply):
        """Return the label that the reply is, whatever its case and punctuation, or else None, which is no answer."""
        if reply in self.classes_:
            return reply
        matches = [label for label in self.classes_ if words(label) == words(reply or "")]
        return matches[0] if len(matches) == 1 else None


def words(text):
    return re.findall(r"[^\\W_]+", text.casefold())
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


def write_classifier(name: str, language: str, is_llm: bool) -> tuple[Path, str]:
    """Write a classifier in "python" or "r". Return its path, and what to call it on the command line."""
    if is_llm and language == "r":
        raise TbenchError("--llm writes Python, since a program is not told the task. Leave out --language.")
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", name) or name == "all":
        raise TbenchError(f"'{name}' can't name a classifier. Use letters, digits, - and _, and begin with a letter.")
    if claims := registry.registered().get(registry.name_key(name)):
        raise TbenchError(f"There is already a classifier called '{name}' ({claims[0].origin}). Choose another name.")
    in_checkout = registry.is_tbench_checkout()
    folder = Path() if in_checkout else registry.DROP_IN_FOLDER
    if language == "r":
        path = folder / f"{name}.R"
        write_new(path, _R_SCRIPT)
        return path, f'"command:run=Rscript {path.as_posix()}"'
    path = folder / f"{name}.py"
    write_new(path, (_LLM_CLASS if is_llm else _PYTHON_CLASS).format(name=_class_name(name)))
    return path, path.name if in_checkout else name


def _class_name(name: str) -> str:
    """Return the name in CamelCase, with an ending if it would clash with a keyword or the template's import."""
    joined = "".join(part[:1].upper() + part[1:] for part in re.split("[-_]", name))
    return f"{joined}Classifier" if keyword.iskeyword(joined) or joined == "Counter" else joined


def write_spec(source: Path, output: Path | None, reading: ReadOptions, duplicates: Duplicates | None) -> Path:
    """Write a YAML spec for the folder or table at `source`, and return its path."""
    from tbench.data.specs.draft import draft_spec

    if reading.texts:
        raise TbenchError("--texts replaces the texts of a spec. Give your own as PATH.")
    if is_spec(source):
        raise TbenchError(f"{source} is a spec already. Give a folder or a table.")
    name = name_of(source)
    path = output or Path(f"{name}.yaml")
    if not is_spec(path):
        raise TbenchError(f"{path}: a spec's name must end in .yaml.")
    write_new(path, draft_spec(source, name, path.parent, reading, duplicates))
    return path
