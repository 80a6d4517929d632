"""Drives the script reader, and builds plain values from what its receivers are told."""

from htmlparse_core._modules import load
from htmlparse_fields._engine.script import Scanner


def _compiler():
    """Loaded at each use, since making an Extractor empties it."""
    return load("htmlparse_fields._compile.scripts")


def check_name(name):
    _compiler().check_name(name)


def compile_scanner(names, sink):
    compiled = _compiler().ScriptNames()
    for name in names:
        compiled.add(name)
    return Scanner(tuple(compiled.buckets), sink)


class Receiver:
    """Fails on any event out of order. Text is bytes, and an item that is no literal is None."""

    def __init__(self, sink, name):
        self.sink, self.name = sink, name
        self.lists = [[]]
        self.text = None
        self.ended = False

    def __call__(self, event):
        if event < 2:
            self.end(event == 1)
        elif event > 6:
            self.null()
        else:
            (self.begin_text, self.end_text, self.begin_array, self.end_array, self.other)[
                event - 2
            ]()

    def between_items(self):
        assert self.text is None and not self.ended

    def begin_text(self):
        self.between_items()
        self.text = bytearray()

    def end_text(self):
        self.lists[-1].append(bytes(self.text))
        self.text = None

    def other(self):
        assert len(self.lists) > 1 and not self.ended
        self.lists[-1].append(None)
        self.text = None

    def null(self):
        assert not self.ended
        self.lists[-1].append(None)
        self.text = None

    def begin_array(self):
        self.between_items()
        self.lists.append([])

    def end_array(self):
        self.between_items()
        items = self.lists.pop()
        self.lists[-1].append(items)

    def end(self, whole):
        assert whole is True or whole is False
        self.sink.open.remove(self)
        if whole:
            self.between_items()
            [[value]] = self.lists
            if value is not None:
                self.sink.values.append((self.name, value))
        self.ended = True


class Sink:
    def __init__(self, names):
        self.names = names
        self.open, self.values, self.writes = [], [], []

    def found(self, index):
        assert all(receiver.text is None for receiver in self.open)
        self.open.append(Receiver(self, self.names[index]))
        return self.open[-1:]

    def write(self, buffer, start, end):
        assert 0 <= start < end <= len(buffer)
        data = bytes(buffer[start:end])
        self.writes.append(data)
        listening = [receiver for receiver in self.open if receiver.text is not None]
        assert listening
        for receiver in listening:
            receiver.text.extend(data)


def run(scanner, source, size):
    scanner.reset()
    for start in range(0, len(source), size):
        # The quotes around the chunk change the result if they are read.
        chunk = memoryview(b'"' + source[start : start + size] + b'"')
        scanner.feed(chunk, 1, len(chunk) - 1)
    scanner.close()


def read(names, scripts, size):
    """The (name, value) pairs of the scripts, which one scanner reads in turn."""
    sink = Sink(names)
    scanner = compile_scanner(names, sink)
    for source in scripts:
        run(scanner, source, size)
        assert not sink.open
    return sink.values


def read_at_sizes(names, source, sizes=(1, 7, 256)):
    return [read(names, [source], size) for size in sizes]


def writes(names, source):
    sink = Sink(names)
    run(compile_scanner(names, sink), source, len(source))
    return sink.writes


class Refuser:
    asked = 0

    def found(self, index):
        self.asked += 1


def refuse_with_heap_locked(names, source, size):
    """How often the sink was asked."""
    import micropython

    sink = Refuser()
    sink.asked = 0
    scanner = compile_scanner(names, sink)
    view = memoryview(source)
    micropython.heap_lock()
    try:
        scanner.reset()
        start = 0
        while start < len(source):
            scanner.feed(view, start, min(start + size, len(source)))
            start += size
        scanner.close()
    finally:
        micropython.heap_unlock()
    return sink.asked
