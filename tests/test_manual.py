"""The manual's examples run, and its links lead somewhere. test_install.py follows the tutorials."""

import re

import pytest

from support import ROOT
from support.chat import chat_server
from support.manual import TUTORIALS, follow
from support.writing import save, write, write_folder

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
WITH_EXAMPLES = [page for page in PAGES if re.search("```(console|python)", page.read_text("utf-8"))]


@pytest.fixture
def language_model():
    with chat_server(lambda request: "NUM"):
        yield


@pytest.mark.parametrize("page", [page for page in WITH_EXAMPLES if page not in TUTORIALS], ids=lambda page: page.name)
def test_the_examples_run(page, real_texts, language_model):
    write_folder("essays", split=False)
    write_folder("originals")
    save("letter.txt", write("Ashdown", "letter"))
    follow(page)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)$", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings]
