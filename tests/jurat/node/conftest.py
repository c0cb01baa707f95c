import pytest

from jurat.node import head
from jurat.runtime.home import Home


@pytest.fixture(scope="module")
def head_home(tmp_path_factory):
    """A head on loopback, without Ray."""
    home = Home(tmp_path_factory.mktemp("head"))
    head.up(home, head.Settings(ray=False, workers=1))
    yield home
    head.down(home)
