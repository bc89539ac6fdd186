"""Running vl-convert, which turns specifications into SVG.

It has a process of its own: its JavaScript engine takes a third of a second to start, holds the
interpreter's lock meanwhile and does not survive a fork. Altair loads there too, while the build
reads the magazine.
"""

import atexit
import gc
import marshal
import subprocess
import sys
from functools import cache
from typing import Any

from scorer.errors import AxyError
from scorer.magazine.paths import TEMPLATES

FONTS = TEMPLATES / "fonts"


@cache
def start() -> "subprocess.Popen[bytes]":
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Ctrl-C is for the build, whose end ends this too.
    )
    atexit.register(_stop, process)
    return process


def convert(function: str, source: Any) -> Any:
    """The Vega `specification` of a kind of chart, or the `svg` of a specification with data."""
    process = start()
    assert process.stdin and process.stdout
    try:
        process.stdin.write(marshal.dumps((function, source)))
        process.stdin.flush()
        result, error = marshal.load(process.stdout)
    except (EOFError, BrokenPipeError):
        start.cache_clear()
        result, error = None, "vl-convert did not start or was killed, perhaps for lack of memory"
    if error:
        raise AxyError(f"A chart could not be drawn: {error}")
    return result


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.communicate()


@cache
def library() -> Any:
    """vl-convert itself. Pictures need no JavaScript, so any process can draw those."""
    import vl_convert

    vl_convert.register_font_directory(str(FONTS))
    return vl_convert


def _serve() -> None:
    gc.disable()  # It would slow Altair's import, and nothing here piles up.
    from site_src.charts import specs

    vl_convert = library()

    @cache
    def specification(kind: str) -> Any:
        return vl_convert.vegalite_to_vega(getattr(specs, kind)().to_dict(validate=False))

    for kind in ("intervals", "radar"):  # Most builds ask for these, but not for a while.
        specification(kind)
    functions = {"specification": specification, "svg": vl_convert.vega_to_svg}
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        function, source = marshal.load(sys.stdin.buffer)
        try:
            reply = functions[function](source), ""
        except ValueError as error:
            reply = None, str(error)
        sys.stdout.buffer.write(marshal.dumps(reply))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
