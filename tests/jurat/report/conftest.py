import shutil

import orjson
import pytest

from jurat.report.site import write_site
from jurat.runtime.home import Home
from tests.support.reports import record_trouble


@pytest.fixture(scope="session")
def troubled(tmp_path_factory):
    return record_trouble(tmp_path_factory.mktemp("troubled"))


@pytest.fixture
def copy(troubled, tmp_path):
    return Home(shutil.copytree(troubled.home.path, tmp_path / "home"))


@pytest.fixture(scope="session")
def site(troubled, tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    with pytest.MonkeyPatch.context() as patch:
        for module in ("listing", "site"):
            patch.setattr(f"jurat.report.{module}.CLAIMS_IN_A_FILE", 30)
        write_site(troubled.home, out)
    return out


@pytest.fixture(scope="session")
def summary(site):
    return orjson.loads((site / "jurat-report" / "summary.json").read_bytes())
