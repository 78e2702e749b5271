import shutil
import subprocess

import pytest

from tests.helpers import ROOT

TSC = ROOT / ".venv/node/node_modules/.bin/tsc"


@pytest.mark.skipif(not (shutil.which("node") and TSC.exists()), reason="tsc needs Node and npm")
def test_the_scripts_pass_the_type_checker(folder):
    flags = ["--noEmit", "--allowJs", "--checkJs", "--strict", "--noUnusedLocals"]
    flags += ["--target", "es2023", "--module", "es2022"]
    scripts = sorted(ROOT.glob("src/janken/web/static/*.js"))
    done = subprocess.run([TSC, *flags, *scripts], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
