"""The library and the gateway, joined and compiled."""

import hashlib
import pickle
import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from .._mpy import compile_text, numbered, numbers_for, with_texts_as_names
from .._project import CACHE, FIRMWARE, LIBRARY, dotted_name, files_for_boards
from .inner_names import functions_in, inner_numbers, is_inner
from .interning import interns_texts
from .joining import Joined, join_modules
from .own_names import own_names
from .sources import Source

_STAMPED = "htmlparse_core"  # gets the constant BUILD
_HERE = Path(__file__).parent
_BUILD_TOOLS = "sources groups joining own_names inner_names interning code ../_mpy".split()


@dataclass(frozen=True)
class Built:
    file: str  # within lib/ or firmware/
    text: str
    mpy: bytes
    sources: list[str]  # the dotted names of the modules that were joined into it
    numbers: dict[str, str]  # the names of its functions, by what stands for each


class Code:
    """The source as it is when first asked for."""

    def __init__(
        self, library: Path = LIBRARY, firmware: Path = FIRMWARE, cache: Path | None = CACHE
    ) -> None:
        self._tops = [*sorted(library.glob("htmlparse_*")), firmware / "gateway"]
        self._cache = cache
        self._built: dict[str, dict[str, Built]] = {}

    @cached_property
    def _paths(self) -> dict[str, Path]:
        """By their place within lib/ or firmware/. Installed, the library has neighbours."""
        return {
            path.relative_to(top.parent).as_posix(): path
            for top in self._tops
            if top.stem.isidentifier() and top.name != "htmlparse_cli"
            for path in (files_for_boards(top) if top.is_dir() else [top])
        }

    @cached_property
    def data(self) -> dict[str, bytes]:
        """The files that are no modules."""
        return {name: it.read_bytes() for name, it in self._paths.items() if it.suffix != ".py"}

    @cached_property
    def _sources(self) -> dict[str, Source]:
        sources = (
            Source(dotted_name(Path(name)), path, path.read_text(encoding="utf-8-sig"))
            for name, path in self._paths.items()
            if path.suffix == ".py"
        )
        return {source.name: source for source in sources}

    def stamp(self) -> str:
        """A hash of all that decides what the modules are. A board has it as `BUILD`."""
        texts = [(source.name, source.text) for source in self._sources.values()]
        tools = [(_HERE / f"{name}.py").read_text(encoding="utf-8") for name in _BUILD_TOOLS]
        return hashlib.sha256(ascii((texts, self.data, tools)).encode()).hexdigest()[:16]

    @cached_property
    def joined(self) -> dict[str, Joined]:
        joined = join_modules(self._sources)
        stamped = joined[_STAMPED]
        text = f'{stamped.text}BUILD = "{self.stamp()}"\n'
        return {**joined, _STAMPED: replace(stamped, text=text)}

    def built(self, architecture: str) -> dict[str, Built]:
        """The modules of a board, by their dotted names."""
        if architecture not in self._built:
            self._built[architecture] = self._cached(architecture)
        return self._built[architecture]

    def module_on_board(self, source: str, architecture: str = "armv6m") -> str:
        """The module that holds this one's code. It is the same for every architecture."""
        holders = (name for name, it in self.built(architecture).items() if source in it.sources)
        return next(holders, source)

    def _cached(self, architecture: str) -> dict[str, Built]:
        if not self._cache or not architecture.isalnum():
            return self._compile(architecture)
        path = self._cache / f"{architecture}-{self.stamp()}.pickle"
        try:
            built: dict[str, Built] = pickle.loads(path.read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            built = self._compile(architecture)
            with suppress(OSError):  # A home folder may be read-only.
                for old in self._cache.glob(f"{architecture}-*.pickle"):
                    old.unlink(missing_ok=True)
                self._cache.mkdir(parents=True, exist_ok=True)
                with tempfile.NamedTemporaryFile(dir=self._cache, delete=False) as file:
                    pickle.dump(built, file)
                Path(file.name).replace(path)  # whole or not at all, since others may be reading
        return built

    @cached_property
    def _own_names(self) -> set[str]:
        parts = [part for module in self.joined.values() for part in module.parts]
        own = own_names(part.source.path for part in parts)
        return own | {new for part in parts for new in part.renamed.values()}

    @cached_property
    def inner_numbers(self) -> dict[str, str]:
        return inner_numbers({name: module.text for name, module in self.joined.items()})

    def _compile(self, architecture: str) -> dict[str, Built]:
        built = {}
        for name, module in self.joined.items():
            # A board has interned the dotted name already, so tracebacks may as well use it.
            mpy = compile_text(module.text, name, architecture, module.place)
            numbers = self.inner_numbers if is_inner(name) else numbers_for(mpy, self._own_names)
            mpy = numbered(mpy, numbers)
            built[name] = Built(
                file=module.file.removesuffix(".py") + ".mpy",
                text=module.text,
                mpy=with_texts_as_names(mpy) if interns_texts(name) else mpy,
                sources=[part.source.name for part in module.parts],
                numbers={numbers[it]: it for it in functions_in(module.text) if it in numbers},
            )
        return built
