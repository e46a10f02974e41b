import base64
import csv
import os
import shlex
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlencode

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

import tbench
from support.results import make_result, store
from support.writing import save
from tbench.model import ClassifierInfo, ProblemInfo
from tbench.results.store import ResultsFolder

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
NAMES = ["<b>x</b>", "</td><script>document.title='run'</script>", "=a_b&50%"]
PROBLEMS = {"p": "aaac", "q": "aaac", "r": "nlp", "s": "nlp"}

pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and chromedriver")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    sandbox = ["no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    for flag in [*flags.split(), "disable-sync", f"user-data-dir={tmp_path_factory.mktemp('profile')}", *sandbox]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as browser:
        yield browser


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    for row, (name, suite) in enumerate(PROBLEMS.items()):
        for column, classifier in enumerate(NAMES):
            store(ProblemInfo(name, suite=suite), classifier, 0.9 - column / 10 + row / 100, folder / "results")
    return save(folder / "report.html", tbench.report(NAMES, results=folder / "results").render("html"))


@pytest.fixture
def page(browser, report):
    browser.get("about:blank")
    browser.get(report.as_uri())
    return browser


def shown(page, selector):
    script = "return [...document.querySelectorAll(arguments[0])].filter(each => each.checkVisibility())"
    return page.execute_script(script, selector)


def texts(page, selector):
    return [each.text for each in shown(page, selector)]


def toggle(page, tag):
    page.find_element(By.CSS_SELECTOR, f"input[value={tag}]").send_keys(Keys.SPACE)


def exported(page, format):
    shown(page, f".scores [data-format={format}]")[0].send_keys(Keys.ENTER)
    area = page.find_element(By.TAG_NAME, "textarea")
    text = area.get_property("value")
    area.send_keys(Keys.ESCAPE)
    return text


def test_the_page_stands_alone_and_names_stay_text(page):
    assert texts(page, ".scores thead th")[1:] == NAMES
    assert page.title.endswith("=a_b&50% on 4 problems of aaac and nlp")
    assert page.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert [image.get_property("naturalWidth") > 0 for image in page.find_elements(By.TAG_NAME, "img")] == [True] * 3
    assert page.get_log("browser") == []


def test_a_suite_and_a_metric_have_their_own_verdict(page, report):
    toggle(page, "s0")
    Select(page.find_element(By.NAME, "metric")).select_by_value("macro-f1")
    alone = tbench.report(NAMES, suite="nlp", metric="macro-f1", results=report.with_name("results"))
    assert texts(page, ".verdict") == [alone.to_dict()["verdict"]]
    assert texts(page, ".scores td:first-child") == ["r", "s", "Mean, nlp (2 of 16)"]


def test_a_choice_that_no_test_covers_gets_the_command_that_does(page, report, cli):
    toggle(page, "c0")
    [notice] = texts(page, ".verdict")
    assert "No test" in notice and not shown(page, ".rank, [data-name=pairs], [data-name=summary]")
    command = shlex.split(page.find_element(By.ID, "command").text)
    data = cli(shlex.join(command[1:]), "--format", "json", "--results", report.with_name("results")).json
    assert [each["name"] for each in data["classifiers"]] == NAMES[1:] and len(data["covered"]) == 4


def test_the_whole_table_is_exported_as_the_command_writes_it(page, report):
    comparison = tbench.report(NAMES, results=report.with_name("results"))
    comparison.save("paper")
    assert exported(page, "latex") == Path("paper/scores.tex").read_text()
    assert exported(page, "markdown") in comparison.render("markdown")


def test_the_table_on_screen_can_be_taken_away(page):
    toggle(page, "c1")
    toggle(page, "s1")
    shown(page, ".scores th button")[1].send_keys(Keys.ENTER)
    header, *rows = csv.reader(exported(page, "csv").splitlines())
    assert header == ["Problem", "<b>x</b>", "'=a_b&50%"]
    assert [row[1:] for row in rows] == [["91.0", "71.0"], ["90.0", "70.0"], ["90.5", "70.5"]]
    markdown, latex = exported(page, "markdown"), exported(page, "latex")
    assert "| Problem | &lt;b&gt;x&lt;/b&gt; | =a\\_b&amp;50% |\n| :-- | --: | --: |\n| *" in markdown
    assert r"=a\_b\&50\% \\" in latex and r"q & 91.0 & 71.0 \\" in latex and r"\label{tab:scores}" in latex
    assert "rank" not in markdown + latex


