"""A Python file's text, and the files that a notebook writes."""

import io
import json
import re
from importlib.util import decode_source

from janken.errors import InputError
from janken.hand_ins import check_paths, inner_path
from janken.text import decode_file

_WRITEFILE = re.compile(r"\s*%%(?:writefile|file)[ \t]+(?P<words>.*)\n?")
_APPEND = re.compile(r"(?:^|\s)(?:-a|--append)(?=\s|$)")
# Where Kaggle and Colab run a notebook, and so where it writes.
_WORKING_FOLDER = re.compile(r"^(/kaggle/working|/kaggle_simulations/agent|/content)/")


def source_of(data: bytes) -> str:
    """A Python file's text. If it is a cell that was saved, its `%%writefile` becomes a comment."""
    try:
        source = decode_source(data)
    except (SyntaxError, ValueError, LookupError):  # UTF-16 or Windows-1252, which Python refuses
        source = io.StringIO(decode_file(data).text, newline=None).read()
    return source.replace("%%", "#%%", 1) if _WRITEFILE.match(source) else source


def written_by(data: bytes, shown: str) -> dict[str, bytes]:
    """The files that a notebook's `%%writefile` cells write."""
    files: dict[str, bytes] = {}
    try:
        for cell in _code_cells(data, shown):
            if magic := _WRITEFILE.match(cell):
                words, appends = _APPEND.subn("", magic["words"])
                name = _name(words.strip().strip("\"'").encode(errors="replace").decode())
                body = cell[magic.end() :].removesuffix("\n") + "\n"
                before = files.get(name, b"") if appends else b""
                files[name] = before + body.encode(errors="replace")
        check_paths(files)
    except InputError as error:
        raise InputError(error.cause, shown, error.line) from None
    if not any(name.endswith(".py") for name in files):
        cause = "no cell writes a bot: start the bot's cell with %%writefile submission.py"
        raise InputError(cause, shown)
    return files


def _code_cells(data: bytes, shown: str) -> list[str]:
    try:
        cells = json.loads(data)["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except json.JSONDecodeError as error:
        raise InputError(f"this notebook is damaged: {error.msg}", shown, error.lineno) from None
    except (KeyError, TypeError, ValueError, RecursionError):
        raise InputError("this is not a notebook in Jupyter's format 4", shown) from None


def _name(written: str) -> str:
    """A file that is written outside the notebook's folder is known by its last name alone."""
    written = _WORKING_FOLDER.sub("", written)
    if written.startswith(("/", "~", "..")):
        written = written.rpartition("/")[2]
    return inner_path(written)
