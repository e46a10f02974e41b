"""Tell the user what a classifier is about to send to a server, and afterwards what came of it."""

from collections import Counter
from collections.abc import Sequence

from tbench.errors import counted
from tbench.model_selection.dataset import Dataset
from tbench.plugins.contract import Reply
from tbench.plugins.fingerprints import Identity
from tbench.privacy import hide_in_data
from tbench.runner.plan import ClassifierSpec
from tbench.terminal import notify, one_line

_MOST_QUOTED, _LONGEST_QUOTED = 3, 80


def trial_title(spec: ClassifierSpec, dataset: Dataset) -> str:
    """Return the words by which a notice or a progress bar names a trial."""
    return f"{spec.name} on {dataset.info.full_name}" + (f", seed {dataset.seed}" if dataset.seed else "")


def announce_requests(spec: ClassifierSpec, dataset: Dataset, afresh: bool) -> None:
    """Say where a trial's texts are going and how many, those of tuning included, if the classifier sends them."""
    if not (isinstance(spec.identity, Identity) and spec.identity.destination):
        return
    folds = [fold for fold, cases in enumerate(dataset.tests) if cases]
    n_texts = len(dataset.tested)
    if spec.tuning:
        n_texts += len(spec.candidates) * sum(len(dataset.for_tuning(fold).tested) for fold in folds)
    requests = counted(n_texts, "request")
    what = f"asking afresh, so sending {requests}" if afresh else f"sending up to {requests}"
    notify(f"{trial_title(spec, dataset)}: {what}, one for each text, to {spec.identity.destination}")


def report_replies(title: str, final: Sequence[Reply], inner: Sequence[Reply]) -> None:
    """Give the tokens that a trial used, and count the reasons why test cases have no answer, with a few replies.

    The `inner` replies are those of tuning.
    """
    if not (replies := [*final, *inner]):
        return
    sent = [reply for reply in replies if not reply.cached]
    n_input, n_output = sum(each.input_tokens for each in sent), sum(each.output_tokens for each in sent)
    sentences = [f"sent {counted(len(sent), 'request')}"]
    sentences[0] += f", and used {n_input:,} input and {n_output:,} output tokens." if n_input or n_output else "."
    if n_kept := len(replies) - len(sent):
        sentences.append(f"For {counted(n_kept, 'text')} an earlier reply had been kept.")
    if models := reported_models(replies):
        sentences.append(f"The server reported the model {' and '.join(models)}.")
    notify(f"{title}: {' '.join(sentences)}")
    for reason, count in Counter(reply.unanswered for reply in final if reply.unanswered).most_common():
        texts = dict.fromkeys(one_line(reply.text) for reply in final if reply.unanswered == reason)
        quoted = [_quoted(text) for text in texts if text][:_MOST_QUOTED]
        examples = "".join(f"\n  {each}" for each in quoted)
        notify(f"{title}: in {counted(count, 'case')} {reason}{', such as:' if quoted else '.'}{examples}")


def reported_models(replies: Sequence[Reply]) -> tuple[str, ...]:
    """Return the models that the replies name, without secrets or folders."""
    return tuple(hide_in_data(sorted({reply.model for reply in replies if reply.model})))


def _quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= _LONGEST_QUOTED else f'"{text[:_LONGEST_QUOTED]}..."'
