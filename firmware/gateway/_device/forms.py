"""Send a form back as a browser would, with only the named controls changed.

What the page wrote goes back byte for byte, so a charset that the board cannot decode is no
obstacle. htmlparse_fields/_locators/submission.py says what a form and a control are.
"""

import htmlparse_http as http  # a name imported from it would keep its module on the heap
from htmlparse_fields import Failure
from htmlparse_fields import _late as late

from .._system import const
from .poll import DeviceError

if False:
    from typing import Any

    from .._values import Values

    # A name, and its bytes in UTF-8; or None to leave it out, or True to leave it as it is.
    Typed = list[tuple[str, Any]]

_NAME = const(0)
_TYPE = const(1)
_VALUES = const(2)
_SENT = const(3)
_TARGET = const(4)
_BUTTONS = (b"submit", b"image")
_CHOICES = (b"checkbox", b"radio")
_KEEPS_LINES = const(b"hidden textarea select submit checkbox radio")
_IN_URL = const("!#$%&'()*+,/:;=?@[]^{|}")


def texts_of(form: "Any") -> "Values":
    """The values of the controls that are sent, by name: a list where there are several."""
    texts: "Values" = {}
    for name, kind, values, sent, _ in form[0]:
        for value in values if sent and kind not in _BUTTONS else ():
            texts.setdefault(text_of(name, form[4]), []).append(text_of(value, form[4]))
    return {name: them if them[1:] else them[0] for name, them in texts.items() if name}


def text_of(raw: "Any", charset: "str | None") -> "Any":
    """None if it was not read whole, or does not decode."""
    if isinstance(raw, Failure):
        return None
    text = raw.decode() if _is_ascii(raw) else late.charsets.as_text(raw, charset, False)
    return None if "\0" in text else text


def submit(
    form: "Any", typed: "Typed", page_url: str, acts: bool
) -> "tuple[str, bytes, bytes, list[tuple[bytes, bytes | None]]]":
    """The URL, the form's method and enctype, and the entries. An empty file is None.

    An action (`acts`) may only set a control to what it can hold. A login sends what it is given.
    """
    controls, target, base, accepted, page_charset = form
    charset = page_charset
    if accepted and (labels := _whole(accepted, "its accept-charset").replace(b",", b" ").split()):
        charset = late.charsets.charset_name(text_of(labels[0], None) or "")
    given: "dict[str, list[Any]]" = {}
    for name, value in typed:
        given.setdefault(name, []).append(value)
    names = [text_of(control[_NAME], page_charset) for control in controls]
    controls = [list(control) for control in controls]

    # Enter presses the first of several buttons, but on a device that may be "Factory reset".
    buttons = [it for it in controls if it[_TYPE] in _BUTTONS and it[_SENT]]
    for name, control in zip(names, controls):
        if control[_TYPE] in _BUTTONS and (buttons[1:] or name in given):
            control[_SENT] = False
    for name, values in given.items():
        if named := [control for at, control in enumerate(controls) if names[at] == name]:
            _change(name, named, values, page_charset, acts)

    entries: "list[Any]" = []
    for name, (raw_name, kind, values, sent, own_target) in zip(names, controls):
        if not sent:
            continue
        if own_target:
            target = [theirs if its is None else its for its, theirs in zip(own_target, target)]
        what = 'its control "%s"' % name if name else "the name of a control"
        raw_name = _encoded(raw_name, page_charset, charset, what)
        if kind == b"image":
            entries += [(raw_name + b"." * bool(raw_name) + axis, b"0") for axis in (b"x", b"y")]
        elif kind == b"file":
            entries.append((raw_name, None))
        elif kind == b"hidden" and raw_name == b"_charset_" and name not in given:
            entries.append((raw_name, (charset or "UTF-8").encode()))
        else:
            for value in values if raw_name else ():
                if isinstance(value, bytes) and kind not in _KEEPS_LINES.split():
                    value = value.replace(b"\r", b"").replace(b"\n", b"")
                entries.append((raw_name, _encoded(value, page_charset, charset, what)))
    for name, value in typed:
        if name not in names and isinstance(value, bytes):
            pair = (_encoded(it, None, charset, '"%s"' % name) for it in (name, _as_typed(value)))
            entries.append(tuple(pair))

    action, method, enctype = (_whole(it or b"", "its start tag").strip() for it in target)
    if action and base:
        page_url = http.join_url(page_url, _link(_whole(base, "the page's <base>"), page_charset))
    url = http.join_url(page_url, _link(action, page_charset))
    return url, method.lower(), enctype.lower(), entries


