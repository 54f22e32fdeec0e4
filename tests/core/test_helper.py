"""The helper process."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

from evenhand.core import paths
from evenhand.core.errors import EvenhandError
from evenhand.core.helper import Helper


def test_functions_run_in_turn_in_one_other_process_on_the_same_store():
    with Helper() as helper:
        printed = helper.submit(print, "Not part of any answer", flush=True)
        first, home, last = map(helper.submit, (os.getpid, paths.home, os.getpid))
        parsed = helper.submit(int, "ff", base=16)
    assert (printed.result(), home.result(), parsed.result()) == (None, paths.home(), 255)
    assert first.result() == last.result() != os.getpid()
    assert not psutil.pid_exists(first.result())


def test_an_error_is_raised_here_and_the_helper_goes_on():
    with Helper() as helper:
        with pytest.raises(ValueError, match="invalid literal"):
            helper.submit(int, "many").result()
        assert helper.submit(len, b"x" * 5_000_000).result() == 5_000_000


def test_a_helper_that_dies_fails_what_it_was_given():
    with Helper() as helper:
        given = [helper.submit(os._exit, 9), helper.submit(len, b"x" * 5_000_000)]
    for work in given:
        with pytest.raises(EvenhandError, match="helper process died"):
            work.result()


def test_ctrl_c_leaves_it_to_finish_its_work():
    with Helper() as helper:
        assert helper.submit(signal.raise_signal, signal.SIGINT).result() is None


def test_it_ends_with_a_script_that_has_no_main_guard_and_is_killed(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os; from evenhand.core.helper import Helper\n"
        "print(Helper().submit(os.getpid).result(), flush=True); os._exit(9)"
    )
    # The helper shares the script's standard error, so this returns only once both have ended.
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (9, "")
    assert done.stdout.strip().isdecimal()
