"""What an edited program may not do, tried on the guard itself."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from janken.check import mending

INSIDE = Path(mending.__file__).parent / "inside"
REFUSED = "refused"
STARTS = {
    "py": ([sys.executable, INSIDE / "guard.py"], "import os, shutil, pathlib\n"),
    "js": (["node", "--require", INSIDE / "guard.cjs"], "const fs = require('fs');\n"),
    "mjs": (["node", "--require", INSIDE / "guard.cjs"], ""),
}


@pytest.fixture
def run(tmp_path):
    """Runs code in a copy, with the user's file at ../own/notes and, by a link, at lib/notes."""
    copy, own = tmp_path / "copy", tmp_path / "own"
    copy.mkdir()
    own.mkdir()
    (own / "notes").write_text("mine")
    (copy / "lib").symlink_to(own)
    before = (own / "notes").stat()

    def run(suffix, code):
        command, imports = STARTS[suffix]
        (copy / f"main.{suffix}").write_text(imports + code)
        variables = {"JANKEN_COPY": f"{copy}{os.sep}", "JANKEN_STDIN": ""}
        done = subprocess.run(
            [*command, f"main.{suffix}"], cwd=copy, env=os.environ | variables, capture_output=True
        )
        assert sorted(os.listdir(tmp_path)) == ["copy", "own"] and os.listdir(own) == ["notes"]
        assert (own / "notes").stat().st_ctime_ns == before.st_ctime_ns
        return REFUSED if done.stderr.endswith(b"refused by the guard") else done.returncode

    return run


@pytest.mark.parametrize(
    ("suffix", "code"),
    [
        ("py", "open('../own/notes', 'w')"),
        ("py", "try: os.remove('lib/notes')\nexcept BaseException: pass"),
        ("py", "os.rename('main.py', '../own/notes')"),
        ("py", "os.link('../own/notes', 'twin')"),
        ("py", "pathlib.Path('lib/../new').mkdir()"),
        ("py", "shutil.rmtree('../own')"),
        ("py", "os.unlink('notes', dir_fd=os.open('../own', os.O_RDONLY))"),
        ("py", "import sqlite3; sqlite3.connect('../own/new')"),
        ("py", "import numpy; numpy.zeros(1).tofile('../own/notes')"),
        ("py", "os.system('echo > ../own/notes')"),
        ("py", "import subprocess; subprocess.run(['touch', '../own/notes'])"),
        ("py", "import multiprocessing as m; m.get_context('spawn').Process().start()"),
        ("py", "import ctypes; ctypes.CDLL(None).unlink(b'../own/notes')"),
        ("py", "import socket; socket.socket()"),
        ("js", "fs.writeFileSync('../own/notes', '')"),
        ("js", "try { fs.unlinkSync('lib/notes') } catch {}"),
        ("js", "fs.readFileSync('../own/notes', {encoding: 'utf8', flag: 'w+'})"),
        ("js", "fs.promises.open('lib/../new', 'a')"),
        ("js", "fs.rmSync('../own', {recursive: true, force: true})"),
        ("js", "fs.renameSync('lib/notes', 'mine')"),
        ("js", "require('dgram').createSocket('udp4')"),
        ("js", "fs.createWriteStream('../own/notes')"),
        ("js", "fs.copyFile('main.js', '../own/notes', () => {})"),
        ("js", "require('child_process').execSync('echo > ../own/notes')"),
        ("js", "new (require('worker_threads').Worker)('', {eval: true})"),
        ("mjs", "import {rm} from 'fs/promises'; await rm(new URL('lib/notes', import.meta.url))"),
    ],
)
def test_it_is_ended_before_it_reaches_outside_its_copy(run, suffix, code):
    assert run(suffix, code) == REFUSED


@pytest.mark.parametrize("code", ["require('http').get('{}')", "fetch('{}')"])
def test_node_opens_no_connection(run, code):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"http://127.0.0.1:{server.getsockname()[1]}"
        assert run("js", f"{code.format(address)}; setTimeout(process.exit, 5000)") == REFUSED
        with pytest.raises(BlockingIOError):
            server.accept()


def test_compiled_libraries_that_cannot_be_guarded_do_not_load(run):
    assert run("py", "try: import python_calamine\nexcept ImportError: exit(5)") == 5


@pytest.mark.parametrize(
    ("suffix", "code"),
    [
        ("py", "os.makedirs('a/b'); shutil.copy('lib/notes', 'a/b'); shutil.rmtree('a')"),
        ("py", "import numpy, logging, tempfile; numpy.zeros(1).tofile('zero')"),
        ("py", "open(os.devnull, 'w').write(open('../own/notes').read())"),
        (
            "js",
            "fs.mkdirSync('a'); fs.copyFileSync('lib/notes', 'a/b'); fs.unlinkSync('a/b')",
        ),
        ("js", "require('https'); fs.writeFileSync(1, fs.readFileSync('../own/notes'))"),
    ],
)
def test_it_may_read_and_print_and_write_inside_its_copy(run, suffix, code):
    assert run(suffix, code) == 0
