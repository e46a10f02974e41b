"""Preparing all of `authors` from cached files should take at most twice the time of only parsing them."""

import json
import shutil
import sys

import pytest

from support.writing import save
from tbench.data import catalogue
from tbench.data.download import DownloadCache

PARSE = """
import json, sys
from pathlib import Path
from lxml import etree

for path, name, encoding in json.loads(Path("files.json").read_text()):
    data = Path(path).read_bytes()
    etree.fromstring(data) if name.endswith(".xml") else data.decode(encoding)
"""
PREPARE = """
import sys
from tbench.data import catalogue
from tbench.model_selection.dataset import Dataset
from tbench.model_selection.prepare import prepare
from tbench.model import Setting
from tbench.data.download import DownloadCache

entries = catalogue.select([], sys.argv[1:])
print(sum(len(Dataset(prepare(entry, DownloadCache(), Setting()), seed=0).tested) for entry in entries))
"""
GROUP = "preparing authors, against parsing its files"


@pytest.fixture
def entries(benchmark, own_cache):
    return catalogue.select(["authors"], [])[: 1 if benchmark.disabled else None]


def test_only_parsing(measure, entries):
    files = (file for entry in entries for each in entry.spec_file().files.values() for file in each)
    listed = [(str(DownloadCache().path(file.pin)), file.pin.name, file.source.encoding) for file in files]
    assert listed
    save("files.json", json.dumps(listed))
    measure(GROUP, [sys.executable, "-c", PARSE], rounds=3)


def test_preparing(measure, entries, own_cache):
    def forget():
        shutil.rmtree(own_cache / "prepared", ignore_errors=True)

    cases = measure(
        GROUP,
        [sys.executable, "-c", PREPARE, *(entry.name for entry in entries)],
        rounds=3,
        setup=forget,
        time=2,
        megabytes=500,
    )
    assert int(cases) > 500 * len(entries)
