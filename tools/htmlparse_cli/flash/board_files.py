"""Bring a board's files up to date without losing any that this did not put there."""

import functools
import json
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from .._terminal import printable
from .link import Link, LinkError, digest
from .progress import copying

_RECORD = "/htmlparse-installed.json"  # The SHA-256 of each file as it was installed.
_BACKUP = "/backup"
_MAIN = "/main.py"
_CONFIG = "/config.json"
# The gateway writes these by itself, so they are nobody's to keep.
_GATEWAYS_OWN = ("/htmlparse.plan", "/htmlparse.draft", "/htmlparse.restarting")
# The first release installed it. The gateway does without, but a hook or boot.py may import it.
_UMQTT = "/lib/umqtt/simple.mpy"
# LittleFS keeps a small file in its folder's blocks, and links a larger one's blocks together.
_INLINE_BYTES = 512
_LINK_BYTES = 8
_FOLDER_BLOCKS = 2


class BoardFiles:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._installed = self._read_record()

    def has_unchanged(self, path: str) -> bool:
        """Whether this file is on the board as an earlier `update` left it."""
        return self._link.digests(path) == {path: self._installed.get(path)}

    def update(self, wanted: dict[str, bytes], scope: str, frozen: Iterable[str] = ()) -> None:
        """Install `wanted`, and drop the other paths from before that start with `scope`.

        `frozen` names the packages in the firmware that no file may take the place of.
        """
        link = self._link
        earlier = [path for path in (*self._installed, *_GATEWAYS_OWN) if path.startswith(scope)]
        earlier = [path for path in earlier if path != _UMQTT]
        shadows = [shadow for path in wanted for shadow in _shadows(path)]
        shadows += (f"/{name}{ending}" for name in frozen for ending in ("", ".py", ".mpy"))
        present = link.digests(*sorted({*wanted, *earlier, *shadows}))
        hashes = {path: digest(content) for path, content in wanted.items()}
        unwanted = [path for path in present if path not in wanted]
        changed = [path for path in wanted if present.get(path) != hashes[path]]
        kept = {
            path for path in present if path == _CONFIG or self._is_foreign(path, present[path])
        }
        record = {path: self._installed[path] for path in self._installed if path not in earlier}
        record.update(hashes)
        new_record = {_RECORD: json.dumps(record).encode()} if record != self._installed else {}
        self._check_room(
            written={**{path: wanted[path] for path in changed}, **new_record},
            removed=[path for path in (*unwanted, *changed) if path in present.keys() - kept],
            folders=_folders(changed) - _folders(present),
        )

        # main.py goes first and comes back last, so that half a gateway never starts.
        if _MAIN in wanted and (changed or unwanted):
            changed = [*(path for path in changed if path != _MAIN), _MAIN]
            if _MAIN in present:
                unwanted.insert(0, _MAIN)
        # All that is old goes before anything new comes, so a nearly full board has room.
        for path in [*unwanted, *(path for path in changed if path in present and path != _MAIN)]:
            if path in kept and present[path] != hashes.get(path):
                print(printable(f"Kept the board's {path} as {self._back_up(path, present[path])}"))
            else:
                link.remove(path)
        with copying({path: len(wanted[path]) for path in changed}) as advance:
            for path in changed:
                advance(path, 0)
                link.write(path, wanted[path], functools.partial(advance, path))

        if new_record:
            link.write(_RECORD, new_record[_RECORD])
            self._installed = record
        print(f"{len(changed)} files copied, {len(wanted) - len(changed)} already up to date.")

    def _is_foreign(self, path: str, sha256: str) -> bool:
        return self._installed.get(path) != sha256 and path not in _GATEWAYS_OWN

    def _read_record(self) -> dict[str, str]:
        try:
            return dict(json.loads(self._link.read(_RECORD)))
        except (FileNotFoundError, TypeError, ValueError):
            return {}  # Every file then counts as somebody else's.

    def _check_room(self, written: dict[str, bytes], removed: list[str], folders: set[str]) -> None:
        flash = self._link.flash()
        sizes = [size for size in self._link.sizes(*removed) if size > _INLINE_BYTES]
        freed = sum(-(-size // flash.block) for size in sizes)
        taken = sum(-(-len(it) // (flash.block - _LINK_BYTES)) for it in written.values())
        needed = taken + _FOLDER_BLOCKS * len(folders) - freed
        if needed > flash.free:
            raise LinkError(
                f"This needs {needed * flash.block // 1024} KB of the board's flash, and"
                f" {flash.free * flash.block // 1024} KB is free. Remove some files; nothing was"
                " changed."
            )

    def _back_up(self, path: str, sha256: str) -> str:
        """Move a file to the first numbered name that is free, or that holds the same bytes."""
        number = 1
        while True:
            copy = f"{_BACKUP}{path}.{number}"
            if self._link.digests(copy) in ({}, {copy: sha256}):
                self._link.move(path, copy)
                return copy
            number += 1


def _folders(paths: Iterable[str]) -> set[str]:
    return {str(folder) for path in paths for folder in PurePosixPath(path).parents} - {"/"}


def _shadows(path: str) -> Iterator[str]:
    """What `import` would find first: a folder, then a .py file, and anything in / before /lib."""
    if path.endswith(".mpy"):
        module = path.removesuffix(".mpy")
        yield from (module, module + ".py")
        if module.startswith("/lib/"):
            top = "/" + module.split("/")[2]
            yield from (top, top + ".py", top + ".mpy")
