"""Keep cookies: a jar is a mapping of names to values, and belongs to one origin."""

from collections import OrderedDict

import htmlparse_http

from ._base import HttpError, const, text_if_ascii, to_bytes

if False:
    from ._base import BaseSession, Jar, ReplyHeaders

_MAX_COOKIES = const(16)
_MAX_JAR_BYTES = const(2048)
_MAX_JARS = const(4)


def cookie_header(jar: "Jar") -> bytes:
    pairs = []
    for key, content in jar.items():
        name, value = to_bytes(key), to_bytes(content)
        if b"=" in name or b";" in name or _value_end(value) < len(value):
            raise HttpError("protocol", "A cookie has a ; in it, or a = in its name")
        pairs.append(name + b"=" + value if name else value)
    return b"; ".join(pairs)


def store_cookies(jar: "Jar", headers: "ReplyHeaders") -> None:
    for line in headers[b"set-cookie"]:
        name, equals, rest = line.partition(b"=")
        if not equals or b";" in name:
            name, rest = b"", line
        rest = rest.strip()
        end = _value_end(rest)
        name, value, attributes = name.strip(), rest[:end].strip(), rest[end:].lower()
        if not name + value or min(name + value) < 32:
            continue
        jar.pop(text_if_ascii(name), None)
        if b"expires" in attributes or b"max-age" in attributes:
            if htmlparse_http._expiry.has_expired(attributes, headers.get(b"date", [b""])[0]):
                continue
        room = _MAX_JAR_BYTES - len(name) - len(value)
        while jar and (len(jar) >= _MAX_COOKIES or len(cookie_header(jar)) > room):
            del jar[next(iter(jar))]
        jar[text_if_ascii(name)] = text_if_ascii(value)


def jar_for(jars: "dict[str, Jar]", origin: str) -> "Jar":
    """Find or make the origin's jar, dropping the one that has been idle longest."""
    jar = jars[origin] = jars.pop(origin, OrderedDict())
    if len(jars) > _MAX_JARS:
        del jars[next(iter(jars))]
    return jar


def move_home(session: "BaseSession", origin: str) -> None:
    """Put the session's cookies aside for the origin's own, and forget how it logged in."""
    cookies = jar_for(session._jars, origin)
    del session._jars[origin]
    session._jars[session._home] = session.cookies
    session.cookies, session._scheme = cookies, False


def _value_end(text: bytes) -> int:
    """Where a value stops: at the first `;` after any leading part in double quotes."""
    start = text.find(b'"', 1) + 1 if text.startswith(b'"') else 0
    return (text + b";").find(b";", start)
