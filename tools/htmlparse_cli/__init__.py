"""The `htmlparse` command, described in docs/cli.md. Nothing here is meant to be imported."""

__version__ = "0.1.0"
