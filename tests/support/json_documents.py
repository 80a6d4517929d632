"""Random JSON documents and paths, and what Python's `json` says a path leads to."""

import json

NAMES = ["a", "b", "ab", "0", "1", "x y", "é", "😀", 'q"', "b\\", "", "a.b"]
TEXTS = ["", "on", "}],", '"a":1', "\\", "°C\n", "😀" * 30, "/*", "x" * 300]
NUMBERS = [0, -7, 1.5, 1e-9, 2423989663, 10**25]


def document(random, depth=4):
    """An object or array."""
    children = [_value(random, depth - 1) for _ in range(random.randrange(5))]
    if random.random() < 0.4:
        return children
    return dict(zip(random.sample(NAMES, len(children)), children, strict=True))


def _value(random, depth):
    if depth and random.random() < 0.5:
        return document(random, depth)
    return random.choice(random.choice([TEXTS, NUMBERS, NUMBERS, [True, False, None]]))


def written(random, root):
    return json.dumps(root, ensure_ascii=random.random() < 0.5, indent=random.choice([None, 1]))


def parsed(text):
    """With numbers as they are written."""
    return json.loads(text, parse_int=str, parse_float=str)


def _children(node):
    if isinstance(node, list):
        return {str(number): item for number, item in enumerate(node)}
    return node if isinstance(node, dict) else None


def steps(random, node):
    """Names, and None for [*]. Most lead somewhere."""
    found = []
    while (children := _children(node)) and random.random() < 0.9:
        name = random.choice(list(children) if random.random() < 0.9 else NAMES)
        node = children.get(name)
        found.append(None if random.random() < 0.2 and found.count(None) < 3 else name)
    return found


def path(steps):
    return "$" + "".join("[*]" if step is None else f"[{json.dumps(step)}]" for step in steps)


def follow(node, steps):
    """The field's value, with None for all that fails."""
    children = _children(node)
    if steps:
        if children is None:
            return None
        if steps[0] is None:
            return [follow(child, steps[1:]) for child in children.values()]
        return follow(children.get(steps[0]), steps[1:])
    if isinstance(node, list):
        return [follow(item, []) for item in node]
    if isinstance(node, bool):
        return json.dumps(node)
    return None if isinstance(node, dict) else node
