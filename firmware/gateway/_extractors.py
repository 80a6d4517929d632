"""The last step in building a device, apart from the rest because it takes the most heap."""

from htmlparse_mp import Extractor, SpecError

from ._schema import ConfigError
from ._values import Number

if False:
    from typing import Any

    from htmlparse_mp import Buffers

    from ._device import Request

    # A request, its fields, their options, and how a message names the place in the config.
    Unfinished = list[tuple[Request, dict[str, Any], dict[str, Any], str]]


def add_extractors(unfinished: "Unfinished", buffers: "Buffers") -> None:
    while unfinished:  # so that each request's JSON is freed as soon as it is compiled
        request, fields, options, where = unfinished.pop(0)
        try:
            request[1] = Extractor(fields, buffers=buffers, parse_float=Number, **options)
        except SpecError as error:
            raise ConfigError("%s: %s" % (where, error))
