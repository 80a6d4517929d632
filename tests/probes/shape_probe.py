import sys

from htmlparse_core import SpecError
from htmlparse_fields import Unreadable
from htmlparse_fields._shape import convert
from htmlparse_fields._shape_spec import compile_shape


def shaped(spec, raws, charset=None, folded=False, parse_float=float):
    """For each capture its value, or ("failed", sentence); or ("refused", hint) for them all."""
    try:
        shape = compile_shape(spec, parse_float) if spec else None
    except SpecError as error:
        return "refused", str(error)
    values = (convert(shape, raw, charset, folded) for raw in raws)
    return [("failed", str(it)) if isinstance(it, Unreadable) else it for it in values]


def handed_to_parse_float(*arguments):
    return shaped(*arguments, parse_float=lambda text: [text])


def names(labels):
    from htmlparse_fields._charset import charset_name

    return [charset_name(label) for label in labels]


def encoded(text, charset):
    from htmlparse_fields._charset import encode

    return encode(text, charset)


def loaded(spec, raws):
    """The package's modules after set-up, and those that reading then adds."""
    if spec:
        compile_shape(spec, float)
    before = _modules()
    shaped(spec, raws)
    return sorted(before), sorted(_modules() - before)


def _modules():
    return {name.split(".")[1] for name in sys.modules if name.startswith("htmlparse_fields.")}
