import gc
import os
import random
import sys
from types import SimpleNamespace

import platformdirs
import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

import warledger
from warledger._history import ids
from warledger_demo.warzone import play_the_first_seven

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
# Hypothesis also draws the constants of whichever modules are loaded, which depends on the tests that a worker ran before.
# No setting turns that off. With none counted as local, a seed gives the same cases every time.
providers.is_local_module_file = lambda _path: False
# Textual makes many small objects, and at the usual threshold a UI test spends a quarter of its time collecting them.
gc.set_threshold(200_000, 20, 100)
os.environ["TEXTUAL_ANIMATIONS"] = "none"


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test touches the real user's folders. The variables are for child processes."""
    for kind in ("data", "config", "state", "cache"):
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", str(tmp_path / kind))
        monkeypatch.setattr(platformdirs, f"user_{kind}_path", lambda name, kind=kind, **_: tmp_path / kind / name)
    monkeypatch.setenv("WARLEDGER_BY", "Tester")
    monkeypatch.delenv("WARLEDGER_CAMPAIGN", raising=False)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.chdir(tmp_path)
    if sys.platform == "darwin":  # So that a test which watches or breaks os.fsync does so there too.
        monkeypatch.delattr("fcntl.F_FULLFSYNC")


@pytest.fixture
def seeded_ids(monkeypatch):
    """Ids decide ties and seed Warledger's own dice. With these, and a clock that is set, a random test is repeatable."""
    monkeypatch.setattr(ids, "os", SimpleNamespace(urandom=random.Random(0).randbytes))


@pytest.fixture(scope="session")
def seven_battles():
    campaign = warledger.create(name="club", by="Tester")
    play_the_first_seven(campaign)
    return campaign


@pytest.fixture
def club(tmp_path, seven_battles):
    """The seven-battle campaign, in a file. Its refs are in kit.REF."""
    return seven_battles.copy(tmp_path / "club.jsonl")
