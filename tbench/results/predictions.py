"""Join a result's predictions to the texts of its cases, under the ids that `tbench export` gives them."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from tbench.data.catalogue import Entry
from tbench.data.download import DownloadCache
from tbench.errors import TbenchError
from tbench.model_selection.dataset import Dataset, in_order_of_result
from tbench.model_selection.prepare import prepare
from tbench.results.export import cases_with_ids
from tbench.results.record import Result, is_on_cases_of
from tbench.terminal import no_notices


class Prediction(Struct, frozen=True):
    """One test case with its prediction. `margin` is the lead of the best score over the next."""

    id: int
    work: str
    fold: int
    label: str
    predicted: str | None
    correct: bool
    margin: float | None
    text: str


def with_texts(results: Sequence[Result], entry: Entry) -> Iterator[list[Prediction]]:
    """Yield the predictions of each result, with their texts. The results must share a problem and a setting.

    A result holds no text, so the problem is read again. An error is raised if its cases have changed since.
    """
    with no_notices():
        design = prepare(entry, DownloadCache(), results[0].trial.setting)
    for result in results:
        cases = result.cases
        listed = in_order_of_result(cases_with_ids(Dataset(design, result.seed)))
        if not is_on_cases_of(result, design.fingerprint, [c.work for c in listed], [c.fold or 0 for c in listed]):
            raise TbenchError(
                f"{result.problem.full_name} has changed since {result.classifier.name} was run on it, so its texts "
                "are no longer those of the result. Run it again."
            )
        margins: Sequence[float | None] = cases.margin or [None] * len(listed)
        yield [
            Prediction(case.id, case.work, fold, case.label, predicted, predicted == case.label, margin, case.text)
            for case, fold, predicted, margin in zip(listed, cases.fold, cases.predicted, margins, strict=True)
        ]
