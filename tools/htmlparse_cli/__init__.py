"""The `htmlparse` command, described in docs/cli.md. Nothing here is meant to be imported."""
