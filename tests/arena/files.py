"""Notebooks, archives and folders to test with."""

import io
import json
import tarfile
import zipfile
from pathlib import Path
from textwrap import dedent

from tests.helpers import write

# As the course's template has them, less the bodies.
FREECODECAMP = {
    "RPS.py": "def player(prev_play, opponent_history=[]): return 'P'",
    "RPS_game.py": """
        def play(player1, player2, num_games): open("played", "w")
        def quincy(prev_play, counter=[0]): return "R"
        def kris(prev_opponent_play): return "S"
        """,
    "main.py": """
        from RPS_game import play, quincy, kris
        from RPS import player
        from unittest import main
        play(player, quincy, 1000)
        """,
    "test_module.py": """
        import unittest
        from RPS_game import play, quincy
        from RPS import player
        class UnitTests(unittest.TestCase):
            def test_player_vs_quincy(self): assert play(player, quincy, 1000) >= 60
        """,
}


def agent(action):
    return f"def agent(observation, configuration):\n    return {action}\n"


def tree(top, files):
    for name, text in files.items():
        Path(top, name).parent.mkdir(parents=True, exist_ok=True)
        write(Path(top, name), text)
    return str(top)


def notebook(*cells, name="book.ipynb"):
    cells = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    cells.insert(0, {"cell_type": "markdown", "source": "%%writefile main.py\nnot code"})
    return write(name, json.dumps({"cells": cells, "nbformat": 4}))


def archive(files, name="submission.tar.gz"):
    files = {path: dedent(text) if isinstance(text, str) else text for path, text in files.items()}
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as packed:
            for path, text in files.items():
                packed.writestr(path, str(text) if isinstance(text, Path) else text)
        return name
    with tarfile.open(name, "w:gz" if name.endswith("gz") else "w") as packed:
        for path, text in files.items():
            member = tarfile.TarInfo(path)
            if isinstance(text, Path):
                member.type, member.linkname, text = tarfile.SYMTYPE, str(text), ""
            member.size = len(text)
            packed.addfile(member, io.BytesIO(text.encode()))
    return name
