"""What to say when a field has no value. Loaded on the first failure."""

from htmlparse_core import SourceError
from htmlparse_core._viper import const

from .. import Failure

if False:
    from htmlparse_core._limits import Limits

    from .field import Field

# Shared constants, written by `make generate` from tools/tables/.
_BOM = const(33)  # the keyword that matched at the page's start
_UTF_8_BOM = const(1)


def too_much(limits: "Limits", what: str) -> Failure:
    if what == "capture":
        return Failure(
            "limit",
            f"too many values are being read at once: pass Limits(capture={4 * limits.value})",
        )
    if what == "columns":
        return Failure(
            "limit",
            f"it lies past limits.columns = {limits.columns}: pass a greater Limits(columns=...)",
        )
    subject = "an attribute that its selector tests" if what == "test" else "it"
    name = "capture" if what == "value" and limits.capture < limits.value else "value"
    return Failure(
        "limit",
        f"{subject} is longer than limits.{name} = {getattr(limits, name)} bytes: pass a greater"
        f" Limits({name}=...), or narrow the field",
    )


def iso_2022() -> SourceError:
    return SourceError("the page's charset is ISO-2022: transcode it to UTF-8 first")


def unended() -> Failure:
    return Failure("structure", "the XML is broken there: an element lacks its end tag")


def no_array() -> Failure:
    return Failure("structure", "it is no array: give `split` a separator to cut it at")


def rows_of_expression() -> Failure:
    return Failure(
        "structure", "on_row has had rows of what proved to be only part of an expression"
    )


def not_found(field: "Field") -> Failure:
    engine = field.engine
    count = field.count + len(field.queue)
    cause = advice = ""
    if engine.words[_BOM] > _UTF_8_BOM:
        cause = "; the page's charset is UTF-16, so transcode it to UTF-8 first"
    elif engine.doubt:
        cause = "; the page may be cut short or broken there"
    elif count:
        cause = f"; it matches {count} time(s), too few for index {field.index}; count from 0"
    elif engine.is_script and not field.reads_source:
        cause = "; the reply was read as a script, by `script` or its Content-Type"
    elif field.in_scripts and not engine.scripts.has_script:
        cause = "; the page has no script element: if it is all script, give the option `script`"
    elif engine.is_xml and hasattr(field, "headings"):
        cause = "; the reply was read as XML, which has no tables"
        advice = ": use `each` or `css`, or give the option `xml` as false"
    else:
        advice = "; `htmlparse suggest PAGE VALUE` gives fields that find a value"
        if engine.is_xml:
            cause = "; the reply was read as XML, which the option `xml` decides"
        if len(field.sought.encode()) > len(field.sought):
            cause = f"; the page's charset was taken as {engine.page_charset() or 'utf-8'}"
    return Failure("not_found", "".join(("not found: ", field.sought, cause)), advice)
