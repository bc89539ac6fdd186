"""Private questions and secrets stay out of git, the site and the bundle."""

import pytest

from tests.support.pairs import plain_pairs, write_rows
from tests.support.vendor import Vendor


def holders(folder, text):
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path.name for path in files if text.encode() in path.read_bytes()]


@pytest.mark.parametrize(
    ("parameters", "secret"),
    [
        ({"provider": {"api_key": "swordfish"}}, "swordfish"),
        ({"provider": {"headers": {"X-Own": "swordfish"}}}, "swordfish"),
        ({"provider": {"only": ["a1b2c3d4e5f6a7b8c9d0"]}}, "a1b2c3d4e5f6a7b8c9d0"),
    ],
)
def test_a_secret_in_parameters_is_sent_and_not_published(folder, tmp_path, parameters, secret):
    folder.question("q")
    with Vendor() as vendor:
        keys = vendor.connection(parameters=parameters | {"reasoning_effort": "minimal"})
        folder.model("owl", **keys)
        folder.set("judges.editor", keys)
        for command in ("ask", "score", "release"):
            folder.axy(command)
        folder.axy("calibrate", write_rows(tmp_path / "votes.jsonl", plain_pairs(2)))
    assert all(secret in str(call.body) for call in vendor.calls)
    folder.axy("build")
    folder.axy("verify", folder.root / "public")
    assert not holders(folder.root / "public", secret)
    assert holders(folder.root / "content", secret) == ["owl.yaml"]
    assert "owl.html" in holders(folder.root / "public", "minimal")
