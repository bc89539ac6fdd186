import pytest

from scorer.models.gguf import open_model
from tests.support.models import local, random_gguf


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("AXY_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def load(tmp_path, empty_cache):
    """Loads a small random model, given options for `random_gguf`."""
    opened = []

    def load(parameters=None, threads=1, **options):
        path = random_gguf(tmp_path / f"{len(opened)}.gguf", **options)
        settings = local(path, layout="f32", threads=threads, parameters=parameters or {})
        opened.append(open_model(settings, tmp_path))
        return opened[-1]

    yield load
    for model in opened:
        model.close()
