"""The code for boards, the ready profiles and the board files, in a checkout or installed."""

from pathlib import Path, PurePath

_PACKAGE = Path(__file__).resolve().parent
_INSTALLED = (_PACKAGE / "boards").is_dir()
_ROOT = _PACKAGE if _INSTALLED else _PACKAGE.parent.parent

LIBRARY = _PACKAGE.parent if _INSTALLED else _ROOT / "lib"
FIRMWARE = _ROOT / "firmware"
PROFILES = FIRMWARE / "profiles"
BOARDS = _ROOT / "boards"
if _INSTALLED:
    from platformdirs import user_cache_path  # firmware/manifest.py runs in a Python that lacks it

    CACHE = user_cache_path("htmlparse", appauthor=False)
else:
    CACHE = _ROOT / "build/cache"

# Modules that stand in on CPython for what a board has. They may lie in any package.
DESKTOP_ONLY = ("_standin", "_cpython")


def is_desktop_only(module: str) -> bool:
    """`module` is a dotted name."""
    return any(part in DESKTOP_ONLY for part in module.split("."))


def dotted_name(path: PurePath) -> str:
    """Of the module at this path within lib/ or firmware/."""
    return ".".join(path.with_suffix("").parts).removesuffix(".__init__")


def files_for_boards(folder: Path) -> list[Path]:
    """The modules and data in this folder and below that a board can use."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix in (".py", ".bin", ".json")
        and not path.name.startswith(".")
        and not is_desktop_only(dotted_name(path.relative_to(folder)))
    ]


def names_in(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.json"))
