"""Put a package's modules into one file. lib/htmlparse_core/_pack.py reads it, and has the format.

Most modules fill less than half of the 4 KB block that a file takes, and a folder takes two.
"""

from .._build import Code
from .._mpy import compile_text

# Not htmlparse_core, which has the code that reads a pack.
_PACKAGES = {
    "htmlparse_fields": "/lib/htmlparse_fields",
    "htmlparse_http": "/lib/htmlparse_http",
    "gateway": "/gateway",
}
# It shares the first line, so that tracebacks keep their line numbers.
_MOUNT = "from htmlparse_core._pack import mount; __path__ = mount(__name__, __path__); del mount; "


def packed(files: dict[str, bytes], code: Code, architecture: str) -> dict[str, bytes]:
    """`files` by their paths on a board, with each package that is among them packed."""
    files = dict(files)
    for package, folder in _PACKAGES.items():
        if files.pop(f"{folder}/__init__.mpy", None):
            inside = [it for it in files if it.startswith(f"{folder}/") and it.endswith(".mpy")]
            modules = {path.removeprefix(folder): files.pop(path) for path in inside}
            text = _MOUNT + code.built(architecture)[package].text
            files[f"{folder}/__init__.mpy"] = compile_text(text, package, architecture)
            files[f"{folder}/modules.pack"] = _pack(modules)
    return files


def _pack(modules: dict[str, bytes]) -> bytes:
    index, offset = "\n", 0
    for path, content in modules.items():
        index += f"{path} {offset}\n"
        offset += len(content)
    folders = sorted({path.rpartition("/")[0] for path in modules} - {""})
    head = " ".join([str(len(index)), *folders])
    return f"{head}\n{index}".encode() + b"".join(modules.values())
