"""The driver, on a cluster of two processes that listen on loopback alone.

`SCATHE` names the command to test. By default it is the workspace's debug build.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import psutil
import pytest
from distributed import LocalCluster

ROOT = Path(__file__).resolve().parents[2]
SCATHE = os.environ.get("SCATHE", str(ROOT / "target/debug/scathe"))
JOB = ["sim", "packs/hunt/scenarios/balance/warden_and_boar.ron", "--runs", "12"]
PATIENCE = 180


@pytest.fixture(scope="module")
def scheduler() -> Iterator[str]:
    # Even with no dashboard, each process serves its health over HTTP.
    http = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs=http,
    ) as cluster:
        yield cluster.scheduler_address


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=ROOT, capture_output=True, text=True, timeout=PATIENCE, check=False
    )


def drive(
    scheduler: str, scathe: str | Path, *rest: str | Path
) -> subprocess.CompletedProcess[str]:
    driver = ROOT / "python/scathe_dask.py"
    return run(sys.executable, driver, "--scheduler", scheduler, "--scathe", scathe, *rest)


def unlucky(folder: Path, cases: str) -> Path:
    """A `scathe` that notes each shard in `tries`, and first does what `cases` say for it."""
    script = folder / "scathe"
    script.write_text(f"""#!/bin/sh
        echo "$3" >> '{folder}/tries'
        first() {{ mkdir '{folder}/'"$1" 2>/dev/null; }}
        case "$3" in {cases} esac
        exec '{SCATHE}' "$@"
    """)
    script.chmod(0o755)
    return script


def tries(folder: Path, shard: str) -> int:
    return (folder / "tries").read_text().split().count(shard)


def test_the_cluster_listens_on_loopback_alone(scheduler: str) -> None:
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    sockets = [socket for process in family for socket in process.net_connections()]
    assert {it.laddr.ip for it in sockets if it.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_a_lost_worker_and_a_lost_shard_change_no_byte(scheduler: str, tmp_path: Path) -> None:
    # A shard's parent is the worker that is playing it.
    scathe = unlucky(
        tmp_path, "4/6) first worker && kill -9 $PPID $$ ;; 2/6) first shard && kill -9 $$ ;;"
    )

    def outputs(name: str) -> list[str | Path]:
        html, csv = tmp_path / f"{name}.html", tmp_path / f"{name}.csv"
        return ["--format", "json", "--html", html, "--csv", csv]

    spread = drive(scheduler, scathe, "--shards", "6", *JOB, *outputs("spread"))
    alone = run(SCATHE, *JOB, "--threads", "1", *outputs("alone"))

    assert (spread.returncode, alone.returncode) == (0, 0), spread.stderr + alone.stderr
    assert min(tries(tmp_path, "4/6"), tries(tmp_path, "2/6")) >= 2
    assert spread.stdout == alone.stdout
    for form in ["html", "csv"]:
        files = [(tmp_path / f"{name}.{form}").read_bytes() for name in ["spread", "alone"]]
        assert files[0] == files[1]


def test_a_shard_that_always_dies_ends_the_job(scheduler: str, tmp_path: Path) -> None:
    scathe = unlucky(tmp_path, "2/2) kill -9 $$ ;;")
    job = drive(scheduler, scathe, "--shards", "2", "--retries", "2", *JOB)
    assert (job.returncode, job.stdout, tries(tmp_path, "2/2")) == (2, "", 3)
    assert "shard 2/2 died on every try" in job.stderr


def test_a_fault_in_the_content_is_shown_and_not_tried_again(
    scheduler: str, tmp_path: Path
) -> None:
    job = drive(scheduler, unlucky(tmp_path, ""), "--shards", "1", *JOB, "--set", "boar#sped=1")
    assert (job.returncode, tries(tmp_path, "1/1")) == (1, 1)
    assert "did you mean `speed`?" in job.stderr
