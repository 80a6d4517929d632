"""Turn the project's source into the modules of a board.

    sources    read each module, and what it imports and defines
    groups     find the modules that always load together
    joining    make one text of each group
    own_names  find the names that can be numbers
    inner_names likewise, across the library's inner modules
    code       compile the texts, with those numbers
    files      give each its path on a board
    tracebacks undo all that, for a reader

Each module costs a board heap, a look-up and a block of flash, which is why they are joined.
"""

from .code import Built as Built
from .code import Code as Code

_PROJECT = Code()
board_modules = _PROJECT.built
stamp = _PROJECT.stamp
module_on_board = _PROJECT.module_on_board
