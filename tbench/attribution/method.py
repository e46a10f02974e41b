"""Say how an attribution was made, in a paragraph that can be copied into a paper."""

import re
from collections.abc import Iterator

from tbench.attribution.scoring import AttributionDataset, FinalModel
from tbench.attribution.verdicts import AttributionOptions, AttributionResults
from tbench.errors import counted, listed
from tbench.model import Size, names_by_class, split_size
from tbench.paths import short_path
from tbench.version import VERSION


def method_paragraph(results: AttributionResults, options: AttributionOptions) -> str:
    """Return the paragraph. It states the method and its settings, and none of the findings."""
    by_candidate = names_by_class(results.training_works)
    candidates = listed(f"{label} ({counted(len(works), 'work')})" for label, works in by_candidate.items())
    texts = "text was" if len(results.texts) == 1 else "texts were"
    sentences = [
        f"The questioned {texts} compared with known works by {candidates}, using tbench {VERSION} with seed "
        f"{options.seed}."
    ]
    if results.dataset and results.model:
        sentences += _ranking_sentences(results.dataset, results.model)
    if (windowing := options.windowing) and windowing.size:
        step = f", at steps of {_size(windowing.step)}" if windowing.step else ""
        sentences.append(
            f"Windows of {_size(windowing.size)} were also scored{step}. The segments are the most probable sequence "
            "of candidates for those windows, with a penalty for each change of hand."
        )
    return " ".join([*sentences, _grounds(results, options)])


def _ranking_sentences(dataset: AttributionDataset, model: FinalModel) -> Iterator[str]:
    pretext, n_words = dataset.pretext, dataset.design.setting.mask
    steps = ["normalised (in spacing, quotation marks and dashes)"] if pretext.normalise else []
    steps += [] if pretext.keep_case else ["put in lower case"]
    steps += [f"masked but for the {n_words:,} commonest words"] if n_words else []
    steps += ["scored whole" if pretext.whole_works else f"cut into pieces of about {_size(pretext.case_size)}"]
    yield f"All the texts were {listed(steps)}."
    description = re.sub("^(An?|The) ", lambda article: article[0].lower(), model.description.removesuffix("."))
    chosen = listed(f"{key} = {value}" for key, value in model.chosen.items()) if model.chosen else ""
    yield (
        f"The candidates were ranked by their {'' if pretext.whole_works else 'mean '}score under the classifier "
        f"{short_path(model.reference.name)}{description and f' ({description})'}"
        f"{chosen and f', for which tuning chose {chosen}'}."
    )
    yield (
        "Its accuracy was measured on held-out known works, cut to the length of the questioned text. The confidence "
        "is a probability calibrated on those same pieces, by temperature scaling."
    )


def _grounds(results: AttributionResults, options: AttributionOptions) -> str:
    if options.closed:
        return "The author was assumed to be among the candidates."
    if not options.impostors:
        return "Whether the author is among the candidates was not tested, so the ranking is no attribution."
    return (
        f"A verdict had to pass a test against {counted(len(names_by_class(results.impostors)), 'other author')} from "
        f"{options.impostors.info.name}, adapted from the impostors method of Koppel and Winter (2014). Its threshold "
        "was set so that about one text in ten by anyone else would pass."
    )


def _size(size: Size) -> str:
    return counted(*split_size(size))