def test_a_filtered_table_has_only_its_own_notes(browser):
    problems = ProblemInfo("p", suite="aaac", cautions=("It leaks.",)), ProblemInfo("q", suite="nlp")
    for problem in problems:
        for classifier in ("one", "other", ClassifierInfo("big", pretrained=True)):
            store(problem, classifier, 0.8)
    address = save("report.html", tbench.report().render("html")).resolve().as_uri()
    for choice, expected in (("", [1, 1]), ("suite=nlp", [0, 1]), ("classifier=one", [1, 0])):
        browser.get(f"{address}?{choice}")
        for text in (*texts(browser, ".scores .notes"), exported(browser, "latex"), exported(browser, "markdown")):
            assert [text.count("It leaks."), text.count("pretrained")] == expected


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_any_part_of_a_large_table_fits_a_paper_in_two_columns(browser):
    names = [f"Толстой-{number}" for number in range(11)]
    for row in range(40):
        for column, name in enumerate(names):
            store(f"problem {row}", name, 0.5 + column / 100)
    address = save("report.html", tbench.report().render("html")).resolve().as_uri()
    parts = []
    for count in (2, 5, 10):
        browser.get(f"{address}?{urlencode({'classifier': names[:count]}, doseq=True)}")
        parts.append(exported(browser, "latex"))
        assert parts[-1].count("& 50.0") == 42 and f"& {50 + count}.0" not in parts[-1]
    assert ["table*" in part for part in parts] == [False, True, True]
    preamble = r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}"
    save("paper.tex", "\n".join([preamble, *parts, r"\end{document}"]))
    log = subprocess.run(["pdflatex", "-halt-on-error", "paper"], capture_output=True, check=True).stdout
    assert b"Overfull" not in log and b"too large" not in log


def test_each_figure_is_saved_as_the_command_writes_it(page, report, tmp_path):
    tbench.report(NAMES, results=report.with_name("results")).save("paper")
    page.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path / "saved")})
    links = shown(page, "figure a")
    assert len(links) == 2 * len(shown(page, "figure")) > 0
    for link in links:
        link.send_keys(Keys.ENTER)
        saved = tmp_path / "saved" / link.get_attribute("download")
        expected = (tmp_path / "paper" / saved.name).read_bytes()
        WebDriverWait(page, 10, 0.05).until(lambda _, a=saved, b=expected: a.exists() and a.read_bytes() == b)


def test_a_column_sorts_and_its_mean_stays_last(page):
    shown(page, ".scores th button")[1].send_keys(Keys.ENTER)
    assert texts(page, ".scores td:first-child")[:3] == ["q", "p", "Mean, aaac (2 of 15)"]


def test_a_score_leads_to_its_own_errors_and_back(page):
    [score] = shown(page, ".scores a[href='#p1-c2']")
    score.send_keys(Keys.ENTER)
    WebDriverWait(page, 10).until(lambda _: shown(page, "[data-name=q-missed]"))
    assert texts(page, "[data-name$=confusion]") and page.switch_to.active_element.text.startswith("=a_b&50%: 71.0")
    [[_, _, to_b], [_, to_a, _]] = (row.split() for row in texts(page, "[data-name$=confusion] tbody tr"))
    assert int(to_a) + int(to_b) == 29
    shown(page, "#p1-c2 .back")[0].send_keys(Keys.ENTER)
    assert page.switch_to.active_element == score


def test_the_address_keeps_the_choices_and_the_order(page):
    toggle(page, "c1")
    toggle(page, "s0")
    Select(page.find_element(By.NAME, "metric")).select_by_value("macro-f1")
    shown(page, ".scores th button")[1].send_keys(Keys.ENTER)
    address, before = page.current_url, texts(page, ".verdict, .scores .caption, .scores tr")
    page.get("about:blank")
    page.get(address)
    assert texts(page, ".verdict, .scores .caption, .scores tr") == before
    assert texts(page, ".scores td:first-child")[:2] == ["s", "r"] and "Macro F1 (%)" in " ".join(before)
    assert texts(page, ".scores thead th")[1:] == NAMES[::2] and page.get_log("browser") == []


