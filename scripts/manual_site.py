"""The MkDocs hook that chooses the site's pages. Each keeps its path, so links work there as in the repository."""

import logging
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

import tbench

ROOT = Path(__file__).resolve().parent.parent
PAGES = ["README.md", "CHANGELOG.md", "docs/*.md", "reports/**/*.md"]
STYLES = ROOT / "docs/site.css"


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Return the theme's files, the pages, the files that they link to, and the page made from the docstrings."""
    theme = [file for file in files if file.src_dir != config.docs_dir]
    pages = {path for pattern in PAGES for path in ROOT.glob(pattern)}
    linked = {path for page in pages for path in linked_files(page)}
    paths = sorted(path.relative_to(ROOT).as_posix() for path in pages | linked | {STYLES})
    ours = [File(path, str(ROOT), config.site_dir, config.use_directory_urls) for path in paths]
    return Files([*theme, *ours, File.generated(config, "docs/python.md", content=python_reference())])


def linked_files(page: Path) -> list[Path]:
    """Return the repository's files that a page shows or links to, such as its pictures."""
    targets = [(page.parent / target).resolve() for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))]
    return [path for path in targets if path.is_file() and path.is_relative_to(ROOT)]


def on_post_page(output: str, page: Page, config: MkDocsConfig) -> None:
    """Warn of anything that a page would load from another host. A warning fails the build."""
    for address in re.findall(r'<(?!a )\w+ [^>]*?\b(?:src|href)="((?:https?:)?//[^"]*)', output):
        logging.getLogger("mkdocs.hooks").warning(f"{page.file.src_uri} loads {address} from another host.")


def python_reference() -> str:
    """Return a page that mkdocstrings fills with the docstring of each public function and class."""
    introduction = "This page is made from the docstrings, which `help()` also shows."
    directives = [f"::: tbench.{name}" for name in reversed(tbench.__all__) if not name.startswith("_")]
    return "\n\n".join(["# Python functions and classes", introduction, *directives])
