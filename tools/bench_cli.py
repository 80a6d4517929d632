"""The time and memory that the `htmlparse` command takes on pages of 1 MB and 10 MB."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

_ROOT = Path(__file__).resolve().parent.parent
_MEGABYTES = (1, 10)
_COMMANDS = (
    "extract page.html fields.json",
    "page.html -tag a",
    "outline page.html",
    "suggest page.html end",
)
_ROW = (
    '<tr class="r"><td>{0:05}</td><td><a href="/port?n={0:05}&amp;x=1">Port é</a></td>'
    "<td>12.5 dBmV</td><td>Locked</td></tr>\n"
)


def _write_page(path: Path, size: int) -> None:
    """One long table, and after it the value that `extract` wants."""
    with path.open("w", encoding="utf-8") as page:
        page.write("<meta charset=utf-8><title>Ports</title><table>")
        page.writelines(map(_ROW.format, range(size // len(_ROW.format(0).encode()))))
        page.write("</table><p id=last>end")


def _measure(command: str, folder: str) -> str:
    child = subprocess.Popen(
        [sys.executable, "-m", "htmlparse_cli", *command.split()],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": f"{_ROOT}/lib:{_ROOT}/firmware:{_ROOT}/tools"},
        stdout=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"htmlparse {command} failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {peak / 10**6:.0f} MB at most"


def _main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "fields.json").write_text('{"last": "#last"}')
        for megabytes in _MEGABYTES:
            _write_page(Path(folder, "page.html"), megabytes * 10**6)
            for command in _COMMANDS:
                print(f"{megabytes:>2} MB  {command:<30} {_measure(command, folder)}", flush=True)


if __name__ == "__main__":
    _main()
