"""The gateway's code, the ready profiles and the boards, in a checkout or an installed package."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "boards").is_dir() else _PACKAGE.parent.parent

FIRMWARE = _ROOT / "firmware"
PROFILES = FIRMWARE / "profiles"
BOARDS = _ROOT / "boards"


def names_in(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.json"))
