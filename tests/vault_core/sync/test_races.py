import random
import signal
import subprocess
import sys

import pytest

from support import servers
from vault_core.sync.commit import unpublished, withdraw

# The work of `exchange` runs in the same process, which is both quicker and easier to kill at a chosen point.
PRELUDE = """
import os, signal, sys, time
from pathlib import Path
from vault_core.sync import network
from vault_core.sync.commit import commit, withdraw

vault = Path.cwd()

def share(path):
    commit(vault, {path: Path(path).read_bytes()}, "Save a note")
    answer = {}
    network.work({"vault": str(vault), "publish": True, "until": time.monotonic() + 150}, answer.update)
    assert "problem" not in answer, answer
"""
RACER = """
sys.stdin.read()
for number in range(10):
    path = f"chats/shop/{vault.name}-{number}.md"
    Path(path).write_text(path)
    share(path)
"""
# Dies just before its nth change to the disk, or prints how many it made.
VICTIM = """
fatal, count = int(sys.argv[1]), 0

def watch(event, args):
    global count
    is_write = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
    if is_write or event in ("os.rename", "os.link", "os.remove", "os.utime", "ctypes.dlopen"):
        count += 1
        if count == fatal:
            os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(watch)
withdraw(vault, "chats/shop/private.md", local_only=False)
share(sys.argv[2])
print(count)
"""


def test_eight_clones_with_ten_notes_each_all_arrive(team, ada):
    with servers.git_daemon(team.root) as address:
        members = [team.join(f"member{number}", f"{address}/team.git") for number in range(8)]
        for member in members:
            member.write("chats/shop/first.md", "USER dirty")
            member.write("staged.md", "USER staged")
            member.git("add staged.md")
            member.write("untracked.md", "USER untracked")
        argv = [sys.executable, "-c", PRELUDE + RACER]
        racers = [subprocess.Popen(argv, cwd=member.vault, stdin=subprocess.PIPE) for member in members]
        for racer in racers:
            racer.stdin.close()
        assert [racer.wait() for racer in racers] == [0] * 8
        assert not any(member.sync().problem for member in members)
    assert len(team.paths()) == 81
    assert team.git("rev-list --merges main") == team.git("fsck --strict --no-dangling") == ""
    assert not team.holds("USER")
    for member in members:
        assert member.status() == [" M chats/shop/first.md", "A  staged.md", "?? untracked.md"]
        assert len(member.files()) == 83


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_kill_at_any_point_loses_nothing_and_needs_no_clean_up(machine, team, ada, bob, seed):
    ada.write("staged.md", "USER")
    ada.git("add staged.md")

    def run_round(number, fatal):
        bob.save("chats/shop/first.md", f"edit {number}")
        if number:
            bob.save(f"chats/shop/bob-{number - 1}.md", None)
        bob.share(f"chats/shop/bob-{number}.md", "bob's")
        ada.save("chats/shop/private.md", "PRIVATE")
        ada.write(path := f"chats/shop/ada-{number}.md", path)
        victim = machine.run(sys.executable, "-c", PRELUDE + VICTIM, fatal, path, cwd=ada.vault, check=False)
        assert victim.returncode in (0, -signal.SIGKILL), victim.stderr
        withdraw(ada.vault, "chats/shop/private.md", local_only=False)
        ada.share(path, path)
        assert ada.status() == ["A  staged.md", "?? chats/shop/private.md"], fatal
        assert ada.git("rev-parse HEAD") == team.git("rev-parse main")
        assert not list((ada.vault / ".git").rglob("*.lock"))
        return victim

    run_round(0, 0)
    points = random.Random(seed).sample(range(1, int(run_round(1, 0).stdout)), 14)
    victims = [run_round(number, fatal) for number, fatal in enumerate(points, 2)]
    assert sum(victim.returncode == -signal.SIGKILL for victim in victims) >= 12
    assert len(team.paths()) == 16 + 2
    assert unpublished(ada.vault) == [] and not team.holds("PRIVATE")
