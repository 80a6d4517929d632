"""Log in by HTTP's own schemes: choose between Basic and Digest, and answer with one."""

from binascii import b2a_base64

import htmlparse_http

from ._base import HttpError, const, to_bytes

if False:
    from typing import Any

    from ._base import BaseSession, Login, ReplyHeaders
    from ._url import Target

_MAX_CHALLENGES = const(2)  # the second only if it calls the first one's nonce stale


def login_for(session: "BaseSession", target: "Target") -> "Login":
    """The user name and password, from the URL or else from `auth`."""
    if target.login:
        return [htmlparse_http._form.unquote(part) for part in target.login]
    login = session.auth
    if (
        not isinstance(login, (list, tuple))
        or len(login) < 2
        or list(login[2:]) not in ([], ["basic"])
    ):
        raise HttpError("auth", 'auth must be (user, password) or (user, password, "basic")')
    session._scheme = session._scheme or len(login) > 2
    return login


def authorization(scheme: "Any", login: "Login", method: str, target: "Target") -> bytes:
    """`scheme` is a Digest, or True for Basic."""
    user, password = to_bytes(login[0]), to_bytes(login[1])
    if scheme is True:
        return b"Basic " + b2a_base64(user + b":" + password).strip()
    return bytes(scheme.authorization(user, password, method.encode(), target.resource.encode()))


def accept_challenge(
    session: "BaseSession", device: str, head: "ReplyHeaders", answered: int
) -> bool:
    """Adopt the scheme that a 401 asks for, and tell whether another try could succeed."""
    lines = head.get(b"www-authenticate", [])
    offer = b"".join(lines).lower()
    digest = b"digest" in offer and htmlparse_http._digest.choose_digest(device, lines)
    if digest:
        session._scheme = digest
        return not answered or digest.stale and answered < _MAX_CHALLENGES
    if b"basic" not in offer and not session._guesses_basic:
        return False
    if offer and b"basic" not in offer:
        message = device + " asks for a login other than Basic or Digest (HTTP 401)"
        raise HttpError("unsupported", message, 401)
    # A device that has just refused a Digest must not be handed the password in the clear.
    untried = session._scheme is not True and not answered
    session._scheme = True
    return untried
