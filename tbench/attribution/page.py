"""Write the page that explains each attribution, with its figures and its JSON beside it.

The page's layout and its fixed words are in `reporting/web/attribution.html.jinja`.
"""

import json
import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from string import ascii_letters

import msgspec
from markupsafe import Markup, escape
from msgspec import Struct
from msgspec.structs import replace

from tbench.attribution import summary
from tbench.attribution.components import principal_components
from tbench.attribution.evidence import Comparison, comparisons, count_words, distinctive_words, explain_all
from tbench.attribution.excerpts import DividedText, divide
from tbench.attribution.figures import Palette, map_figure, plot_area, scores_figure
from tbench.attribution.method import method_paragraph
from tbench.attribution.questioned import QuestionedText
from tbench.attribution.verdicts import CHANGE_OF_HAND, NO_GROUNDS, Attribution, AttributionOptions, AttributionResults
from tbench.errors import counted
from tbench.model import names_by_class
from tbench.options import RunOptions
from tbench.output import write_output
from tbench.paths import short_file_names
from tbench.reporting import explanation
from tbench.reporting.blocks import Cell, Figure, Section, Table, applicable, capitalised
from tbench.reporting.html import render_template
from tbench.reporting.images import image, notify_of_missing_glyphs

_PAGE = "attribution.html"
_NEARLY_ALL = 0.99
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_OPTION = re.compile(r"(?<!\S)--(?:closed|impostors|window)\b")
_ONLY_A_RANKING = "Some candidate is closest whoever wrote the text, so this is only a ranking."
_BY_RARITY = "What the text lacks counts too, against the candidate who uses it more."
_TERMS = {
    "confidence": "The confidence is the estimated chance that the closest candidate wrote it, if any of them did.",
    "held-out": "A held-out text is known work that was set aside, and then attributed as if it were questioned.",
    "95% interval": "The interval is the range in which the true rate probably lies.",
    "impostor": "An impostor is another author, who shows how close a stranger can come.",
    "window": "A window is a stretch of the text that is scored apart, and its accuracy is how often the true author "
    "is closest in known texts that short.",
}
_LIKE_WORKS = (
    "The known works are taken to be rightly attributed, and to be like the questioned text in genre and date. If they "
    "are not, the figures on this page are too hopeful."
)


class _Evidence(Struct, frozen=True):
    title: str
    introduction: str
    table: Table
    figure: Figure | None = None


class _File(Struct, frozen=True):
    """The part of the page that is about one file. Its `table` has the ranking, or the segments if the hand changes."""

    number: int
    attribution: Attribution
    headline: str
    trust: list[str]
    terms: list[str]
    table: Table | None
    text: DividedText
    scores: Figure | None
    evidence: list[_Evidence]


def write_page(
    results: AttributionResults,
    options: AttributionOptions,
    run_options: RunOptions,
    folder: Path,
    inputs: Collection[Path],
    overwrite: bool,
) -> Path:
    """Write the page, the JSON and the figures, and return the page's path. A figure has the number of its file."""
    names = short_file_names([each.file for each in results.attributions])
    attributions = [replace(each, file=name) for each, name in zip(results.attributions, names, strict=True)]
    page = _Page(replace(results, attributions=attributions), run_options)
    files = {f"{each.name}.{suffix}": image(each, suffix) for each in page.figures for suffix in ("svg", "pdf")}
    files["attribution.json"] = json.dumps(msgspec.to_builtins(attributions), indent=2).encode()
    files[_PAGE] = page.render(method_paragraph(results, options)).encode()
    write_output(folder, "attribution", files, inputs=inputs, overwrite=overwrite)
    features = [each.feature for explained in page.explanations.values() for each in explained.leading]
    if page.figures:
        notify_of_missing_glyphs([*page.palette.styles, *map(explanation.visible, features)], can_rename=False)
    return folder / _PAGE


