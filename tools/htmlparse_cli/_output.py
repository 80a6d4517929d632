"""Where a result goes: standard output, or a file that is replaced whole or not at all."""

import argparse
import errno
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from ._errors import UserError, file_error


def add_output_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help="write here, if all goes well")


def is_file(stream: TextIO) -> bool:
    """As against a terminal, or a pipe that may lead to one."""
    return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)


@contextmanager
def open_output(name: str | None, *inputs: str) -> Iterator[TextIO]:
    if not name or name == "-":
        yield sys.stdout
        return
    path = Path(name)
    try:
        if path.exists() and not path.is_file():  # such as /dev/null, which must stay what it is
            with path.open("w", encoding="utf-8") as device:
                yield device
            return
        if path.exists() and any(os.path.exists(it) and path.samefile(it) for it in inputs):
            raise UserError(f"{name} is also the input; write to another file")
        with _replacing(Path(os.path.realpath(path))) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise file_error("write", name, error) from error


@contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    if path.exists() and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    draft = path.with_name(f".htmlparse-{secrets.token_hex(6)}")
    try:
        with draft.open("x", encoding="utf-8", newline="") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
