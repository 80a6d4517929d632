"""What a program may do to a Parser, from inside its callbacks and between pages."""

from htmlparse_mp import HtmlParseError, Limits, Parser
from parser_probe import Recorder

LIMITS = ("chunk", "name", "value", "capture", "depth", "columns", "results")


class _Interrupted(Exception):
    pass


def _error_of(action, *arguments):
    try:
        action(*arguments)
    except (HtmlParseError, _Interrupted) as error:
        return type(error).__name__, str(error)


def _at_callback(recorder, number, action):
    recorder.after_each = lambda: len(recorder.heard) == number and action()


def asked(page, name):
    """What the attributes of the last tag say about `name`."""
    answers = []

    def on_start(_, attrs):
        answers.append((attrs.get(name), attrs.raw(name), name in attrs, attrs.get(name, b"-")))

    Parser(on_start, recover=False).read(page)
    return answers[-1]


def kept_attrs():
    kept = []
    parser = Parser(lambda name, attrs: kept.append(attrs))
    parser.feed(b"<a href=1><a id=7 href=2")
    return kept[-1].get(b"id")


def with_limits(limits):
    Parser(limits=limits)


def stopped_at_each_callback(page, size, **options):
    """The whole page's events, and then those heard with stop() in the first, the second..."""
    recorder = Recorder(**options)
    runs = [recorder.hear(page, size)]
    for number in range(1, len(runs[0]) + 1):
        _at_callback(recorder, number, recorder.parser.stop)
        runs.append(recorder.hear(page, size))
    return runs


def raised_at_each_callback(page, size):
    """The page's events; then for each callback that raises, the errors and the next page's."""

    def interrupt():
        raise _Interrupted("mine")

    recorder = Recorder(("depth", "start", "end"))
    clean = recorder.hear(page, size)
    outcomes = []
    for number in range(1, len(clean) + 1):
        _at_callback(recorder, number, interrupt)
        errors = _error_of(recorder.hear, page, size), _error_of(recorder.parser.feed, b"<p>")
        recorder.after_each = None
        outcomes.append(errors + (recorder.hear(page, size),))
    return clean, outcomes


def called_from_each_callback(page, method, *arguments):
    """The page's events; then for each callback, the method's error there and the events."""
    recorder = Recorder()
    clean = recorder.hear(page)
    action = getattr(recorder.parser, method)
    errors, runs = [], []
    for number in range(1, len(clean) + 1):
        _at_callback(recorder, number, lambda: errors.append(_error_of(action, *arguments)))
        runs.append(recorder.hear(page))
    return clean, errors, runs


def after_each_prefix(abandoned, page):
    """The page's events from a new Parser, and from one reset after each prefix of another."""
    recorder = Recorder(("depth", "start", "end", "truncated"))
    runs = [recorder.hear(page)]
    for length in range(len(abandoned) + 1):
        recorder.heard = []
        recorder.parser.reset()
        recorder.parser.feed(abandoned[:length])
        runs.append(recorder.hear(page))
    return runs


def steps(*calls, **options):
    """What is heard during each (method, *arguments)."""
    recorder = Recorder(**options)
    results = []
    for method, *arguments in calls:
        recorder.heard = []
        getattr(recorder.parser, method)(*arguments)
        results.append([event[:2] for event in recorder.heard])
    return results


def in_turns(first, second):
    """The events of two Parsers that are fed a byte each in turn."""
    recorders = Recorder(), Recorder()
    for at in range(max(len(first), len(second))):
        recorders[0].parser.feed(first[at : at + 1])
        recorders[1].parser.feed(second[at : at + 1])
    for recorder in recorders:
        recorder.parser.close()
    return [recorder.heard for recorder in recorders]


def limits(path=None, **given):
    made = Limits.load(path) if path else Limits(**given)
    return {name: getattr(made, name) for name in LIMITS}


def bases_of_errors():
    module = __import__("htmlparse_mp")
    names = "SpecError", "LimitError", "SourceError", "FieldError"
    return [issubclass(getattr(module, name), HtmlParseError) for name in names]


def printed_by(program):
    lines = []
    exec(program, {"print": lambda *words: lines.append(" ".join(map(str, words)))})
    return lines
