"""URLs, and an HTTP session for devices on a LAN. Each name loads its module on first use."""

import sys

from ._base import HttpError as HttpError

if False:
    from ._form import encode_form as encode_form
    from ._form import unquote as unquote
    from ._join import join_url as join_url
    from ._session import Session as Session
    from ._url import quote as quote
    from ._url import split_url as split_url


def __getattr__(name: str) -> object:
    if name == "Session":
        module = "_session"
    elif name in ("split_url", "quote"):
        module = "_url"
    elif name == "join_url":
        module = "_join"
    elif name in ("encode_form", "unquote"):
        module = "_form"
    else:
        raise AttributeError(name)
    return getattr(__import__(__name__ + "." + module, None, None, (name,)), name)


def unload() -> None:
    """Give back the heap that the code for requests holds, until the next request loads it again.

    Sessions keep their state, and a page that is open can still be read.
    """
    # One at a time, since a full heap has no room for a list of them.
    while sys.implementation.name == "micropython" and (name := _next_to_go()):
        sys.modules.pop(name, None)
        globals().pop(name[len(__name__) + 1 :], None)


def _next_to_go() -> "str | None":
    for name in sys.modules:
        if name.startswith("htmlparse_http."):
            # A session holds objects of these, so a second copy of their code would be a loss.
            if name[len(__name__) + 1 :] not in ("_base", "_session", "_digest", "_tls"):
                return name
    return None
