"""Check fields, and compile them into plain data. This needs nothing of the engine."""
