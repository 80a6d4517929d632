"""Unpack the benchmark's peer, micropython-lib's html.parser: peer_install.py FOLDER

The modules go in FOLDER/modules, and the PCRE library that they need in FOLDER/pcre.
"""

import subprocess
import sys
from pathlib import Path

from pypi_module import install_module

_MODULES = {
    "html/parser.py": (
        "micropython-html.parser==3.3.3-2",
        "5294c68ddf248fe893b5e85cdb081204ef864b11fc8f726f311cbfff18a18141",
    ),
    "html/entities.py": (
        "micropython-html.entities==3.3.3-1",
        "950f89e5ed9825e8eb46b95725476c4b449fa397e6d89e979d1f5965913194a6",
    ),
    "_markupbase.py": (
        "micropython-markupbase==3.3.3-1",
        "3e4c98938db0d1932ab2ddc1a50b663f99b76e64986e2ea1232879a6dd34c559",
    ),
    "re.py": (
        "micropython-re-pcre==0.3",
        "5703414fa0386b9ce2b662eaaa5a1969f478f26e09ebb4469ae8e7d69243f764",
    ),
    "ffilib.py": (
        "micropython-ffilib==0.1.3",
        "e3d2435fa42f0b6d383091ca18102e6fb2dab4bd195957b16f5cb27fea99c227",
    ),
    "warnings.py": (
        "micropython-warnings==0.1.1",
        "d0625907f650e1412e9896d3860fd134ce00ef41be389702c98fbeb234359e78",
    ),
}

if __name__ == "__main__":
    for name, (release, sha256) in _MODULES.items():
        install_module(Path(sys.argv[1], "modules"), name, release, sha256)
    conda_install = Path(__file__).with_name("conda_install.py")
    sys.exit(subprocess.call([sys.executable, conda_install, Path(sys.argv[1], "pcre"), "pcre=8"]))
