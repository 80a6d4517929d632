"""The blocking driver. `aio` has the other."""

import htmlparse_http

from ._base import BaseSession

if False:
    from ._base import Headers
    from ._form import Form
    from ._page import Page


class Session(BaseSession):
    """Talks to a device, one page at a time. docs/http.md describes the options."""

    def get(self, url: str, headers: "Headers | None" = None) -> "Page":
        return self.request("GET", url, None, headers)

    def post(
        self, url: str, data: "Form | str | bytes", headers: "Headers | None" = None
    ) -> "Page":
        return self.request("POST", url, data, headers)

    def request(
        self,
        method: str,
        url: str,
        data: "Form | str | bytes | None" = None,
        headers: "Headers | None" = None,
    ) -> "Page":
        """Send a dict or pairs as a form, or a str or bytes as it is."""
        self._close()
        BaseSession._requests += 1
        try:
            page = htmlparse_http._page.Page(self)
            for _ in htmlparse_http._transport.open_page(page, method, url, data, headers):
                page._connection.wait()
            return page
        except BaseException as error:
            self._close(error)
            raise
        finally:
            BaseSession._requests -= 1
