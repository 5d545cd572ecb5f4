"""The command line as a user or a script meets it: flags, exit statuses, messages, ranks and threads."""

import json
import os
import pty
import re
import subprocess

import pytest
from accept import MPI_ENV, launcher
from small_cases import DUCT, SLAB


def row_of(text, start):
    (row,) = [line.split() for line in text.splitlines() if line.startswith(start)]
    return row


def test_help_and_version_are_printed_once(rackflow):
    assert rackflow.call("run", "--help", ranks=3).stdout.count("--tolerance") == 1
    first, _, libraries = rackflow.call("--version", ranks=2).stdout.splitlines()
    assert re.fullmatch(r"rackflow \d+\.\d+\.\d+ \(commit ([0-9a-f]{12}(, modified)?|unknown)\)", first)
    assert re.search(r"MPI.*PETSc \d.*HDF5 \d.*VTK \d", libraries)


def test_the_schema_describes_a_case(rackflow):
    schema = json.loads(rackflow.call("schema").stdout)
    assert {"domain", "block", "fan", "loop"} <= set(schema["properties"])


@pytest.mark.parametrize("words, named", [
    ([], "run or check"),
    (["solve"], "solve"),
    (["run"], "case"),
    (["run", "absent.toml"], "absent.toml"),
    (["run", "case.toml", "--fast"], "--fast"),
    (["run", "case.toml", "--fields", "csv"], "both|hdf5|vtk|none"),
    (["run", "case.toml", "--refine", "0"], "--refine"),
    (["run", "case.toml", "--refine", "nan"], "--refine"),
    (["run", "case.toml", "--tolerance", "-1"], "--tolerance"),
    (["run", "case.toml", "--max-iterations", "0"], "--max-iterations"),
    (["run", "case.toml", "--max-time", "3 weeks"], "3h50m"),
    (["run", "case.toml", "--checkpoint-every", "0"], "--checkpoint-every"),
    (["check", "case.toml", "--set", "powr=1"], "powr"),
])
def test_bad_words_are_refused_and_nothing_is_written(rackflow, words, named):
    rackflow.write(DUCT)
    assert named in rackflow.call(*words, status=2).stderr
    assert os.listdir(rackflow.folder) == ["case.toml"]


def test_a_refusal_is_printed_once(rackflow):
    assert rackflow.run(DUCT, "--fast", ranks=3, status=2).stderr.count("--fast") == 1


def test_a_case_that_one_rank_cannot_see_ends_the_job(rackflow):
    hide = ["sh", "-c", '[ "$OMPI_COMM_WORLD_RANK" = 1 ] && cd empty; exec "$@"', "sh"]
    (rackflow.folder / "empty").mkdir()
    rackflow.write(DUCT)
    assert rackflow.call("run", "case.toml", ranks=2, prefix=hide, status=2, timeout=60).stderr.count("case.toml") == 1


def test_an_exception_on_one_rank_ends_the_job(rackflow):
    starve = ["sh", "-c", '[ "$OMPI_COMM_WORLD_RANK" = 1 ] && ulimit -d 150000; exec "$@"', "sh"]
    run = rackflow.run(DUCT, "--refine", 10, ranks=2, prefix=starve, status=1, timeout=60)
    assert "rank 1: out of memory" in run.stderr


def test_the_printed_result_agrees_with_the_summary(rackflow):
    rackflow.write(DUCT, "duct.toml")
    run = rackflow.call("run", "--set", "power=1 W", "duct.toml", "--timings", ranks=2,
                        out=rackflow.folder / "results/duct")
    hottest = max((name for name in run.objects if name.startswith("chip")), key=lambda n: run.objects[n]["t_max_c"])
    peak = run.objects[hottest]["t_max_c"]
    error = run.objects[hottest]["margin_error_k"]
    assert row_of(run.stdout, "chip.")[:7] == [hottest, "3", f"{peak:.1f}", "90.0", f"{90 - peak:.1f}", f"{error:.1f}",
                                               "3.00"]
    assert row_of(run.stdout, "front")[1:3] == ["0.001200", "2.543"]
    assert float(row_of(run.stdout, "total")[1]) == pytest.approx(run.summary["seconds"]["total"], abs=1e-3)


