from htmlparse_core import SpecError
from htmlparse_fields import Failure
from htmlparse_fields._values.shape import convert


def _shape(spec, parse_float):
    # Making an Extractor drops these two.
    from htmlparse_fields._compile.shapes import compile_shape
    from htmlparse_fields._values.shape_builder import build_shape

    return build_shape(compile_shape(spec), parse_float)


def shaped(spec, raws, charset=None, folded=False, parse_float=float):
    """For each capture its value, or ("failed", sentence); or ("refused", hint) for them all."""
    try:
        shape = _shape(spec, parse_float) if spec else None
    except SpecError as error:
        return "refused", str(error)
    values = (convert(shape, raw, charset, folded) for raw in raws)
    return [("failed", str(it)) if isinstance(it, Failure) else it for it in values]


def handed_to_parse_float(*arguments):
    return shaped(*arguments, parse_float=lambda text: [text])


def names(labels):
    from htmlparse_fields._values.charsets import charset_name

    return [charset_name(label) for label in labels]


def encoded(text, charset):
    from htmlparse_fields._values.charsets import encode

    return encode(text, charset)
