"""One sync beside the same steps in the git command line, and many clones racing.

Run as `python benchmarks/sync.py [cost | race]`. Everything happens in a temporary home, on loopback.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support import servers
from support.machine import Machine
from vault_core.sync import unpublished
from vault_core.sync.run import Batch, exchange

RACER = """
import sys, time
from pathlib import Path
from vault_core.sync import unpublished
from vault_core.sync.run import Batch, exchange

vault, notes = Path(sys.argv[1]), int(sys.argv[2])
waiting = {}
print(flush=True)
sys.stdin.read()
for number in range(notes + 5):  # What a sync leaves waiting goes with a later one.
    if number < notes:
        path = f"chats/shop/{vault.name}-{number}.md"
        unpublished.write(vault, path, path.encode())
        waiting[path] = path.encode()
    elif not waiting:
        break
    outcome = exchange(Batch(vault, waiting))
    unpublished.tidy(vault)
    if outcome.done:
        waiting.clear()
    print(outcome.problem or "ok")
"""


def note(name):
    path = f"chats/shop/2027-01-02-10-00-{name}.md"
    content = f"# Session {name}\n\n".encode() + b"Signature check passes; replay still fails.\n" * 20
    return path, content


def write(vault, path, content):
    (vault / path).parent.mkdir(parents=True, exist_ok=True)
    (vault / path).write_bytes(content)


def remote_with_notes(machine, name, count):
    seed = machine.home / f"{name}-seed"
    for number in range(count):
        write(seed, *note(f"{number:08x}"))
    for step in ("init -q", "add .", "-c gc.auto=0 commit -qm Start", "repack -adq"):
        machine.git(seed, *step.split())
    machine.git(machine.home, "clone", "-q", "--bare", seed, f"{name}.git")
    return f"{name}.git"


def with_vaultline(machine, vault, path, content):
    unpublished.write(vault, path, content)
    outcome = exchange(Batch(vault, {path: content}))
    unpublished.tidy(vault)
    assert outcome.published == [path] and outcome.received and not outcome.problem, outcome


def with_git(machine, vault, path, content):
    write(vault, path, content)
    for step in (f"add {path}", "commit -qm Save", "pull -q --rebase", "push -q"):
        machine.git(vault, *step.split())


def cost(machine, address, count, rounds, *, by_git=False):
    """Write one note, fetch a teammate's, bring the two together and push."""
    transport = "path" if address == machine.home else "daemon"
    settings = []
    if by_git:  # Any setting about the route has the git program carry the fetch and the push.
        transport, settings = "by-git", ["--config", "protocol.version=2"]
    name = f"{transport}-{count}"
    url = f"{address}/{remote_with_notes(machine, name, count)}"
    ways = {with_vaultline: [], with_git: []}
    for way in ways:
        machine.git(machine.home, "clone", "-q", *settings, url, f"{way.__name__}-{name}")
    time.sleep(1)  # Git reads again every file that is as new as its index.
    for number in range(rounds + 1):
        # Each is the other's teammate. The first round is a warm-up, with nothing for git to be behind on.
        for way, times in reversed(ways.items()):
            vault = machine.home / f"{way.__name__}-{name}"
            started = time.perf_counter()
            way(machine, vault, *note(f"{way.__name__}-{number}"))
            times.append(time.perf_counter() - started)
    ours, theirs = (statistics.median(times[1:]) * 1000 for times in ways.values())
    print(f"{count:>6} notes, {transport:<6}: {ours:4.0f} ms, git {theirs:4.0f} ms, {ours / theirs:.2f}x")


def race(machine, address, clones, notes):
    remote = remote_with_notes(machine, "race", 1)
    vaults = [machine.home / f"clone{number}" for number in range(clones)]
    racers = []
    for vault in vaults:
        machine.git(machine.home, "clone", "-q", f"{address}/{remote}", vault)
        argv = [sys.executable, "-c", RACER, str(vault), str(notes)]
        racers.append(subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
        racers[-1].stdout.readline()
    started = time.perf_counter()
    for racer in racers:
        racer.stdin.close()
    problems = [line for racer in racers for line in racer.stdout.read().splitlines() if line != "ok"]
    seconds = time.perf_counter() - started
    assert not any(racer.wait() for racer in racers)

    def on_remote(command):
        return machine.git(machine.home / remote, *command.split())

    on_remote("fsck --strict")
    arrived = len(on_remote("ls-tree -r --name-only main").split()) - 1
    merges = on_remote("rev-list --merges --count main")
    print(
        f"{clones} clones x {notes} notes: {arrived} arrived in {seconds:.1f} s, {merges} merges, fsck clean"
    )
    print(f"syncs that reported a problem: {len(problems)}", *sorted(set(problems)), sep="\n  ")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["cost", "race"])
    parser.add_argument("--rounds", type=int, default=11)
    parser.add_argument("--clones", type=int, default=50)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        machine = Machine(Path(folder))
        os.environ.clear()
        os.environ.update(machine.env)
        with servers.git_daemon(machine.home) as address:
            if options.part != "race":
                for count in (100, 10_000):
                    cost(machine, address, count, options.rounds)
                    cost(machine, machine.home, count, options.rounds)
                    cost(machine, address, count, options.rounds, by_git=True)
            if options.part != "cost":
                race(machine, address, options.clones, 2)


if __name__ == "__main__":
    main()
