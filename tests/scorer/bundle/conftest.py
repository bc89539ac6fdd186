import shutil
from types import SimpleNamespace

import pytest

from scorer.bundle.publication import gather
from scorer.bundle.write import Bundle
from tests.support import bundles


@pytest.fixture(scope="session")
def history(tmp_path_factory):
    """A magazine, with its data after one episode and after a correction and a second episode."""
    root = tmp_path_factory.mktemp("history")
    folder = bundles.first_episode(root / "magazine")
    Bundle(gather(folder.open())).write(root / "first")
    bundles.grow(folder)
    Bundle(gather(folder.open())).write(root / "grown")
    return SimpleNamespace(folder=folder, first=root / "first", grown=root / "grown")


def _copy(source, tmp_path):
    return shutil.copytree(source, tmp_path / "copy", ignore=shutil.ignore_patterns("*.zip"))


@pytest.fixture
def first(history, tmp_path):
    """A copy to tamper with. It has no zip, which would give every edit away."""
    return _copy(history.first, tmp_path)


@pytest.fixture
def grown(history, tmp_path):
    return _copy(history.grown, tmp_path)
