"""Build the gateway from its plan. None of this stays on the heap."""
