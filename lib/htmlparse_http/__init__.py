"""URLs, and an HTTP session for devices on a LAN. `htmlparse_http.aio` has one for asyncio.

This is the one place that loads code on demand. A public name loads its module, and the package's
own code reaches an optional module as an attribute: `htmlparse_http._digest.choose_digest(...)`.
"""

from htmlparse_core._modules import drop_modules as _drop_modules
from htmlparse_core._modules import load as _load

from ._base import BaseSession as _BaseSession
from ._base import HttpError as HttpError

if False:
    from . import _chunked as _chunked
    from . import _cookies as _cookies
    from . import _digest as _digest
    from . import _expiry as _expiry
    from . import _form as _form
    from . import _gzip as _gzip
    from . import _login as _login
    from . import _lwip as _lwip
    from . import _md5 as _md5
    from . import _page as _page
    from . import _redirect as _redirect
    from . import _stream as _stream
    from . import _tls as _tls
    from . import _transport as _transport
    from ._form import encode_form as encode_form
    from ._form import unquote as unquote
    from ._join import join_url as join_url
    from ._session import Session as Session
    from ._url import quote as quote
    from ._url import split_url as split_url

# With what they import: all that an open page needs, and what every request needs besides.
_FOR_PAGE = ("_page",)
_FOR_REQUEST = ("_url", "_transport")
_RARE = "_chunked _cookies _digest _expiry _form _gzip _login _lwip _md5 _redirect _stream _tls"


def __getattr__(name: str) -> object:
    if name == "Session":
        module = "_session"
    elif name in ("split_url", "quote"):
        module = "_url"
    elif name == "join_url":
        module = "_join"
    elif name in ("encode_form", "unquote"):
        module = "_form"
    elif name in _FOR_PAGE + _FOR_REQUEST or name in _RARE.split():
        module = name
    else:
        raise AttributeError(name)
    loaded = _load("htmlparse_http." + module)
    return loaded if name == module else getattr(loaded, name)


def unload() -> None:
    """Give back the heap that the code for requests holds, until the next request loads it again.

    Sessions keep their state, and a page that is open can still be read.
    """
    # The largest module is emptied, so that a stale pointer cannot keep it beside its next copy.
    _drop_modules("htmlparse_http._transport", (), not _BaseSession._requests)
    # A session holds objects of these, so a second copy of their code would be a loss.
    kept = "htmlparse_http._base htmlparse_http._session htmlparse_http._digest htmlparse_http._tls"
    _drop_modules("htmlparse_http._", kept)
