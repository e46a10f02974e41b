"""A built-in's imports are picked out by a pattern, which must find all that parsing the whole file would."""

from support import ROOT
from tbench.plugins.dependencies import _IMPORT_STATEMENT, _imports


def test_the_pattern_finds_every_import_of_every_built_in():
    sources = {path: path.read_bytes() for path in (ROOT / "classifiers").rglob("*.py")}
    assert any(map(_imports, sources.values()))
    for path, source in sources.items():
        assert _imports(b"\n".join(_IMPORT_STATEMENT.findall(source))) == _imports(source), path