def body_of(entries: "list[Any]", enctype: bytes) -> "tuple[bytes, str | None]":
    """The body, and its Content-Type unless that is the usual one."""
    if enctype == b"text/plain":
        lines = (name + b"=" + (value or b"") + b"\r\n" for name, value in entries)
        return b"".join(lines), "text/plain"
    if enctype != b"multipart/form-data":
        return http.encode_form([(name, value or b"") for name, value in entries]).encode(), None
    parts = []
    for name, value in entries:
        head = b'\r\nContent-Disposition: form-data; name="'
        head += name.replace(b"\r\n", b"%0D%0A").replace(b'"', b"%22") + b'"'
        if value is None:
            head += b'; filename=""\r\nContent-Type: application/octet-stream'
        parts.append(head + b"\r\n\r\n" + (value or b"") + b"\r\n")
    boundary = "----FormBoundary0"
    while any(boundary.encode() in part for part in parts):
        boundary += "0"
    body = ("--" + boundary).encode().join([b""] + parts + [b"--\r\n"])
    return body, "multipart/form-data; boundary=" + boundary


def _change(
    name: str, controls: "list[Any]", values: "list[Any]", charset: "str | None", acts: bool
) -> None:
    """Give the controls of one name their new values."""
    choices = [it for it in controls if it[_TYPE] in _CHOICES]
    buttons = [it for it in controls if it[_TYPE] in _BUTTONS]
    if values == [True]:
        return
    if acts and choices:  # a hidden twin stays as it is
        if True not in values or choices[0][_TYPE] == b"radio":
            return _choose(name, choices, values, charset)
        controls = choices  # some stay as they are, so each has its own value
    elif len(buttons) == len(controls):
        pressed = [it for it in buttons if _as_typed(values[0]) == text_of(it[_VALUES][0], charset)]
        controls = pressed[:1] or buttons[:1]
    else:
        controls = [it for it in controls if it not in buttons]
    if len(controls) == len(values):
        shares = [[value] for value in values]
    elif acts and (choices or controls[1:]):
        raise _unfit('it has %d controls named "%s": give a pair for each' % (len(controls), name))
    else:
        shares = [values] + [[None]] * len(controls)
    for control, share in zip(controls, shares):
        if share == [True]:
            continue
        if acts and choices:
            _choose(name, [control], share, charset)
        else:
            control[_VALUES] = [_as_typed(it) for it in share if isinstance(it, bytes)]
            control[_SENT] = bool(control[_VALUES])
            if control[_TYPE] in (b"file", b"image"):
                control[_TYPE] = b"hidden"


def _choose(name: str, choices: "list[Any]", values: "list[Any]", charset: "str | None") -> None:
    """Check the boxes or the radio button that have these values, and no others."""
    texts = [text_of(choice[_VALUES][0], charset) for choice in choices]
    for choice in choices:
        choice[_SENT] = False
    for value in values:
        text = _as_typed(value)
        word = (value if isinstance(value, bytes) else b"").lower()
        is_box = choices[0][_TYPE] == b"checkbox"
        if text in texts and text is not None:
            choices[texts.index(text)][_SENT] = True
        elif is_box and not choices[1:] and word in b"on true yes 1".split():
            choices[0][_SENT] = True
        elif not is_box or word and word not in b"off false no 0".split():
            raise _unfit('no checkbox or radio button named "%s" has that value' % name)


def _as_typed(value: "Any") -> "Any":
    """A str, which tells it from the page's own bytes. A cookie that is no UTF-8 stays as it is."""
    try:
        return value.decode() if isinstance(value, bytes) else None
    except UnicodeError:
        return value


def _encoded(raw: "Any", page_charset: "str | None", charset: "str | None", what: str) -> bytes:
    """The page's raw text, or a typed str, in the form's charset and with its line ends."""
    data: "Any"
    if isinstance(raw, str):
        data = raw.encode()
        data = data if _is_ascii(data) else late.charsets.encode_for_form(raw, charset)
    elif _is_ascii(_whole(raw, what)):
        data = raw
    elif (charset or "utf-8") != (page_charset or "utf-8"):
        text = text_of(raw, page_charset)
        data = text and late.charsets.encode_for_form(text, charset)
    else:
        data, *rest = raw.split(b"\0")
        for piece in rest:  # each starts with a character reference's UTF-8
            size = 2 + (piece >= b"\xe0") + (piece >= b"\xf0")
            data += _encoded(piece[:size].decode(), None, charset, what) + piece[size:]
    if data is None:
        raise _unfit("%s has text that cannot be put into %s here" % (what, charset))
    return bytes(data.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\n", b"\r\n"))


def _link(raw: bytes, charset: "str | None") -> str:
    """A URL's path is in UTF-8, and its query in the page's charset."""
    for blank in b"\t", b"\r", b"\n":
        raw = raw.replace(blank, b"")
    path, mark, query = raw.strip().partition(b"?")
    path = path.replace(b"\\", b"/")
    tail = mark + _encoded(query, charset, charset, "its action")
    return http.quote(text_of(path, charset) or path, _IN_URL) + http.quote(tail, _IN_URL)


def _whole(raw: "Any", what: str) -> bytes:
    if isinstance(raw, Failure):
        raise _unfit("%s could not be read whole (%s)" % (what, raw.sentence))
    return bytes(raw)


def _is_ascii(raw: bytes) -> bool:
    return not raw or 0 < min(raw) and max(raw) < 128


def _unfit(reason: str) -> DeviceError:
    return DeviceError("form", "the form was not sent: " + reason)
