"""What the library keeps on the heap. Each function needs an interpreter of its own."""

import gc


def _used():
    gc.collect()
    return gc.mem_alloc()


def unloading(fields, page):
    """The values from Extractors made before and after unload(), and what it frees after them."""
    import htmlparse_mp

    def freed():
        gc.collect()
        before = gc.mem_alloc()
        htmlparse_mp.unload(buffers)
        gc.collect()
        return before - gc.mem_alloc()

    def read(extractor, unload):
        if unload:
            freed()
        return extractor.read(page)

    buffers = htmlparse_mp.Buffers()
    values = [read(htmlparse_mp.Extractor(fields, buffers=buffers), it) for it in (True, False)]
    return values, freed()


def read_after_unload(fields, page):
    from htmlparse_mp import Extractor, unload

    extractor = Extractor(fields)
    unload()
    return extractor.read(page)


def kept_by_a_stale_pointer(fields):
    """The bytes that a pointer to the compiler's module keeps, once it has compiled `fields`."""
    import htmlparse_mp

    pointer = [__import__("htmlparse_fields._compile.program", None, None, ("compile_fields",))]
    htmlparse_mp.Extractor(fields)
    with_it = _used()
    pointer[0] = None
    return with_it - _used()


def feed_across_unload(intruder):
    """Feed half a page, unload, perhaps let another Extractor take the buffers, and go on."""
    from htmlparse_mp import Buffers, Extractor, unload

    buffers = Buffers()
    extractor = Extractor({"v": "b"}, buffers=buffers)
    extractor.feed(b"<b>on")
    unload(buffers)
    if intruder:
        Extractor({"v": "i"}, buffers=buffers).read(b"<i>other</i>")
    extractor.feed(b"line</b>")
    return extractor.close()
