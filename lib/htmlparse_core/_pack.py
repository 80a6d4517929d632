"""Import a package's modules from one file, where a block of flash for each would be too much.

`make flash` makes the package's __init__ call `mount`. The file holds a line with the length of
the index and the subpackages, the index, which has a line "/path.mpy offset" for each module, and
the .mpy files. MicroPython reads a .mpy file only as far as it goes, so a seek is all it takes.
"""

import errno

import vfs

if False:
    from typing import Any

_FOLDER = (0x4000,) + (0,) * 9  # as os.stat gives them
_FILE = (0x8000,) + (0,) * 9


def mount(package: str, folder: str) -> str:
    """The package's new `__path__`."""
    place = "/." + package
    try:
        vfs.mount(_Pack(folder + "/modules.pack"), place)
    except OSError as error:
        if error.errno != errno.EPERM:  # An earlier import has mounted it.
            raise
    return place


class _Pack:
    """As much of a file system as `import` needs."""

    def __init__(self, path: str) -> None:
        self._path = path
        with open(path, "rb") as file:
            length, *self._folders = file.readline().decode().split()
            self._index_at = file.tell()
        self._index_length = int(length)

    def stat(self, path: str) -> "tuple[int, ...]":
        """`open` finds out if a module is there. Here, a MemoryError would pass for its absence."""
        if path == "/" or path in self._folders:
            return _FOLDER
        if not path.endswith(".mpy"):
            raise OSError(errno.ENOENT)
        return _FILE

    def open(self, path: str, mode: str) -> "Any":
        file = open(self._path, "rb")
        file.seek(self._index_at)
        index = file.read(self._index_length)  # each time, to keep it off the heap
        at = index.find(("\n" + path + " ").encode())
        if at < 0:
            file.close()
            raise ImportError("no module %s in %s" % (path, self._path))
        at += len(path) + 2
        file.seek(int(index[at : index.find(b"\n", at)]), 1)
        return file

    def ilistdir(self, *_: object) -> "Any":
        """To a program that walks the file system, it is an empty folder."""
        return iter(())

    mount = umount = ilistdir
