"""Tasks: generators that follow the page, so that a locator reads as straight-line code.

A task yields a frame to sleep until that element closes. If it yields `frame + _NEXT_CHILD`, it
is also woken when a child opens; TOP is then the child's frame, and otherwise its own.
"""

from builtins import len

from htmlparse_core._viper import const

if False:
    from collections.abc import Callable, Generator
    from typing import TypeAlias

    from .engine import Engine

    Task: TypeAlias = Generator[int, None, None]

# Shared constants, written by `make generate` from tools/tables/.
_FOREIGN_KEY = const(0x20000000)
_LABEL_END = const(0xFFFE)  # in the trie: the label's number follows
_NEXT_CHILD = const(1)  # added to a frame that a task waits on
_LABEL_STATE = const(0x7FFF)  # where its text has led in the trie; all ones for nowhere
_WATCH_CLOSE = const(0x10000)
_WATCH_CHILDREN = const(0x20000)
_WANTS = const(23)  # what the listener asks for
_NAME_KEY = const(1)
_NOTES = const(3)  # the listener's, zero at first
_WANT_SCRIPT = const(16)  # the source of the script that is open
_SCRIPT_TAG = const(3232)


def run(engine: "Engine", task: "Task") -> None:
    """Start or resume a task."""
    for key in task:  # noqa: B007  # unlike next(), this raises nothing at the task's end
        break
    else:
        return
    if key & _NEXT_CHILD:
        engine.words[key - _NEXT_CHILD + _NOTES] |= _WATCH_CLOSE | _WATCH_CHILDREN
    else:
        engine.words[key + _NOTES] |= _WATCH_CLOSE
    if key in engine.waiting:
        engine.waiting[key].append(task)
    else:
        engine.waiting[key] = [task]


def child_opened(engine: "Engine", frame: int) -> None:
    engine.words[frame + _NOTES] &= ~_WATCH_CHILDREN
    tasks = engine.waiting[frame + _NEXT_CHILD]
    left = len(tasks)
    while left:
        run(engine, tasks.pop(0))
        left -= 1


def closing(engine: "Engine", frame: int) -> None:
    w = engine.words
    place = w[frame + _NOTES] & _LABEL_STATE
    if 0 < place < _LABEL_STATE and engine.trie[place] == _LABEL_END:
        _labelled(engine.label_hooks[engine.trie[place + 1]], frame)
    if w[_WANTS] & _WANT_SCRIPT and w[frame + _NAME_KEY] & ~_FOREIGN_KEY == _SCRIPT_TAG:
        engine.scripts.end()
    # The latest go first, so that a record's fields end before the record.
    if w[frame + _NOTES] & _WATCH_CHILDREN:
        tasks = engine.waiting[frame + _NEXT_CHILD]
        while tasks:
            run(engine, tasks.pop())
    if frame in engine.waiting:
        tasks = engine.waiting[frame]
        while tasks:
            run(engine, tasks.pop())


def _labelled(hooks: "tuple[Callable[[int], None], ...]", frame: int) -> None:
    for hook in hooks:
        hook(frame)
