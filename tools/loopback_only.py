"""Run a command with only loopback for a network, if allowed: loopback_only.py COMMAND..."""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys

_UNSHARE = ["unshare", "--map-root-user", "--net"]
_INSIDE = "--inside"
_SIOCSIFFLAGS = 0x8914
_IFF_UP = 1


def _bring_up_loopback() -> None:
    """As `ip link set lo up`, which not every machine has."""
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))


def _may_unshare() -> bool:
    trial = [*_UNSHARE, sys.executable, __file__, _INSIDE, "true"]
    return bool(shutil.which("unshare")) and not subprocess.run(trial).returncode


def main(command: list[str]) -> None:
    if command[0] == _INSIDE:
        _bring_up_loopback()
        # Or Mosquitto would try to become a user that does not exist in here.
        os.environ["LOGNAME"] = "root"
        command = command[1:]
    elif _may_unshare():
        command = [*_UNSHARE, sys.executable, __file__, _INSIDE, *command]
    else:
        print("`unshare --net` is not allowed here, so the network stays.", file=sys.stderr)
    os.execvp(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
