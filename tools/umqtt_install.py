"""Unpack umqtt.simple into a folder for MICROPYPATH: umqtt_install.py FOLDER

Tests of upgrading run the first release of the gateway, which needs it.
"""

import sys
from pathlib import Path

from pypi_module import install_module

_RELEASE = "micropython-umqtt.simple==1.3.4"
_SHA256 = "8555d2f654deb8eb0d724f79b0811a78cc94029d070f3d96bbd74288653d63a5"

if __name__ == "__main__":
    install_module(Path(sys.argv[1]), "umqtt/simple.py", _RELEASE, _SHA256)
