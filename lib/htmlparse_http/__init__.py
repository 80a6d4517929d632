"""URLs, and an HTTP session for devices on a LAN. Each name loads its module on first use."""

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
