"""Resolve a relative reference, by section 5.2 of RFC 3986."""

from ._url import components


def join_url(base: str, reference: str) -> str:
    """Give the URL that `reference` means on the page at `base`."""
    scheme, authority, path, query, fragment = components(reference)
    inherits_path = False
    if scheme is None:
        scheme, base_authority, base_path, base_query, _ = components(base)
        if authority is None:
            authority = base_authority
            if not path:
                path, inherits_path = base_path, True
                if query is None:
                    query = base_query
            elif not path.startswith("/"):
                if authority is not None and not base_path:
                    base_path = "/"
                path = base_path[: base_path.rfind("/") + 1] + path
    if not inherits_path:
        path = _remove_dot_segments(path)
    if authority is not None:
        path = "//" + authority + path
    elif path.startswith("//"):
        path = "/." + path  # or the first segment would be read back as a host
    if scheme is not None:
        path = scheme + ":" + path
    if query is not None:
        path += "?" + query
    if fragment is not None:
        path += "#" + fragment
    return path


def _remove_dot_segments(path: str) -> str:
    # Segments are cut one at a time: a list of them would take up to four times the path's size.
    root = "/" if path.startswith("/") else ""
    kept, rest, slash = root, path[len(root) :], "/"
    while slash:
        segment, slash, rest = rest.partition("/")
        if segment == "..":
            kept = kept[: kept[:-1].rfind("/") + 1] or root
        elif segment != ".":
            kept += segment + slash
    return kept
