"""Counts equal lines: in C where the extension was built, else with its pure Python twin.

Set JANKEN_PURE_PYTHON=1 to use the twin regardless.
"""

import os
import sys
from collections import Counter


def count_lines_in_python(
    block: bytes | memoryview, most: int = sys.maxsize, /
) -> dict[bytes, int] | None:
    """How often each line occurs, or None if more than `most` are distinct.

    A line includes its end, which is LF, CRLF or CR.
    """
    data = bytes(block)
    counts: Counter[bytes] = Counter()
    start = 0
    while start < len(data):
        # A piece at a time, because a list of all the lines would be 10 times the block's size.
        end = data.find(b"\n", start + 32_768) + 1 or len(data)
        counts.update(data[start:end].splitlines(keepends=True))
        if len(counts) > most:
            return None
        start = end
    return counts


try:
    from janken.guide.reading._count import count_lines as count_lines_in_c
except ImportError:
    IN_C = False
else:
    IN_C = os.environ.get("JANKEN_PURE_PYTHON", "0") in ("", "0")

count_lines = count_lines_in_c if IN_C else count_lines_in_python
