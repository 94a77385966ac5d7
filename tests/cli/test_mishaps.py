"""What can befall a real process ends in one clear line and the right exit code, with nothing half-written."""

import errno
import gzip
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from support import builder as b
from support.cli import run
from support.processes import COMMANDS, ended, finished, linux_only, started

pytestmark = linux_only
WRITERS = ("report", "fix", "routines", "convert", "init")


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    job = b.job("Größe_жук", b.seq_file("src", "/in/顧客.csv") >> b.transformer("tx") >> b.peek("p"))
    return b.write(tmp_path_factory.mktemp("жук"), "dsx", job, b.routine("R", "Ans = 1"), encoding="utf-8")


@pytest.fixture(scope="module")
def estate(export):
    """Large enough for a pool, and packed, so that there is a scratch copy."""
    content = export.read_bytes()
    copies = (content.replace("Größe_жук".encode(), b"J%d" % number) for number in range((9 << 20) // len(content)))
    (path := export.parent.with_name("estate.gz")).write_bytes(gzip.compress(b"".join(copies), 1))
    return path


def arguments(command, path):
    return COMMANDS[command](path, "Größe_жук")


def left_behind():
    return sorted(path.name for path in Path().iterdir() if path.name != "tmp")


def with_workers(command, estate, **options):
    process = started(*arguments(command, estate), "--workers", 2, **options)
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    while len(workers := children.read_text().split()) < 2:
        assert process.poll() is None
        time.sleep(0.002)
    return process, [int(worker) for worker in workers]


@pytest.mark.parametrize("command", COMMANDS)
def test_ctrl_c(here, estate, command):
    process, _ = with_workers(command, estate)
    os.killpg(process.pid, signal.SIGINT)  # A terminal sends it to the workers too.
    outcome = ended(process)
    assert (outcome.returncode, outcome.stderr.startswith("interrupted"), left_behind()) == (130, True, [])


@pytest.mark.parametrize("stop", ["SIGINT", "SIGHUP"])
def test_a_stop_while_workers_are_spawned(here, estate, stop):
    process, _ = with_workers("report", estate, prelude="import multiprocessing as m; m.set_start_method('spawn')")
    os.killpg(process.pid, signal.Signals[stop])
    assert (ended(process).returncode, left_behind()) == (130, [])


def test_a_script_needs_no_main_guard_on_linux(here, estate):
    Path("script.py").write_text(f"import dsmigrate\nprint(dsmigrate.assess({str(estate)!r}, workers=2).is_complete)")
    assert subprocess.check_output([sys.executable, "script.py"], encoding="utf-8") == "True\n"


def test_a_request_to_stop(here, estate):
    process, _ = with_workers("fix", estate)
    process.terminate()
    assert (ended(process).returncode, left_behind()) == (130, [])


@pytest.mark.parametrize(("handling", "code", "left"), [("SIG_DFL", 130, []), ("SIG_IGN", 0, ["out.html"])])
def test_a_closed_terminal_stops_a_run_unless_it_is_under_nohup(here, estate, handling, code, left):
    process, _ = with_workers("report", estate, prelude=f"import signal as s; s.signal(s.SIGHUP, s.{handling})")
    os.killpg(process.pid, signal.SIGHUP)
    assert (ended(process).returncode, left_behind()) == (code, left)


@pytest.mark.parametrize("command", ["assess", "diff", "fix", "convert"])
def test_a_killed_worker(here, estate, command):
    process, workers = with_workers(command, estate)
    os.kill(workers[0], signal.SIGKILL)
    outcome = ended(process)
    assert (outcome.returncode, "a worker process was killed" in outcome.stderr, left_behind()) == (2, True, [])


def test_workers_do_not_outlive_a_killed_parent(here, estate):
    process, _ = with_workers("assess", estate)
    process.kill()
    assert process.communicate(timeout=30) == ("", "")  # Workers hold these pipes open.


@pytest.mark.parametrize("command", ["assess", "inspect", "fix"])
def test_a_closed_pipe(here, export, command):
    reading, writing = os.pipe()
    os.close(reading)
    outcome = finished(*arguments(command, export), stdout=writing)
    os.close(writing)
    assert outcome.returncode == finished(*arguments(command, export)).returncode
    assert outcome.stderr == "note: the output pipe was closed before all was written\n"


@pytest.mark.parametrize("call", ["assess {}", "inspect {} --format json", "assess {} -o /dev/full", "rules", "--help"])
def test_a_full_device(here, export, call):
    with Path("/dev/full").open("w") as full:
        outcome = finished(*call.format(export).split(), stdout=full)
    assert (outcome.returncode, outcome.stderr.count("\n"), "No space left" in outcome.stderr) == (2, 1, True)


@pytest.mark.parametrize("command", [*WRITERS, "xlsx", "demo"])
def test_a_full_disk(here, export, command):
    others = {"xlsx": ("assess", export, "--format", "xlsx", "-o", "out.xlsx"), "demo": ("demo",)}
    outcome = finished(*others.get(command) or arguments(command, export), FSIZE=200)
    assert (outcome.returncode, "too large" in outcome.stderr, left_behind()) == (2, True, [])


def test_a_full_scratch_folder(here, estate):
    outcome = finished("assess", estate, FSIZE=1 << 20)
    assert (outcome.returncode, "set TMPDIR" in outcome.stderr) == (2, True)


@pytest.mark.parametrize("command", COMMANDS)
def test_an_unreadable_file(here, export, monkeypatch, command):
    (here / "in").mkdir()
    for name in ("open.dsx", "locked.dsx"):
        (here / "in" / name).write_bytes(export.read_bytes())
    unlocked = Path.open

    def locked(path, *more, **options):  # File modes do not stop root.
        if path.name == "locked.dsx":
            raise PermissionError(errno.EACCES, "Permission denied")
        return unlocked(path, *more, **options)

    monkeypatch.setattr(Path, "open", locked)
    monkeypatch.setattr(os, "access", lambda path, mode: Path(path).name != "locked.dsx")
    outcome = run(*arguments(command, "in"))
    assert (outcome.exit_code, "locked.dsx: it cannot be read (Permission denied)" in outcome.stderr) == (2, True)


@pytest.mark.parametrize("command", COMMANDS)
def test_the_locale_and_the_code_page_change_nothing(here, export, command):
    plain = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": "cp437"}
    strict = {"PYTHONWARNDEFAULTENCODING": "1", "PYTHONWARNINGS": "error::EncodingWarning"}
    call = COMMANDS[command](export, "R")
    outcome = finished(*call, environment=plain | strict)
    (here / "dsmigrate.toml").unlink(missing_ok=True)
    usual = run(*call)
    assert (outcome.returncode, outcome.stdout) == (usual.exit_code, usual.stdout)


@pytest.mark.parametrize("command", WRITERS)
def test_an_output_name_that_is_not_text_in_the_locale(here, export, command):
    outcome = finished(*COMMANDS[command](export, "R")[:2], "-o", os.fsdecode(b"K\xf6ln"))
    assert (outcome.returncode in (0, 1), "K\\xf6ln" in outcome.stdout) == (True, True)


def test_an_error_that_the_code_page_cannot_spell(here):
    outcome = finished("assess", "жук.dsx", environment={"PYTHONIOENCODING": "cp437"})
    assert (outcome.returncode, "there is no such file" in outcome.stderr) == (2, True)


def test_a_fault_of_our_own_is_not_taken_for_findings(here, export):
    process = started("assess", export, prelude="import dsmigrate.api as api; api.assess = lambda *a, **k: {}['pw']")
    errors = process.communicate(timeout=60)[1]
    assert (process.returncode, "KeyError at" in errors, "pw" in errors) == (2, True, False)
