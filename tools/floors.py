"""Prints each run-time dependency and extra at its lowest allowed version, for `make floors`."""

import re
import tomllib
from pathlib import Path

_FOR_DEVELOPERS = ("dev", "bench")


def requirements() -> list[str]:
    """All that a user may install with janken."""
    text = (Path(__file__).parent.parent / "pyproject.toml").read_text(encoding="utf-8")
    project = tomllib.loads(text)["project"]
    extras = project["optional-dependencies"]
    wanted = (extras[name] for name in extras if name not in _FOR_DEVELOPERS)
    return sorted({*project["dependencies"]}.union(*wanted))


if __name__ == "__main__":
    for requirement in requirements():
        print(re.sub(r">=([^,]+).*", r"==\1", requirement))
