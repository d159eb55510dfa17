"""Plays a `scathe sim`, `compare`, `weights` or `sweep` in shards on a Dask cluster.

Workers need only Dask, the `scathe` command and the content. The report is the one that a single
machine would give, byte for byte, and `scathe merge` refuses a worker whose content differs.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from distributed import Client, Future, KilledWorker, as_completed

#: The exit codes with which `scathe` refuses content or arguments. Another try would do the same.
REFUSALS = (1, 2)
MISUSE = 2


class JobError(Exception):
    """A job that cannot be finished, with the code that the command exits with."""

    def __init__(self, message: str, code: int = MISUSE) -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class Job:
    """What to play, and how the workers are to call it."""

    #: As `scathe` takes them, such as `["sim", "fight.ron", "--runs", "100000"]`.
    arguments: Sequence[str]
    shards: int
    #: The command on the workers.
    scathe: str = "scathe"
    #: Where the workers run it. With `None`, wherever they were started.
    folder: Path | None = None
    #: How many more times to try a shard whose process dies.
    retries: int = 3

    def command(self, shard: int) -> list[str]:
        # Dask gives each of a worker's threads a shard, so each shard takes one core.
        has_threads = any(argument.startswith("--threads") for argument in self.arguments)
        threads = [] if has_threads else ["--threads", "1"]
        name, *rest = self.arguments
        return [self.scathe, name, "--shard", f"{shard}/{self.shards}", *threads, *rest]


def play(client: Client, job: Job, into: Path) -> list[Path]:
    """Plays every shard, and writes each to a file in the folder `into`, for `scathe merge`.

    Dask itself moves the shards of a lost worker to another, and waits if there is none.
    """
    pending = as_completed()
    tries: dict[Future[subprocess.CompletedProcess[str]], tuple[int, int]] = {}

    def submit(shard: int, retries: int) -> None:
        # A function of the standard library spares the workers from having this module.
        future = client.submit(
            subprocess.run,
            job.command(shard),
            cwd=job.folder,
            capture_output=True,
            encoding="utf-8",
            pure=False,
        )
        tries[future] = (shard, retries)
        pending.add(future)

    files = [into / f"{shard}.json" for shard in range(1, job.shards + 1)]
    try:
        for shard in range(1, job.shards + 1):
            submit(shard, job.retries)
        for future in pending:
            shard, retries = tries.pop(future)
            if (output := _output(future)) is not None:
                files[shard - 1].write_text(output, encoding="utf-8")
            elif retries > 0:
                submit(shard, retries - 1)
            else:
                raise JobError(f"error: shard {shard}/{job.shards} died on every try")
    finally:
        client.cancel(list(tries))
    return files


def _output(future: "Future[subprocess.CompletedProcess[str]]") -> str | None:
    """What a shard printed, unless its process died or took too many workers with it."""
    try:
        process = future.result()
    except KilledWorker:
        return None
    except OSError as error:
        raise JobError(f"error: a worker cannot start scathe: {error}") from error
    if process.returncode in REFUSALS:
        raise JobError(process.stderr.rstrip(), process.returncode)
    return process.stdout if process.returncode == 0 else None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="scathe-dask",
        description="Plays a scathe job in shards on a Dask cluster, and prints its report.",
        epilog="For example: scathe-dask --scheduler tcp://HOST:8786 sim fight.ron --runs 1000000",
    )
    add = parser.add_argument
    add("--scheduler", required=True, metavar="ADDRESS", help="the Dask scheduler")
    add("--shards", type=int, default=64, metavar="N", help="how many to split it into (64)")
    add("--retries", type=int, default=3, metavar="N", help="for a shard whose process dies (3)")
    add("--scathe", default="scathe", metavar="COMMAND", help="here and on the workers (scathe)")
    add("--folder", type=Path, default=Path.cwd(), help="where the workers run it (as here)")
    add("command", choices=["sim", "compare", "weights", "sweep"])
    add("arguments", nargs=argparse.REMAINDER, help="as scathe takes them")
    return parser


def _split_outputs(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """Parts the arguments for the workers from those that say what form the report takes."""
    parser = argparse.ArgumentParser(prog="scathe-dask", add_help=False, allow_abbrev=False)
    parser.add_argument("--format", choices=["text", "json"])
    parser.add_argument("--html")
    parser.add_argument("--csv")
    outputs, rest = parser.parse_known_args(arguments)
    return rest, [f"--{name}={value}" for name, value in vars(outputs).items() if value is not None]


def main(argv: Sequence[str] | None = None) -> int:
    """The `scathe-dask` command. It exits as `scathe` does."""
    parser = _parser()
    options = parser.parse_args(argv)
    if options.shards < 1 or options.retries < 0:
        parser.error("--shards must be at least 1, and --retries at least 0")
    arguments, outputs = _split_outputs([options.command, *options.arguments])
    job = Job(arguments, options.shards, options.scathe, options.folder, options.retries)
    try:
        # So that a command or a file that is wanted at the end does not cost the whole job.
        subprocess.run([job.scathe, "--version"], stdout=subprocess.DEVNULL, check=False)
        for name, _, path in (output.partition("=") for output in outputs):
            if name != "--format":
                Path(path).open("a").close()
        with tempfile.TemporaryDirectory() as folder:
            with Client(options.scheduler) as client:
                files = play(client, job, Path(folder))
            return subprocess.run([job.scathe, "merge", *outputs, *files], check=False).returncode
    except JobError as error:
        print(error, file=sys.stderr)
        return error.code
    except (OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return MISUSE


if __name__ == "__main__":
    sys.exit(main())
