"""The linker's late half: code that only some fields or values need, loaded at its first use.

`late.digits` is the module _values/digits.py. A module with a kernel is never listed here, since
machine code must be loaded before Wi-Fi starts. Nor may it use this one, and so keep it loaded.
"""

from htmlparse_core._modules import load

if False:
    from ._engine import script_escape as script_escape
    from ._engine import sentences as sentences
    from ._locators import characters as characters
    from ._locators import label_siblings as label_siblings
    from ._values import charsets as charsets
    from ._values import decoding as decoding
    from ._values import digits as digits
    from ._values import durations as durations
    from ._values import numbers as numbers
    from ._values import patterns as patterns
    from ._values import radix as radix
    from ._values import refusals as refusals
    from ._values import typography as typography
    from ._values import units as units
    from ._values import words as words

# What a page may turn out to need.
_FOR_VALUES = (
    "_engine.script_escape _engine.sentences _locators.characters _locators.label_siblings"
    " _values.charsets _values.decoding _values.digits _values.refusals _values.typography"
)
# What a field's shaping keys ask for. Its program lists these.
_FOR_SHAPES = (
    "_values.durations _values.numbers _values.patterns _values.radix _values.units _values.words"
)


def __getattr__(name: str) -> object:
    for path in (_FOR_VALUES + " " + _FOR_SHAPES).split():
        if path.endswith("." + name):
            module = globals()[name] = load("htmlparse_fields." + path)
            return module
    raise AttributeError(name)


def load_all() -> None:
    """Load now all that a page may need. In the middle of one, an import takes much stack."""
    for path in _FOR_VALUES.split():
        __getattr__(path.partition(".")[2])
