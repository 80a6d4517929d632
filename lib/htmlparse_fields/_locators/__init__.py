"""The ways to find a value, and to narrow, cut and group what is found."""
