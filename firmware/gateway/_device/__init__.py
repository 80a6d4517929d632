"""Poll one device. This needs no board and no broker, so the desktop command uses it too."""
