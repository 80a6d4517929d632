"""The child's half of simulated_board.py: what a board does before its REPL appears."""

import os
import sys

import vfs

folder, standins, events, start, settings = sys.argv[1:]
events = open(int(events), "wb")
settings = eval(settings)

sys.path.insert(0, standins)
machine = __import__("machine")
__import__("network")


def tell(event):
    events.write(event + "\n")


class Watchdog:
    def __init__(self, timeout):
        self.feed()

    def feed(self):
        tell("feed")


def reset():
    tell("reset")
    __import__("time").sleep(60)


machine.WDT = Watchdog
machine.reset = reset


class Flash:
    """Not a subclass of VfsPosix: `import` would then look outside the folder."""

    def __init__(self, folder):
        self._files = vfs.VfsPosix(folder)

    def __getattr__(self, name):
        return getattr(self._files, name)

    def statvfs(self, path):
        free = settings["free_blocks"]
        return 4096, 4096, 512, free, free, 0, 0, 0, 0, 255


class Image:
    """A block device in a file."""

    def __init__(self, path):
        self._file = open(path, "r+b")
        self._blocks = os.stat(path)[6] // 4096

    def readblocks(self, block, buffer, offset):
        self._file.seek(block * 4096 + offset)
        self._file.readinto(buffer)

    def writeblocks(self, block, buffer, offset):
        self._file.seek(block * 4096 + offset)
        self._file.write(buffer)

    def ioctl(self, operation, block):
        if operation == 6:  # erase
            self.writeblocks(block, b"\xff" * 4096, 0)
        return {4: self._blocks, 5: 4096}.get(operation, 0)


if os.stat(folder)[0] & 0x4000:
    os.chdir(folder)
    files = Flash(folder)
else:
    files = vfs.VfsLfs2(Image(folder), progsize=256)  # as on a Pico
vfs.umount("/")
vfs.mount(files, "/")
os.chdir("/")
sys.path[:] = ["", ".frozen", "/lib"]
sys.argv.clear()
tell("mounted")

if start == "power-on" and "main.py" in os.listdir():
    try:
        tell("running")
        __import__("builtins").execfile("main.py", {"__name__": "__main__"})
    except BaseException as error:
        sys.print_exception(error)
