"""`vaultline import` over generated transcripts of a real size: time, memory, and a live note's delay.

Run as `python benchmarks/backfill.py [--sessions 500] [--projects 10]`, in a temporary home.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.machine import BIN, Machine
from support.sessions import Session

NOUNS = "cart webhook invoice parser cache router schema worker login report upload search".split()  # noqa: SIM905
SENTENCES = (
    "The `{0}` module rounded totals before the {1} had been applied, so they were a cent out.",
    "I chose to keep the {0} in memory rather than in Redis, because the {1} already bounds its size.",
    "Retrying the {0} did not work: the {1} still timed out after {2} seconds.",
    "The tests in `tests/test_{0}.py` now pass, all {2} of them.",
    "Next, the {0} needs a migration, and the {1} should be checked against staging.",
)


def prose(chance, sentences):
    chosen = chance.choices(SENTENCES, k=sentences)
    return " ".join(one.format(*chance.sample(NOUNS, 2), chance.randrange(99)) for one in chosen)


def listing(chance, size):
    line = f'    {chance.choice(NOUNS)} = load("{chance.choice(NOUNS)}", retries={chance.randrange(9)})\n'
    return line * (size // len(line))


def write_session(machine, folder, number):
    """From 0.2 to 5 MB, 1 MB on average. As in real ones, most of the bytes are tool output."""
    chance = random.Random(number)
    start = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=number)
    transcript = Session(machine, folder, start=start).transcript
    return fill(transcript, chance, min(5e6, 1.5e5 + chance.expovariate(1 / 8.8e5)))


def fill(transcript, chance, size):
    while transcript.size < size:
        transcript.prompt(f"Please fix the {chance.choice(NOUNS)}. {prose(chance, 1)}")
        for _ in range(5):
            path, text = f"src/{chance.choice(NOUNS)}.py", listing(chance, 5000)
            transcript.remark(prose(chance, 1))
            transcript.tool("Read", {"file_path": f"{transcript.cwd}/{path}"}, text, result={"content": text})
            transcript.edit(path).bash(f"pytest -q -k {chance.choice(NOUNS)}", listing(chance, 1000))
        transcript.commit(f"{chance.getrandbits(160):040x}", f"Fix the {chance.choice(NOUNS)}")
        points = "\n".join(f"- {prose(chance, 1)}" for _ in range(5))
        transcript.reply(f"{prose(chance, 2)}\n\n## Changes\n\n{points}\n\n{prose(chance, 2)}")
    return transcript.size


def start_import(machine, *flags):
    argv = [BIN / "vaultline", "import", *flags]
    return subprocess.Popen(argv, env=machine.env, cwd=machine.home, stdout=subprocess.DEVNULL)


def measure(machine, label, *flags):
    started = time.perf_counter()
    _, status, usage = os.wait4(start_import(machine, *flags).pid, 0)
    seconds = time.perf_counter() - started
    assert status == 0
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    commits = machine.git(machine.vault, "rev-list", "--count", "HEAD")
    print(
        f"{label:<28} {seconds:5.1f} s ({usage.ru_utime + usage.ru_stime:4.1f} s of CPU) {megabytes:4.0f} MB"
        f"  {len(list(machine.vault.glob('chats/**/*.md')))} files, {commits} commits"
    )


def live_delays(machine):
    """How long a running session's notes take to land while everything is imported from nothing."""
    for folder in (machine.vault, machine.state, machine.cache):
        shutil.rmtree(folder)
    session, delays = Session(machine, machine.repository("live")), []
    session.start()
    importing = start_import(machine, "--transcripts")
    while importing.poll() is None:
        reply, started = f"The rounding is fixed in {len(delays)} places now.", time.perf_counter()
        session.turn("Fix the rounding.", reply, settle=False)
        while not any(reply in note.read_text() for note in machine.vault.glob("chats/live/*.md")):
            assert time.perf_counter() - started < 60, "the note never came"
            time.sleep(0.01)
        delays.append(time.perf_counter() - started)
        time.sleep(1)
    session.end()
    delays.sort()
    print(f"a live note meanwhile: median {delays[len(delays) // 2]:.2f} s, worst {delays[-1]:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=500)
    parser.add_argument("--projects", type=int, default=10)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        machine = Machine(Path(folder))
        projects = [machine.repository(f"project{number}") for number in range(options.projects)]
        size = sum(write_session(machine, projects[n % len(projects)], n) for n in range(options.sessions))
        print(f"{options.sessions} transcripts, {size / 1e6:.0f} MB, in {len(projects)} projects")
        measure(machine, "notes")
        assert len(machine.notes()) == options.sessions
        measure(machine, "again, nothing changed")
        measure(machine, "full transcripts", "--transcripts")
        measure(machine, "again, nothing changed", "--transcripts")
        live_delays(machine)


if __name__ == "__main__":
    main()
