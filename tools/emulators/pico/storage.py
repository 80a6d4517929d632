"""The board's file system, which is LittleFS at the end of its flash."""

from pathlib import PurePosixPath

from littlefs import LittleFS

from .memory_map import FLASH, FLASH_END

BLOCK = 4096
BLOCKS = 212
PLACE_IN_FLASH = slice(FLASH_END - FLASH - BLOCKS * BLOCK, FLASH_END - FLASH)


class Storage:
    """A copy of a board's file system, or a new and empty one."""

    def __init__(self, image: bytes | None = None) -> None:
        self._files = LittleFS(block_size=BLOCK, block_count=BLOCKS, prog_size=256, mount=False)
        if image:
            self._files.context.buffer[:] = image
        else:
            self._files.format()
        self._files.mount()

    @property
    def image(self) -> bytes:
        return bytes(self._files.context.buffer)

    @property
    def free_blocks(self) -> int:
        return int(BLOCKS - self._files.used_block_count)

    def paths(self) -> list[str]:
        walk = self._files.walk("/")
        return sorted(str(PurePosixPath(top, name)) for top, _, names in walk for name in names)

    def read(self, path: str) -> bytes:
        with self._files.open(path, "rb") as file:
            return bytes(file.read())

    def write(self, path: str, content: bytes) -> None:
        self._files.makedirs(str(PurePosixPath(path).parent), exist_ok=True)
        with self._files.open(path, "wb") as file:
            file.write(content)
