"""A copy of the checkout, and a package index on disk, so that ./install is tested without a network."""

import importlib.metadata
import shutil
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]


def _repack(wanted, folder, seen):
    """Turn an installed distribution, and those that it needs, back into wheels."""
    distribution = importlib.metadata.distribution(wanted.name)
    stem = f"{distribution.name.replace('-', '_')}-{distribution.version}"
    if (stem, *wanted.extras) in seen:
        return
    seen.add((stem, *wanted.extras))
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w", strict_timestamps=False) as wheel:
        for file in distribution.files:
            if ".." not in file.parts and file.suffix != ".pyc":
                wheel.write(file.locate(), str(file))
    for requirement in map(Requirement, distribution.requires or ()):
        marker = requirement.marker
        if not marker or any(marker.evaluate({"extra": extra}) for extra in ("", *wanted.extras)):
            _repack(requirement, folder, seen)


@pytest.fixture(scope="session")
def offline_pip(tmp_path_factory):
    """The variables that point pip at that index, and keep it from compiling modules that never run."""
    folder, seen = tmp_path_factory.mktemp("wheels"), set()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    for line in project["project"]["dependencies"] + project["build-system"]["requires"]:
        _repack(Requirement(line), folder, seen)
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(folder), "PIP_COMPILE": "no"}


@pytest.fixture
def checkout(tmp_path):
    ignored = shutil.ignore_patterns(".git", ".venv*", ".tools", ".*_cache", "__pycache__", "tests")
    return shutil.copytree(ROOT, tmp_path / "checkout", symlinks=True, ignore=ignored)
