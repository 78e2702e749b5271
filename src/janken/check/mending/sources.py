"""A solution's source files: their lines of code, and how edited ones get into the copy."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

from janken.check.case import Case
from janken.check.mending.code import Change, Code
from janken.check.mending.edits import changes_in
from janken.check.probes import Probe
from janken.check.report import Edit
from janken.text import BOM, decode_file

Patch = Mapping[tuple[Path, int], str]  # new code for lines, by their files and indexes

_MOST_CHARACTERS = 30_000  # in a file that is edited
_CODE_CELL = re.compile(r'(?s)_type": "code".*?"source": \[\r?\n(( *"(\\.|[^"\\])*",?\r?\n)+)')
_ABSOLUTE_PATH = re.compile(rb"""["'`](?:[/~$]|[A-Za-z]:)[^"'`\n]*""")


class Source:
    """A file as its owner wrote it. Its copy may have other paths in it, or a probe pasted in."""

    def __init__(self, path: Path, is_python: bool, case: Case) -> None:
        self._path, self._is_python, self._case = path, is_python, case
        text, encoding = decode_file(data := path.read_bytes())
        self._encoding = "utf-8-sig" if data.startswith(BOM.encode()) else encoding
        pieces = re.split(r"(\r\n|\r|\n)", text)
        self._lines, self._ends = pieces[::2], [*pieces[1::2], ""]
        self._copy = case.subject.scratch.path(path)
        paths = map(_ABSOLUTE_PATH.findall, (data, self._copy.read_bytes()))
        self._moved = dict(zip(*paths, strict=False))
        self._is_a_notebook = path.suffix.lower() == ".ipynb"
        self._code = dict(enumerate(self._lines))
        if self._is_a_notebook:
            self._code = {
                index: json.loads(self._lines[index].strip(" ,")).rstrip()
                for cell in _CODE_CELL.finditer(text)
                for index in range(*(text.count("\n", 0, end) for end in cell.span(1)))
            }
        if path in case.setup.files:  # the guide is pasted into it
            form = case.probes[-1].form
            after = len(self._lines) - form.after.count("\n") - 1
            self._code.update(dict.fromkeys(range(form.before.count("\n") + 1, after), ""))

    def changes(self, patch: Patch) -> list[Change]:
        lines = [patch.get((self._path, n), self._code.get(n, "")) for n in range(len(self._lines))]
        if sum(map(len, lines)) > _MOST_CHARACTERS:
            return []
        guides = [Path(os.path.relpath(f, self._case.setup.folder)) for f in self._case.setup.files]
        names = [name for g in guides[:3] for name in (g.as_posix(), g.name, f"/{g.name}")]
        return changes_in(Code(lines, self._is_python), names)

    def edit(self, index: int, new: str) -> Edit:
        old = self._lines[index]
        if self._is_a_notebook:
            string = json.dumps(new + "\n" * old.endswith(","), ensure_ascii=False)
            new = re.sub('".*"', lambda _: string, old)
        return Edit(self._case.subject.program.shown(self._path), index + 1, old, new)

    def write(self, patch: Patch, probe: Probe) -> Probe:
        """Patch the copy or, if probes are pasted into this file, the code around this one."""
        form = probe.form
        if self._path in self._case.setup.files:
            old, new = (self._data(p).decode(form.encoding, "surrogateescape") for p in ({}, patch))
            before, _, after = new.partition(old[len(form.before) : len(old) - len(form.after)])
            return probe._replace(form=form._replace(before=before, after=after))
        data = _ABSOLUTE_PATH.sub(lambda m: self._moved.get(m[0], m[0]), self._data(patch))
        for content in (None, data):  # to empty a file is slower than to remove it
            self._case.subject.scratch.write(self._copy, content)
        return probe

    def _data(self, patch: Patch) -> bytes:
        lines = self._lines.copy()
        for (path, index), new in patch.items():
            if path == self._path:
                lines[index] = self.edit(index, new).new.replace("\n", self._ends[0] or "\n")
        return "".join(map(str.__add__, lines, self._ends)).encode(self._encoding, "replace")
