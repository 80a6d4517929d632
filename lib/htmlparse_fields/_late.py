"""The linker's late half: code that only some fields or values need, loaded at its first use.

`late.digits` is the module _values/digits.py. A module with a kernel is never listed here, since
machine code must be loaded before Wi-Fi starts. Nor may it use this one, and so keep it loaded.
"""

import sys

if False:
    from ._engine import contents as contents
    from ._engine import edits as edits
    from ._engine import script_escape as script_escape
    from ._engine import script_null as script_null
    from ._engine import sentences as sentences
    from ._locators import characters as characters
    from ._locators import label_edges as label_edges
    from ._locators import label_siblings as label_siblings
    from ._values import backtracking as backtracking
    from ._values import charsets as charsets
    from ._values import digits as digits
    from ._values import durations as durations
    from ._values import exact as exact
    from ._values import patterns as patterns
    from ._values import plain as plain
    from ._values import prefixes as prefixes
    from ._values import refusals as refusals

# What a page may turn out to need.
_FOR_VALUES = (
    "_engine.contents _engine.edits"
    " _engine.script_escape _engine.sentences _locators.characters _locators.label_siblings"
    " _engine.script_null _locators.label_edges _values.charsets _values.digits _values.refusals"
)
# What a field's shaping keys ask for. Its program lists these.
_FOR_SHAPES = (
    "_values.backtracking _values.durations _values.exact _values.patterns _values.plain"
    " _values.prefixes"
)
# Where the stack has no room for an import: what to raise in its place, with the module's name.
deferral: "type[Exception] | None" = None


def __getattr__(name: str) -> object:
    for path in (_FOR_VALUES + " " + _FOR_SHAPES).split():
        if path.endswith("." + name):
            path = "htmlparse_fields." + path
            if deferral and path not in sys.modules:
                raise deferral(path)
            # Not through load(): here the stack has no room for one more call.
            module = globals()[name] = sys.modules.get(path) or __import__(
                path, None, None, (name,)
            )
            return module
    raise AttributeError(name)


def load_all() -> None:
    """Load now all that a page may need. In the middle of one, an import takes much stack."""
    for path in _FOR_VALUES.split():
        __getattr__(path.partition(".")[2])
