"""A response from `requests` or `urequests` as a page that cannot end early unnoticed."""

from io import BytesIO

from . import SourceError

if False:
    from typing import Any

_USE_SESSION = "fetch the page with htmlparse_http.Session"


class ResponsePage:
    def __init__(self, response: "Any") -> None:
        self.close = getattr(response, "close", lambda: None)
        self._response = response
        self._headers = {
            name.lower(): value.strip().lower() for name, value in (response.headers or {}).items()
        }
        self._stream: Any = None
        self._missing = -1  # bytes still to come, if that is known
        # False if only the connection's close marks the body's end, so that a cut cannot be seen.
        self.sized = (
            "chunked" in self._headers.get("transfer-encoding", "")
            or self._headers.get("content-length", "")[:1].isdigit()
        )
        media_type, *parameters = self._headers.get("content-type", "").split(";")
        self.content_type = media_type.strip()
        self.charset = None
        for parameter in parameters:
            key, _, value = parameter.partition("=")
            if key.strip() == "charset":
                self.charset = value.strip("\"' ") or None

    def _open(self) -> "Any":
        response, headers = self._response, self._headers
        status = getattr(response, "status_code", 200)
        if status >= 400:
            raise SourceError(f"the device answered with status {status}, not with the page")
        stream = getattr(response, "raw", response)
        if stream is None or getattr(response, "_content_consumed", False):
            # The caller has read the body, or CPython's requests has.
            stream = BytesIO(response.content)
            if "content-encoding" in headers and hasattr(response, "iter_content"):
                return stream
        if headers.get("content-encoding", "identity") not in ("identity", "none", ""):
            raise SourceError(f"the page is compressed: {_USE_SESSION}")
        if "chunked" in headers.get("transfer-encoding", ""):
            if hasattr(stream, "setblocking"):
                raise SourceError(
                    f"this `requests` leaves a chunked body undecoded: {_USE_SESSION}"
                )
        elif (length := headers.get("content-length", "").split(",")[0]).isdigit():
            self._missing = int(length)
        return stream

    def readinto(self, chunk: memoryview) -> "int | None":
        if self._stream is None:
            self._stream = self._open()
        missing = self._missing
        if not missing:
            return 0
        try:
            # Before 1.29 the stream is the socket, which would wait to fill the whole chunk.
            count: int | None = self._stream.readinto(
                chunk[:missing] if 0 < missing < len(chunk) else chunk
            )
        except MemoryError:
            raise
        except Exception as error:  # each version of requests has its own for a cut
            raise SourceError(f"the page was cut short: {error!r}")
        if missing > 0 and count is not None:
            if not count:
                raise SourceError(f"the page was cut short, {missing} bytes before its end")
            self._missing -= count
        return count
