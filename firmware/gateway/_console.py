"""Without a broker: one line of JSON for each poll."""

import sys

from ._json_text import json_pieces

if False:
    from ._device.job import Job
    from ._values import Values


class Console:
    inbox = None

    def ready(self) -> bool:
        return True

    def keep_alive(self) -> None:
        pass

    def close(self) -> None:
        pass

    def report(
        self, job: "Job", values: "Values | None", errors: "dict[str, str]", problem: "str | None"
    ) -> None:
        line = {"device": job.name, "values": values, "errors": errors, "problem": problem}
        for piece in json_pieces(line):
            sys.stdout.write(piece)
        print()
