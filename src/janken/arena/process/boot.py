"""The script that starts a guest or a fork server. It runs on Python 2.7 too.

It imports them under another package's name, and so without the rest of janken, which is slow to
load and may not be installed for this interpreter.
"""

import os
import sys
from importlib import import_module
from types import ModuleType

if __name__ == "__main__":
    process = os.path.dirname(os.path.abspath(__file__))
    arena = os.path.dirname(process)
    sys.path[:] = [path for path in sys.path if os.path.realpath(path) != os.path.realpath(process)]
    for inner in ("", ".process", ".formats"):
        package = sys.modules["janken_arena" + inner] = ModuleType("janken_arena" + inner)
        package.__path__ = [os.path.join(arena, inner[1:])]
    import_module("janken_arena.process." + sys.argv[1]).main(*sys.argv[2:])
