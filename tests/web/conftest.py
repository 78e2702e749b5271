import shutil

import pytest

from tests.helpers import EXAMPLES
from tests.web.server import serving


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """The server's working folder. It has files that no request may reach."""
    folder = tmp_path_factory.mktemp("server")
    shutil.copy(EXAMPLES / "duel.toml", folder)
    (folder / "bot.py").write_text("open('ran', 'w')\ndef agent(seen, settings): return 0\n")
    return folder


@pytest.fixture(scope="session")
def server(home):
    with serving(home) as running:
        yield running
