import re
from pathlib import Path

import tbench
from support.results import store
from tbench.model import ClassifierInfo, Pretext, ProblemInfo, Setting


def words_in(figure):
    return re.findall(r">([^<>]+)</text>", Path(f"paper/{figure}.svg").read_text())


def numbers_in(figure):
    return [int(word) for word in words_in(figure) if word.isdigit()]


def test_the_axis_of_intervals_fits_them_and_no_dummy_stretches_it():
    store("p", "a", 0.9)
    store("p", "b", 0.93)
    store("p", ClassifierInfo("guess", dummy=True), 0.5)
    comparison = tbench.report()
    comparison.save("paper")
    ends = [100 * end for each in comparison.to_dict()["within"][0]["standings"][:2] for end in each["interval"]]
    ticks = numbers_in("intervals")
    assert 70 <= min(ticks) <= min(ends) and max(ends) <= max(ticks) <= 100
    assert "dotted" not in Path("paper/figures.tex").read_text()


def test_a_curve_comes_first_and_its_panels_share_their_axes():
    for problem, level in (("p", 0.3), ("q", 0.8)):
        for step, size in enumerate((300, 700)):
            info, cutting = ProblemInfo(problem, variant=f"{size}-byte cases"), Pretext(case_size=size)
            for name in "ab":
                store(
                    info,
                    name,
                    level + step / 10,
                    setting=Setting(case_size=size),
                    pretext=cutting,
                    fingerprint=info.full_name,
                )
    tbench.report().save("paper")
    first = Path("paper/figures.tex").read_text().partition(r"\end{figure")[0]
    assert r"\begin{figure*}" in first and "fig:curve-case-size" in first
    markdown = Path("paper/report.md").read_text()
    assert markdown.index("curve-case-size.svg") < markdown.index("\n| ")
    scores = [number for number in numbers_in("curve-case-size") if number <= 100]
    assert scores == sorted(set(scores)) and scores[0] <= 30 and scores[-1] >= 80
