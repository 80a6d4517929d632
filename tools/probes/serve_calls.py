"""The child's half of tools/runtimes.py: runs one call for each line of standard input."""

import sys


def plain(value: object) -> object:
    try:
        return eval(repr(value))
    except Exception:
        return repr(value)


def describe(error: Exception) -> object:
    details = {name: plain(value) for name, value in getattr(error, "__dict__", {}).items()}
    return type(error).__name__, str(error), details


def serve() -> None:
    while True:
        line = sys.stdin.readline()
        if not line:
            return
        module, function, args, options = eval(line)
        try:
            reply = True, getattr(__import__(module), function)(*args, **options)
        except Exception as error:
            if hasattr(sys, "print_exception"):
                sys.print_exception(error)
            else:
                __import__("traceback").print_exc(file=sys.stdout)
            reply = False, describe(error)
        print("\n=>", reply)  # in pieces, since the heap may have no room for its whole text
        getattr(sys.stdout, "flush", int)()


serve()
