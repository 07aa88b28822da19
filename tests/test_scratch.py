"""Temporary files do not outlive their command."""

import signal
import sys
import tempfile
from pathlib import Path

import pytest
from support import RARELAB, panel, refusal, running, wait_until

from rarelab.scratch import Scratch, remove_abandoned_folders

HOLDING = """
import time
from rarelab.scratch import Scratch
scratch = Scratch()
(scratch.path / "spill").touch()
time.sleep(600)
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def test_the_next_command_removes_the_files_of_a_killed_one_and_no_others(temporary):
    (temporary / "another program's").mkdir()
    own = Scratch()
    with running([sys.executable, "-c", HOLDING], TMPDIR=str(temporary)):
        wait_until(lambda: list(temporary.rglob("spill")))
        remove_abandoned_folders()
        assert list(temporary.rglob("spill"))
    refusal("search", "--folds", "0")
    assert set(temporary.iterdir()) == {own.path.parent, temporary / "another program's"}
    del own
    assert len(list(temporary.iterdir())) == 1


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_search_removes_its_spill_files(store, temporary, number):
    panel(6, 70_000).to_parquet("long.parquet")
    flags = "--data long.parquet --target label --time-column year --entities customer --n-jobs 1"
    with running([*RARELAB, "search", *flags.split()], TMPDIR=str(temporary)) as process:
        wait_until(lambda: list(temporary.rglob("features*")) or process.poll() is not None)
        process.send_signal(number)
        assert process.wait() == 128 + number, Path("process.log").read_text()
    assert not list(temporary.glob(".rarelab-*"))
