"""Unpack Debian's headless Chromium into a folder: chromium_install.py FOLDER

FOLDER/chromium then starts it, with the libraries that this machine lacks and fonts of its own.
"""

import platform
import shutil
import sys
import tempfile
from pathlib import Path

from debian import OLDER, STABLE, Debian
from installing import InstallError, run

_PACKAGES = ["chromium-headless-shell", "fonts-liberation"]
_STARTER = """\
#!/bin/sh
here=$(dirname "$(readlink -f "$0")")
export LD_LIBRARY_PATH="$here/usr/lib/$(uname -m)-linux-gnu:$here/lib/$(uname -m)-linux-gnu"
export LD_LIBRARY_PATH="$LD_LIBRARY_PATH:$here/usr/lib/$(uname -m)-linux-gnu/pulseaudio"
export FONTCONFIG_FILE="$here/fonts.conf" XDG_CACHE_HOME="$here/cache"
exec "$here/usr/lib/chromium/chromium-headless-shell" "$@"
"""
_FONTS = """\
<fontconfig>
  <dir prefix="relative">usr/share/fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
  <alias><family>Times New Roman</family><accept><family>Liberation Serif</family></accept></alias>
  <alias><family>monospace</family><prefer><family>Liberation Mono</family></prefer></alias>
  <match><edit name="family" mode="append_last"><string>Liberation Sans</string></edit></match>
</fontconfig>
"""


def _install(folder: Path) -> None:
    is_older = platform.freedesktop_os_release().get("VERSION_CODENAME") == OLDER
    with tempfile.TemporaryDirectory() as state:
        debian = Debian(Path(state))
        debian.update()
        shutil.rmtree(folder, ignore_errors=True)
        debian.unpack_with_needs(OLDER if is_older else STABLE, _PACKAGES, folder)
    (folder / "fonts.conf").write_text(_FONTS)
    (folder / "chromium").write_text(_STARTER)
    (folder / "chromium").chmod(0o755)
    run(folder / "chromium", "--version")


if __name__ == "__main__":
    try:
        _install(Path(sys.argv[1]))
    except (InstallError, OSError) as error:
        sys.exit(f"Could not unpack Chromium; name one of your own with CHROMIUM=... {error}")