class _Page:
    """The page's parts. A candidate's tag gives that candidate's colour to whatever element has it."""

    def __init__(self, results: AttributionResults, run_options: RunOptions) -> None:
        self._results, dataset = results, results.dataset
        candidates = sorted(names_by_class(results.training_works))
        self.palette = Palette(candidates, results.attributions)
        self._tags = {name: f"candidate-{number}" for number, name in enumerate(candidates, 1)}
        self._word_counts: dict[str, Counter[str]] = {}
        pairs = list(zip(results.attributions, results.texts, strict=True))
        self._compared = [comparisons(*pair, dataset.pretext) if dataset else [] for pair in pairs]
        compared = [each for own in self._compared for each in own]
        self.explanations = (
            explain_all(compared, dataset, results.model, run_options) if dataset and results.model else {}
        )
        self._files = [self._file(number, *pair) for number, pair in enumerate(pairs, 1)]
        self._map = self._map_figure()

    @property
    def figures(self) -> list[Figure]:
        evidence = (each.figure for file in self._files for each in file.evidence)
        return list(filter(None, [*(file.scores for file in self._files), *evidence, self._map]))

    def render(self, method: str) -> str:
        first = self._results.attributions[0]
        return render_template(
            "attribution.html.jinja",
            title=f"Who wrote {first.file if len(self._files) == 1 else 'these texts'}?",
            files=self._files,
            trust=[*summary.accuracy_on_whole_works(first), "Each text's own section says how sure its answer is."],
            assumptions=[*summary.assumptions(first), _LIKE_WORKS],
            map=self._map,
            method=method,
            palette=self.palette,
            tags=self._tags,
            plot_area=plot_area,
            capitalised=capitalised,
            as_written=_as_written,
            with_options=_with_options,
        )

    def _file(self, number: int, attribution: Attribution, text: QuestionedText) -> _File:
        divided, compared = divide(attribution, text.original), self._compared[number - 1]
        leaders = {name for each in compared for name in (each.closest, each.rival)}
        scores = scores_figure(f"scores-{number}", divided, leaders, self.palette) if len(divided.windows) > 1 else None
        evidence = [
            self._evidence(f"features-{number}{f'-{part}' if each.is_part else ''}", each, attribution)
            for part, each in enumerate(compared, 1)
        ]
        trust = [_ONLY_A_RANKING] if attribution.reason == NO_GROUNDS else []
        trust += summary.trust_sentences(attribution)
        headline, table = summary.headline(attribution), self._table(attribution, text)
        return _File(number, attribution, headline, trust, _terms(trust), table, divided, scores, evidence)

    def _table(self, attribution: Attribution, text: QuestionedText) -> Table | None:
        if len(attribution.ranking) < 2:
            return None
        if attribution.reason == CHANGE_OF_HAND:
            table = replace(summary.segments_table(attribution), left=3)
        else:
            table, n_cases = summary.ranking_table(attribution), len(text.whole.cases)
            notes = {
                f"The score says how close {attribution.classifier} finds the text to a candidate's known works. "
                "Higher is closer. It is no probability, and only differences between candidates matter.": True,
                "The margin is a candidate's lead in score over the next one.": True,
                f"The text was scored in {n_cases:,} pieces, called cases, and a candidate wins those in which it is "
                "closest.": n_cases > 1,
            }
            table = replace(table, notes=applicable(notes))
            if n_cases == 1:  # A share of one case would only look like certainty.
                table = replace(table, header=table.header[:-1], sections=[[row[:-1] for row in table.rows]])
        rows = [[Cell(name.text, tags=self._tags[name.text]), *others] for name, *others in table.rows]
        return replace(table, sections=[rows])

    def _evidence(self, name: str, compared: Comparison, attribution: Attribution) -> _Evidence:
        closest, rival, classifier = compared.closest, compared.rival, attribution.classifier
        subject = f"the part that is closest to {closest}" if compared.is_part else "this text"
        caveat = f"It compares these two alone, so it does not show that {closest} is the author."
        if attribution.too_close and not compared.is_part:
            caveat = "The two are too close to call, so none of this favours either."
        if not (explained := self.explanations.get(compared)):
            introduction = (
                f"This is a description of the texts, not the reasons of {classifier}, which gave none. Subject moves "
                f"words too. {caveat} For a method that gives its own reasons, run again with -c cosine-delta."
            )
            title = f"A description of the words in {subject}"
            return _Evidence(title, introduction, self._words_table(compared))
        offset = f", with a constant of {explained.intercept:+.3g}," if explained.intercept else ""
        introduction = (
            f"These are the method's own reasons. {classifier} weighs "
            f"{counted(len(explained.contributions), 'feature')} of {subject}, and each makes a contribution towards "
            f"{closest} (+) or {rival} (−). Together{offset} they add up to the margin between the two scores, which "
            f"is {explained.difference:+z.3f}. {caveat}"
        )
        table = explanation.table(explained)
        has_remainder = sum(map(len, compared.passage.cases)) < _NEARLY_ALL * len(compared.passage.text)
        further = {
            "In a feature, ␣ is a blank.": any("␣" in row[0].text for row in table.rows),
            "The end of the text fills no whole case, so it is neither scored nor counted.": has_remainder,
        }
        notes = [*table.notes, _BY_RARITY, *applicable(further)]
        figure = explanation.features_figure(explained, (self.palette.colour(closest), self.palette.colour(rival)))
        title = f"Why {classifier} puts {closest} before {rival}"
        title += f", in the part that is closest to {closest}" if compared.is_part else ""
        return _Evidence(title, introduction, replace(table, notes=notes), replace(figure, name=name))

    def _words_table(self, compared: Comparison) -> Table:
        pair = compared.closest, compared.rival
        for candidate in pair:
            if candidate not in self._word_counts:
                own = (work.text for work in self._results.training_works if work.label == candidate)
                self._word_counts[candidate] = count_words("\n".join(own))
        text, first, second = count_words(compared.passage.text), *(self._word_counts[name] for name in pair)
        for_first, for_second = distinctive_words(text, first, second), distinctive_words(text, second, first)
        for_second = {word: [own, one, other] for word, (own, other, one) in for_second.items()}
        sections = [
            Section([[word, *(f"{1000 * rate:.2f}" for rate in words[word])] for word in words], f"More like {name}")
            for name, words in zip(pair, (for_first, for_second), strict=True)
        ]
        caption = "The words that lean most each way, with their occurrences in 1,000 words."
        return Table("words", caption, ["Word", "Text", *pair], sections, notes=[_BY_RARITY])

    def _map_figure(self) -> Figure | None:
        """Return the map, with a point for each text or, where the hand changes, for each hand's part."""
        results, points = self._results, []
        key = ["A star has its text's number on this page."] if len(self._files) > 1 else []
        for file, text, compared in zip(self._files, results.texts, self._compared, strict=True):
            number = str(file.number) if len(self._files) > 1 else ""
            parts = {
                f"{number}{letter}": each for letter, each in zip(ascii_letters, compared, strict=False) if each.is_part
            }
            key += [f"Star {label} is the part that is closest to {each.closest}." for label, each in parts.items()]
            points += [(label, each.passage) for label, each in parts.items()]
            points += [(number, text.whole)] if text.whole.cases and not parts else []
        # A single candidate's works would fill the map, however unlike the text they were.
        is_alone = len(self._tags) == 1
        works = [*results.training_works, *(results.impostors if is_alone else [])]
        components = principal_components(works, [passage.text for _, passage in points]) if points else None
        if not components:
            return None
        others = "Impostors" if is_alone else "Other candidates"
        figure = map_figure(components, [label for label, _ in points], self.palette, others)
        return replace(figure, caption=" ".join([figure.caption, *key]))


def _terms(sentences: list[str]) -> list[str]:
    """Return the definitions of the terms that these sentences use."""
    return [meaning for term, meaning in _TERMS.items() if any(term in sentence for sentence in sentences)]


def _with_options(sentence: str) -> Markup:
    """Escape a sentence, and mark the command's options in it as code, so that no line breaks within one."""
    return Markup(_OPTION.sub(r"<code>\g<0></code>", str(escape(sentence))))


def _as_written(text: str) -> Markup:
    """Escape questioned text. Its marks of direction stay in force, since each ends with its paragraph."""
    return Markup(_DIRECTION_MARKS.sub(lambda mark: f"&#{ord(mark[0])};", str(escape(text.replace("\f", "")))))
