"""Recordings: the HAR files that a browser's network tab saves. See docs/recordings.md."""

from ._exchange import Exchange
from ._reader import Recording, is_recording, read_recording

__all__ = ["Exchange", "Recording", "is_recording", "read_recording"]
