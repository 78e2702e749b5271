"""Python or JavaScript as lines and tokens, read only as far as is needed to edit it.

It need not be valid. What is misread here costs a useless edit, and never gives a wrong mend.
"""

import re
from bisect import bisect
from collections import Counter
from functools import partial
from itertools import accumulate
from typing import NamedTuple

TEXT = "\0"  # what stands in `Code.bare` for each character of a string
KEYWORD = (
    r"(?:and|as|async|await|break|case|class|const|continue|def|default|elif|else|except|export|for"
    r"|function|global|if|in|is|lambda|let|new|not|of|or|return|switch|try|var|while|with)\b"
)

_QUOTED = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_NO_PYTHON = re.compile(rf"""(?s)(#[^\n]*)|(?:\bf)?(?:\"\"\".*?\"\"\"|'''.*?'''|{_QUOTED})""")
_NO_JAVASCRIPT = re.compile(rf"(?s)(//[^\n]*|/\*.*?\*/)|`[^`]*`|{_QUOTED}|(?<=\()/[^/\n]+/\w*")
_NEVER_EDITED = re.compile(r"(?m)^(?:[ \t]*(?:import|from) .*|.{300,})|(?<=open\(|Sync\()0")
_TOKEN = re.compile(
    rf"""(?P<string>["'`]{TEXT}*["'`])|(?P<number>(?<!\.)\d{{1,9}}(?![\w.]))|{KEYWORD}"""
    r"|(?P<name>[\w$]+)|[=!]==?|=>|->|\+\+|--|&&|\|\||(?:\*\*|//|[-+*/%<>])=?|[^\s\0]"
)

Splice = tuple[int, int, str]  # where a piece of a line starts and ends, and the text for it


class Change(NamedTuple):
    """New text for some lines, by their indexes. It `silences` if it may take a whole part out."""

    cost: float
    lines: dict[int, str]
    silences: bool


class Token(NamedTuple):
    """A string, a number, a name, or of no kind, with the texts of its neighbours."""

    kind: str | None
    text: str
    line: int
    span: tuple[int, int]
    before: str
    after: str


class Code:
    """A file's `text`, and in `bare` the same with comments blanked and strings hidden."""

    def __init__(self, lines: list[str], is_python: bool) -> None:
        self.lines, self.is_python, self.text = lines, is_python, "\n".join(lines)
        self._starts = [0, *accumulate(len(line) + 1 for line in lines)]
        self._bare = partial((_NO_PYTHON if is_python else _NO_JAVASCRIPT).sub, self._hidden)
        self.bare = _NEVER_EDITED.sub(lambda line: " " * len(line[0]), self._bare(self.text))
        found = list(_TOKEN.finditer(self.bare))
        texts = ["", *(self.text[slice(*match.span())] for match in found), ""]
        self.tokens = [
            Token(match.lastgroup, text, self.line_at(match.start()), match.span(), before, after)
            for match, before, text, after in zip(found, texts, texts[1:], texts[2:], strict=False)
        ]
        self.counts = Counter(texts)

    def line_at(self, position: int) -> int:
        return bisect(self._starts, position) - 1

    def spliced(self, splices: list[Splice]) -> dict[int, str]:
        """The lines that these change."""
        lines: dict[int, str] = {}
        for start, end, new in sorted(splices, reverse=True):
            index = self.line_at(start)
            line, offset = lines.get(index, self.lines[index]), self._starts[index]
            lines[index] = line[: start - offset] + new + line[end - offset :]
        return {index: new for index, new in lines.items() if new != self.lines[index]}

    def _hidden(self, match: re.Match[str]) -> str:
        whole = match[0]
        if match[1] or "\n" in whole:
            return re.sub(".", " ", whole)
        if whole[0] in "\"'" or (whole[0] == "`" and "${" not in whole):
            return whole[0] + TEXT * (len(whole) - 2) + whole[0]
        pieces = enumerate(re.split(r"(\{[^{}]*\})", whole))  # the fields of a template are code
        return "".join(self._bare(piece) if nth % 2 else TEXT * len(piece) for nth, piece in pieces)