def test_back_returns_to_each_place_that_the_reader_left(page):
    places = []
    for selector, anchor in ((".scores a[href='#p1']", "p1"), ("#p1 table a[href='#p1-c2']", "p1-c2")):
        [link] = shown(page, selector)
        page.execute_script("arguments[0].scrollIntoView({block: 'center'})", link)
        places.append((link, page.execute_script("return scrollY")))
        link.click()
        WebDriverWait(page, 10, 0.05).until(lambda _, anchor=anchor: shown(page, f"#{anchor}[open]"))
    is_back = "return document.activeElement === arguments[0] && Math.abs(scrollY - arguments[1]) < 16"
    for place in reversed(places):
        page.back()
        WebDriverWait(page, 10, 0.05).until(lambda _, place=place: page.execute_script(is_back, *place))


def test_details_say_that_they_are_not_in_the_chosen_metric(page):
    for metric, notices in (("balanced-accuracy", 0), ("macro-f1", 1)):
        Select(page.find_element(By.NAME, "metric")).select_by_value(metric)
        shown(page, ".scores a[href='#p1-c2']")[0].send_keys(Keys.ENTER)
        WebDriverWait(page, 10, 0.05).until(lambda _: shown(page, "[data-name=q-missed]"))
        assert sum("are by balanced accuracy" in text for text in texts(page, "#p1-c2 > p")) == notices


def test_the_verdict_and_the_ranks_hold_without_a_dummy(browser):
    for problem in "pq":
        for classifier, score in (("one", 0.9), ("other", 0.8), (ClassifierInfo("guess", dummy=True), 0.5)):
            store(problem, classifier, score)
    browser.get(save("report.html", tbench.report().render("html")).resolve().as_uri())
    before = texts(browser, ".verdict, .rank, [data-name=summary]")
    browser.find_element(By.CSS_SELECTOR, "input[data-name=guess]").send_keys(Keys.SPACE)
    assert texts(browser, ".scores thead th")[1:] == ["one", "other"]
    assert texts(browser, ".verdict, .rank, [data-name=summary]") == before


def test_a_phone_shows_the_corrected_p_and_never_scrolls_the_page_sideways(page):
    phone = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": True}
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    try:
        assert page.execute_script("return document.documentElement.scrollWidth") == 360
        [heading] = shown(page, "[data-name=pairs] th:nth-child(2)")
        assert heading.text == "Holm p" and heading.rect["x"] + heading.rect["width"] < 360
    finally:
        page.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def printed(browser):
    Path("report.pdf").write_bytes(base64.b64decode(browser.print_page()))
    return subprocess.run(["pdftotext", "-raw", "report.pdf", "-"], capture_output=True, text=True, check=True).stdout


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_print_gives_what_is_on_screen_and_loses_no_column_even_without_scripts(browser):
    for column in range(30):
        store("p", f"classifier{column}", 0.6 + column / 100)
    address = save("report.html", tbench.report(focus="classifier0").render("html")).resolve().as_uri()
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    try:
        browser.get(address)
        text = printed(browser)
    finally:
        browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
    scores = text.partition("on each problem")[2].partition("Figures")[0]
    assert all(f"{60 + column}.0" in scores for column in range(30)) and "Usually taken for" not in text

    browser.get(f"{address}?classifier=classifier29&classifier=classifier1")
    shown(browser, ".scores a[href^='#p0-']")[0].click()
    WebDriverWait(browser, 10, 0.05).until(lambda _: shown(browser, ".errors[open]"))
    text = printed(browser)
    assert "p 89.0 61.0\n" in text and text.count("Usually taken for") == 1


def test_many_classes_get_their_commonest_confusions_and_no_matrix(tmp_path):
    labels = [f"class {number}" for number in range(150)] * 2
    ResultsFolder(tmp_path / "results").save(make_result(labels, [labels[1], *labels[1:]]))
    html = tbench.report().render("html")
    assert "<td>class 0</td><td>class 1</td><td>1</td><td>2</td>" in html and "class 149</th>" not in html
