"""The failures that the user is told of, and can put right."""

from gateway.build import DeviceError
from gateway.config import ConfigError
from htmlparse_http import HttpError
from htmlparse_mp import HtmlParseError

from .._errors import UserError

REFUSALS = (UserError, ConfigError, DeviceError, HtmlParseError, HttpError)


class FileChanged(UserError):
    """The profile on disk is no longer the one that was opened."""


def kind_of(error: Exception) -> str:
    return "changed" if isinstance(error, FileChanged) else "refused"
