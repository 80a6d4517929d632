"""`python -m htmlparse_cli` is the `htmlparse` command."""

from ._main import main

raise SystemExit(main())
