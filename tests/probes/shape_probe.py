from htmlparse_core import SpecError
from htmlparse_fields import Failure
from htmlparse_fields._engine.field import Field, Match
from htmlparse_fields._engine.field import shaped as shape_value


class _Page:
    def __init__(self, charset):
        self.charset = charset

    def page_charset(self):
        return self.charset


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
    field, match = Field(_Page(charset), "x", 0, None), Match()
    field.shape, match.folded = shape, folded
    values = []
    for raw in raws:
        match.error = None
        value = shape_value(field, match, raw)
        values.append(match.error or value)
    return [("failed", str(it), it.kind) if isinstance(it, Failure) else it for it in values]


def backtracked(patterns, raws):
    """Group 1 of each pattern in each ASCII text, without `re`. None for a refused pattern."""
    from htmlparse_fields._compile.pattern_code import _code, _packed
    from htmlparse_fields._compile.patterns import _checked
    from htmlparse_fields._values.backtracking import search

    groups = []
    for pattern in patterns:
        try:
            code = _packed(_code(_checked(list(pattern))))
            groups.append([search(code, raw)[1] for raw in raws])
        except SpecError:
            groups.append(None)
    return groups


def warnings(spec):
    from htmlparse_fields._compile.shapes import compile_shape, warnings_for

    return warnings_for([compile_shape(spec)])


def handed_to_parse_float(*arguments):
    return shaped(*arguments, parse_float=lambda text: [text])


def names(labels):
    from htmlparse_fields._values.charsets import charset_name

    return [charset_name(label) for label in labels]


def encoded_for_form(text, charset):
    from htmlparse_fields._values.charsets import encode_for_form

    return encode_for_form(text, charset)


def encoded(text, charset):
    from htmlparse_fields._values.charsets import encode

    return encode(text, charset)
