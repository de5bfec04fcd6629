"""A copy of the checkout, and a package index on disk, so that ./install is tested without a network."""

import importlib.metadata
import shutil
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]


def _repack(name, folder, seen):
    """Turn an installed distribution, and those that it needs, back into wheels."""
    distribution = importlib.metadata.distribution(name)
    stem = f"{distribution.name.replace('-', '_')}-{distribution.version}"
    if stem in seen:
        return
    seen.add(stem)
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w", strict_timestamps=False) as wheel:
        for file in distribution.files:
            if ".." not in file.parts and file.suffix != ".pyc":
                wheel.write(file.locate(), str(file))
    for requirement in map(Requirement, distribution.requires or ()):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            _repack(requirement.name, folder, seen)


@pytest.fixture(scope="session")
def offline_pip(tmp_path_factory):
    """The variables that point pip at that index."""
    folder, seen = tmp_path_factory.mktemp("wheels"), set()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    for line in project["project"]["dependencies"] + project["build-system"]["requires"]:
        _repack(Requirement(line).name, folder, seen)
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(folder)}


@pytest.fixture
def checkout(tmp_path):
    ignored = shutil.ignore_patterns(".git", ".venv*", ".tools", ".*_cache", "__pycache__", "tests")
    return shutil.copytree(ROOT, tmp_path / "checkout", symlinks=True, ignore=ignored)
