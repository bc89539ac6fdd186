import pytest

from tests.support import sites


@pytest.fixture(scope="session")
def weekly(tmp_path_factory):
    """Shared, so a test that changes it works on a copy."""
    return sites.weekly(tmp_path_factory.mktemp("weekly") / "magazine")


@pytest.fixture(scope="session")
def weeks(weekly):
    return sites.build(weekly)
