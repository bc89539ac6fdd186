import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import gguf
import pytest

from scorer.errors import AxyError
from scorer.models.gguf.files import _choose_files
from tests.support.cli import AXY, axy, axy_json
from tests.support.models import gguf_path, random_checkpoint, random_gguf


class Hub(BaseHTTPRequestHandler):
    """Serves `files` as any repository. `fault` is a status, or "short" for half of each file."""

    def do_HEAD(self):
        self.answer(send=False)

    def do_GET(self):
        self.answer(send=True)

    def answer(self, send):
        files, fault, path = self.server.files, self.server.fault, self.path.partition("?")[0]
        entries = [
            {"type": "file", "path": name, "rfilename": name, "size": len(data), "oid": "0" * 40}
            for name, data in files.items()
        ]
        body = json.dumps({"id": "a/b", "sha": "a" * 40, "siblings": entries}).encode()
        if "/tree/" in path:
            body = json.dumps(entries).encode()
        if "/resolve/" in path:
            body = files[path.rpartition("/")[2]]
            body = body[: len(body) // 2] if send and fault == "short" else body
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()
        self.wfile.write(body if send else b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, empty_cache):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        server.files, server.fault = {}, None
        environment = os.environ | {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path / "hub"),
        }
        server.pull = lambda *words: subprocess.run(
            [*AXY, "-C", tmp_path, "pull", *words], env=environment, capture_output=True, text=True
        )
        yield server
        server.shutdown()


def test_pull_knows_tiny_outside_a_magazine(tmp_path):
    pulled = axy_json("-C", tmp_path, "pull", "tiny")
    assert pulled["path"] == str(gguf_path())
    assert pulled["model_sha256"] == hashlib.sha256(gguf_path().read_bytes()).hexdigest()


def test_a_failed_download_says_why_and_a_later_one_stays_usable_offline(hub, tmp_path):
    name = "qwen2.5-1.5b-instruct-q4_k_m.gguf"
    hub.files = {name: random_gguf(tmp_path / "made.gguf").read_bytes()}
    for hub.fault in (403, "short"):
        failed = hub.pull("small")
        assert (failed.returncode, failed.stdout) == (1, "")
        assert "Could not download Qwen/" in failed.stderr
        assert "--judge tiny" in failed.stderr
        assert "Traceback" not in failed.stderr
    hub.fault = None
    assert hub.pull("small").stdout.strip().endswith(name)
    hub.fault = 403
    assert hub.pull("small").returncode == 0


def test_the_files_taken_from_a_repository():
    parts = ["m-Q4_K_M-00001-of-00002.gguf", "m-Q4_K_M-00002-of-00002.gguf"]
    assert _choose_files("a/b", None, ["m-f16.gguf", *parts, "README.md"]) == parts
    assert _choose_files("a/b", parts[1], parts) == parts
    checkpoint = ["config.json", "model.safetensors"]
    assert _choose_files("a/b", None, [*checkpoint, "pytorch_model.bin"]) == checkpoint
    with pytest.raises(AxyError, match="set `file`"):
        _choose_files("a/b", None, ["x.gguf", "y.gguf"])
    with pytest.raises(AxyError, match=r"did you mean 'm-f16\.gguf'"):
        _choose_files("a/b", "m-fp16.gguf", ["m-f16.gguf"])


def test_a_checkpoint_in_a_folder_with_hangul_and_spaces(tmp_path, empty_cache):
    checkpoint = random_checkpoint(tmp_path / "내 모델", "qwen2")
    assert axy("pull", checkpoint).stdout.startswith(str(empty_cache))


def without_weights(path):
    writer = gguf.GGUFWriter(path, "llama")
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()
    return path.read_bytes()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data, _: data[:-1000], "is cut short."),
        (lambda data, _: data[:500], "is cut short or damaged"),
        (lambda data, _: b"", "is not a GGUF file"),
        (lambda data, _: b"<html>Sign in</html>", "is not a GGUF file"),
        (lambda data, path: without_weights(path), "holds no language model"),
        (lambda data, _: data.replace(b"llama", b"llamb", 1), "unknown model architecture"),
    ],
)
def test_a_truncated_or_wrong_file_is_named(damage, message, tmp_path, empty_cache):
    path = random_gguf(tmp_path / "judge.gguf")
    path.write_bytes(damage(path.read_bytes(), path))
    error = axy("-C", tmp_path, "pull", path, status=1).stderr
    assert message in error
    assert "judge.gguf" in error


@pytest.mark.parametrize("layout", ["original", "f32"])
def test_a_full_disk_leaves_nothing_half_written(folder, layout, tmp_path, empty_cache):
    model = random_checkpoint(tmp_path / "checkpoint", "llama")
    folder.set("judges.mine", {"kind": "gguf", "model": str(model), "layout": layout})
    blocks = 100 if layout == "original" else 250  # Room for neither file, or for the first.
    limited = ["bash", "-c", f'ulimit -f {blocks}; exec "$@"', "-", *AXY]
    failed = subprocess.run(
        [*limited, "-C", folder.root, "pull", "mine"], capture_output=True, text=True
    )
    assert failed.returncode == 1
    assert str(empty_cache) in failed.stderr
    assert "Traceback" not in failed.stderr
    assert not list(empty_cache.rglob("*.part"))
    assert folder.json("pull", "mine")["layout"] == {"original": "f16"}.get(layout, layout)


def test_settings_that_cannot_work_are_named(folder, tmp_path, empty_cache):
    assert "nothing to download" in folder.axy("pull", "editor", status=1).stderr
    judge = {"kind": "gguf", "model": "../judge.gguf"}
    folder.set("judges.mine", judge)
    assert "no such GGUF file" in folder.axy("pull", "mine", status=1).stderr
    random_gguf(tmp_path / "judge.gguf")
    folder.set("judges.mine", judge | {"layout": "q8"})
    assert "did you mean 'q8_0'" in folder.axy("pull", "mine", status=1).stderr


def test_without_the_extra_the_error_gives_the_install_command(tmp_path):
    hidden = "import sys; sys.modules.update(llama_cpp=None, gguf=None, huggingface_hub=None)"
    program = f"{hidden}; from site_src.cli import main; main()"
    failed = subprocess.run(
        [sys.executable, "-c", program, "-C", tmp_path, "pull", "tiny"],
        capture_output=True,
        text=True,
    )
    assert failed.returncode == 1
    assert "pip install '.[local]'" in failed.stderr
