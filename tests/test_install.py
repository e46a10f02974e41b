"""tbench as a user gets it: installed outside the checkout, with an empty cache."""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from support import ROOT
from support.commands import in_new_process
from support.manual import TUTORIALS, follow
from support.writing import save
from tbench.data import catalogue


def call(*command, **options):
    subprocess.run(command, check=True, capture_output=True, **options)


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, tmp_path_factory):
    """The tbench command of a new environment, which borrows only this one's libraries."""
    folder = tmp_path_factory.mktemp("install")
    source = folder / "source"
    for name in ("tbench", "classifiers", "problems"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    if request.param == "wheel":
        call(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, source)
        [requirement] = folder.glob("*.whl")
    elif shutil.which("git"):
        for command in ("init", "add .", "-c user.name=test -c user.email=test@example.org commit -m copy"):
            call("git", *command.split(), cwd=source)
        requirement = f"git+{source.as_uri()}"
    else:
        pytest.skip("needs git")
    libraries = [path for path in sys.path if Path(path).name in ("site-packages", "dist-packages")]
    venv.create(folder / "env", symlinks=True)
    save(next(folder.glob("env/lib/*/site-packages")) / "libraries.pth", "\n".join(libraries))
    options = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    call(folder / "env/bin/python", "-m", "pip", "install", *options, requirement, cwd=folder)
    shutil.rmtree(source)
    return [folder / "env/bin/tbench"]


def test_the_package_is_whole(installed, essays):
    where = in_new_process("-c", "import tbench; print(tbench.__file__)", command=[installed[0].with_name("python")])
    assert Path(where.out).is_relative_to(installed[0].parents[1])
    assert len(in_new_process("list", "--format=json", command=installed).json["problems"]) == len(catalogue.built_in())
    assert in_new_process("run", "-c", "ppm", "-p", essays, command=installed).status == 0
    assert in_new_process("report", "--baselines", "-p", "JP", "--output", "paper", command=installed).status == 0


@pytest.mark.parametrize("is_stocked", [True, False])
def test_the_first_run(installed, real_texts, mirror, monkeypatch, is_stocked):
    monkeypatch.setenv("TBENCH_CACHE", "empty")
    pins = [pin for entry in catalogue.select(["tbench96"], []) for pin in entry.spec_file().pins if pin.github]
    mirror.files = {pin.github: (real_texts / "sources" / pin.sha256).read_bytes() for pin in pins if is_stocked}
    rows = in_new_process("run", "--classifier", "markov", "--format=json", command=installed).json
    assert (rows[0]["problem"], rows[0]["correct"], rows[0]["cases"]) == ("FEDS", 217, 285)
    assert [row["status"] for row in rows[1:13]] == ["ok" if is_stocked else "unavailable"] * 12


@pytest.mark.parametrize("installed", ["wheel"], indirect=True)
@pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.name)
def test_a_tutorial_runs_as_written(installed, real_texts, page):
    follow(page, installed)
    assert Path("paper/summary.tex").is_file()
