import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from project import Project, unavailable

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets: data/, formats/ and reference/."""
    folder = os.environ.get("TSPLIB_TEST_DATA")
    if not folder:
        unavailable("set TSPLIB_TEST_DATA to the folder of public data sets to run this test")
    return Path(folder).resolve()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def pytest_configure():
    # Tests run side by side; without this each would take a thread for every core.
    os.environ.setdefault("OMP_NUM_THREADS", "2")


def pytest_make_parametrize_id(val, argname):
    """Compressed bytes hold the time, and parallel workers must agree on every test's id."""
    return argname if isinstance(val, bytes) else None
