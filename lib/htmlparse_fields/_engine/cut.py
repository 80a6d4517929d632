"""A page that ends too early. Loaded for the first that does."""

from htmlparse_core._viper import const

from .. import Failure

if False:
    from .engine import Engine
    from .field import Field

# Shared constants, written by `make generate` from tools/tables/.
_FOUND = const(1)


def fail_cut_values(engine: "Engine", inside: bool) -> None:
    """Call this before the open elements are closed. `inside`: more than html and body are open.

    Whole pages often lack </body>, so with no more than that open, lists count as complete.
    """
    what = "the XML" if engine.is_xml else "the reply has no length, and"
    engine.doubt = Failure("cut", what + " ends inside an element, so this may have been cut short")
    for field in engine.fields if inside else ():
        if field.outcome:
            continue
        # A field is shut if its `within` element has ended, and then it has all its matches.
        if _has_begun(field) and not field.shut:
            field.fail(engine.doubt)
        else:
            field.finish()


def _has_begun(field: "Field") -> bool:
    for choice in field.choices:
        if choice.outcome == _FOUND or (not choice.outcome and _has_begun(choice)):
            return True
    return bool(field.count or field.queue)
