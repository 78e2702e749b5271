"""Dependencies move. `make floors` runs these with each at its lowest allowed version too."""

import re
import warnings

import pytest

from tests.web.server import serving
from tools.floors import requirements


@pytest.mark.parametrize("requirement", requirements())
def test_each_has_a_floor_and_one_below_1_0_has_a_ceiling(requirement):
    major, ceiling = re.fullmatch(r"[\w-]+>=(\d+)[\d.]*(,<0\.\d+)?", requirement).groups()
    assert ceiling or major != "0"


def test_a_deprecated_call_of_jankens_fails_a_test():
    with pytest.raises(DeprecationWarning):
        warnings.warn_explicit("going", DeprecationWarning, "a.py", 1, module="janken.rules.model")


@pytest.mark.slow
def test_the_server_answers_to_an_address_in_ipv6(folder):
    pytest.importorskip("starlette", reason="needs the extra web")
    with serving(folder) as server:
        assert server.send("/", headers={"Host": f"[::1]:{server.port}"})[0] == 200
