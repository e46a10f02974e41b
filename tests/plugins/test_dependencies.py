"""A library is known by its metadata, wherever it is installed, and goes by its version and not by its source."""

import sys
from pathlib import Path

import pytest

from support.plugins import plugin, stored_result
from support.writing import save

RECORD = "shelf/__init__.py,,\n__pycache__/other.pyc,,\nshelf-1.0.dist-info/RECORD,,\n"


def install(folder, info="shelf-1.0.dist-info", listing=("RECORD", RECORD), version="1.0"):
    save(f"{folder}/shelf/__init__.py", "")
    save(f"{folder}/{info}/{'METADATA' if 'dist' in info else 'PKG-INFO'}", f"Name: shelf\nVersion: {version}\n")
    save(f"{folder}/{info}/{listing[0]}", listing[1])


def is_reused(cli):
    return cli("run -c mine.py -p essays --format json").json[0]["cached"]


@pytest.mark.parametrize(
    ("info", "listing", "is_library"),
    [
        ("shelf-1.0.dist-info", ("RECORD", RECORD), True),
        ("shelf-1.0-py3.11.egg-info", ("top_level.txt", "shelf\n"), True),
        ("shelf-1.0.dist-info", ("RECORD", "__editable__.shelf-1.0.pth,,\n"), False),
        ("shelf.egg-info", ("top_level.txt", "shelf\n"), False),
    ],
)
def test_an_installed_package_is_a_library_and_an_editable_one_is_the_users(cli, essays, info, listing, is_library):
    install("modules", info, listing)
    sys.path.append(str(Path("modules").resolve()))
    assert ("shelf" in stored_result(plugin(before="import shelf"))["versions"]) == is_library
    assert not is_reused(cli)
    save("modules/shelf/__init__.py", "# An edit.")
    assert is_reused(cli) == is_library


@pytest.mark.parametrize("folder", [".", "libraries"])
def test_a_library_that_only_the_plugin_finds_goes_by_its_version(cli, essays, folder):
    install(folder)
    save(f"{folder}/own.py", "")
    plugin(before=f"import sys; sys.path.append({str(Path(folder).resolve())!r}); import shelf, own")
    assert [is_reused(cli), is_reused(cli)] == [False, True]
    install(folder, version="2.0")
    assert [is_reused(cli), is_reused(cli)] == [False, True]
    save(f"{folder}/own.py", "# An edit.")
    assert not is_reused(cli)