def test_a_run_that_does_not_converge_still_leaves_its_output(rackflow):
    run = rackflow.run(DUCT, "--max-iterations", 2, ranks=2, status=3)
    assert run.summary["status"] == "not_converged"
    assert run.stderr.count("not_converged") == 1
    assert run.fields()["velocity"].shape == (8, 12, 24, 3)


def test_surplus_ranks_sit_idle_and_share_the_exit_status(rackflow, cases):
    run = rackflow.run(cases / "acceptance/loop-elevation.toml", ranks=3)
    assert run.summary["ranks"] == 3
    assert sum("only 1 of the 3 ranks" in warning for warning in run.summary["warnings"]) == 1

    tell = ["sh", "-c", '"$@"; echo "status $?"', "sh"]
    rackflow.write("", "a-file")
    run = rackflow.run(cases / "acceptance/loop-elevation.toml", ranks=3, prefix=tell, out="a-file")
    assert run.stdout.count("status 1") == 3


def test_a_grid_too_big_for_the_memory_is_checked_but_not_run(rackflow):
    run = rackflow.run(DUCT, "--refine", 200, status=1)
    assert "18,432,000,000 cells" in run.stderr and "memory" in run.stderr
    assert not run.folder.exists()
    check = rackflow.check(DUCT, "--refine", 200)
    assert "4800 x 2400 x 1600" in check.stdout and "Skipped" in check.stdout


def test_check_allows_for_the_memory_that_buoyancy_adds(rackflow, cases):
    def promised_and_used(text):
        promised = re.search(r"Memory  about (\d+) MB", rackflow.check(text).stdout)[1]
        run = rackflow.run(text, "--max-iterations", 40, "--fields", "none", status=3)
        return int(promised), run.summary["peak_memory_bytes"] / 1e6

    forced = (cases / "acceptance/bench-tray.toml").read_text().replace('fluid = "air-25c"', 'fluid = "air"')
    promised, used = promised_and_used(forced)
    buoyant_promised, buoyant_used = promised_and_used(forced.replace("[domain]", "[domain]\ngravity = [0, 0, -9.81]"))
    assert 0 < buoyant_used - used < buoyant_promised - promised


def test_check_reports_cells_watts_gaps_and_overlaps(rackflow):
    check = rackflow.check(DUCT, "--set", "power=2 W", ranks=2)
    assert check.stdout.count("2,304 cells (24 x 12 x 8)") == 1
    assert "6 W asked, 6 W applied" in check.stdout
    assert re.search(r"^chip.1 +chip.2 +x +15.00 +3\s*$", check.stdout, re.MULTILINE)
    assert sorted(os.listdir(check.folder)) == ["parts.vtp", "report.html"]
    assert re.search(r"^bulk +corner +\d+$", rackflow.check(SLAB).stdout, re.MULTILINE)


def test_threads_follow_the_cores_unless_the_user_sets_them(rackflow):
    one_core = ["taskset", "-c", min(os.sched_getaffinity(0))]
    assert rackflow.run(SLAB, threads=None, prefix=one_core).summary["threads"] == 1
    assert rackflow.run(SLAB, threads=2, prefix=one_core).summary["threads"] == 2


def shown_on_terminal(command, folder):
    reader, writer = pty.openpty()
    env = os.environ | MPI_ENV | {"TERM": "xterm", "OMP_NUM_THREADS": "1"}
    shown = b""
    with subprocess.Popen(command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=writer):
        os.close(writer)
        try:
            while chunk := os.read(reader, 4096):
                shown += chunk
        except OSError:  # how a terminal says that the writer has gone
            os.close(reader)
    return shown.decode()


@pytest.mark.parametrize("ranks", [1, 2])
def test_progress_is_live_on_a_terminal_and_plain_in_a_log(rackflow, monkeypatch, ranks):
    monkeypatch.setenv("TERM", "xterm")
    progress = r" +[\d.]+ s  flow +\d+"
    log = rackflow.run(DUCT, ranks=ranks).stdout
    assert re.search("\n" + progress, log) and "\033" not in log
    shown = shown_on_terminal([*launcher(ranks), rackflow.program, "run", "case.toml"], rackflow.folder)
    assert re.search(progress + r"[^\n]*\r\033\[K", shown)


def test_words_after_two_dashes_reach_petsc(rackflow):
    assert "-made_up 7" in rackflow.run(SLAB, "--", "-made_up", 7, "-options_view").stdout
