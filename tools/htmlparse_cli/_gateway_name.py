"""A gateway without a name goes by an id of the computer or board that it runs on."""

from typing import Any

from ._terminal import warn


def point_out_missing_name(path: object, config: dict[str, Any]) -> None:
    if not config.get("name"):
        warn(
            f'htmlparse: {path} has no "name", so `htmlparse run` and each board get topics and'
            ' entities of their own. Add one, such as "name": "attic". To keep the entities that'
            " you have, use the id in their topics, htmlparse/ID/."
        )
