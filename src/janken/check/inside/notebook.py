"""Runs a Jupyter notebook's cells from the top: `python notebook.py FILE`."""

import ast
import json
import re
import sys
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

# These would install or download at every run, or need a screen.
_SKIPPED = re.compile(r"(?m)^( *)[%!] ?(?:pip3?|conda|mamba|apt|wget|curl|matplotlib)\b.*")
# A statement is run once and not timed, since a time is no answer.
_TIMED = re.compile(r"(?m)^( *)(?:%%time.*|%time(?:it)?(?: +-\w ?\d*)* +)")
_SHELL_OR_MAGIC = re.compile(r"(?m)^( *)[%!][a-z].*")


def main() -> None:
    path = sys.argv[1]
    sys.argv, sys.path[0] = sys.argv[1:], ""
    try:
        with open(path, "rb") as file:
            code = (cell for cell in json.load(file)["cells"] if cell["cell_type"] == "code")
        cells = [("".join(c["source"]), c.get("metadata", {}).get("tags", ())) for c in code]
    except (ValueError, KeyError, TypeError) as damage:
        sys.exit(f"the notebook is damaged, or not in Jupyter's format 4: {damage}")
    run = ipython() if find_spec("IPython") else plain_python()
    for number, (cell, tags) in enumerate(cells, start=1):
        if "skip-execution" in tags:
            continue
        error = run(_TIMED.sub(r"\1", _SKIPPED.sub(r"\1pass", cell)))
        if error and "raises-exception" not in tags:
            sys.exit(f"cell {number}: {type(error).__name__}: {error}")


def ipython() -> "Callable[[str], BaseException | None]":
    """A function that runs a cell, and returns its error."""
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    def nothing(*arguments: object, **keywords: object) -> None:
        pass

    def run(cell: str) -> Any:
        result = shell.run_cell(cell)
        return result.error_before_exec or result.error_in_exec

    shell: Any = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.displayhook.write_output_prompt = shell.showtraceback = shell.showsyntaxerror = nothing
    shell.set_hook("show_in_pager", nothing)  # as for `len?`
    return run


def plain_python() -> "Callable[[str], BaseException | None]":
    """The same, for a Python that has no IPython."""
    names = {"__name__": "__main__", "display": print}

    def run(cell: str) -> "Exception | None":
        if re.search(r"(?m)^\s*(%%|%run\b|\w+ *= *[!%]|[\w.]+\?\??$)", cell):
            return ModuleNotFoundError("it needs IPython, which this Python lacks")
        try:
            body = ast.parse(_SHELL_OR_MAGIC.sub(r"\1pass", cell), "the cell").body
            shown = bool(body) and isinstance(body[-1], ast.Expr)  # a notebook shows its value
            exec(compile(ast.Module(body[:-1] if shown else body, []), "cell", "exec"), names)
            if shown:
                exec(compile(ast.Interactive(body[-1:]), "cell", "single"), names)
        except Exception as error:
            return error
        return None

    sys.displayhook = lambda value: value is None or print(value)
    return run


if __name__ == "__main__":
    main()
