import os
import random
import signal
from concurrent.futures import ThreadPoolExecutor

from support import servers
from vault_core.sync import history
from vault_core.sync.run import Outcome

PRIVATE = "chats/shop/private.md"
EVERY_POINT = bool(os.environ.get("KILL_AT_EVERY_POINT"))  # Read before a test's environment is scrubbed.

# The work of `exchange` runs in the same process, which is both quicker and easier to kill at a chosen point.
PRELUDE = """
import os, signal, sys, time
from pathlib import Path
from vault_core.sync import steps, run, unpublished

vault = Path.cwd()

def share(path, erase=()):
    unpublished.write(vault, path, path.encode())
    outcome = steps.work(steps.exchange, run.Batch(vault, {path: path.encode()}, erase), 150)
    assert not outcome.problem, outcome
    unpublished.tidy(vault)
"""
RACER = """
for number in range(10):
    share(f"chats/shop/{vault.name}-{number}.md")
"""
# Dies just before its nth change to the disk, or prints how many it made.
VICTIM = """
fatal, count = int(sys.argv[1]), 0
CHANGES = ("os.rename", "os.link", "os.remove", "os.utime", "os.rmdir", "subprocess.Popen", "ctypes.dlopen")

def watch(event, args):
    global count
    is_write = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
    if is_write or event in CHANGES:
        count += 1
        if count == fatal:
            os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(watch)
exec(sys.argv[2])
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
        with ThreadPoolExecutor(len(members)) as pool:
            list(pool.map(lambda member: member.machine.python(PRELUDE + RACER, cwd=member.vault), members))
        assert not any(member.sync().problem for member in members)
    assert len(team.paths()) == 81
    assert team.git("rev-list --merges main") == team.git("fsck --strict --no-dangling") == ""
    assert not team.holds("USER")
    for member in members:
        assert member.status() == [" M chats/shop/first.md", "A  staged.md", "?? untracked.md"]
        assert len(member.files()) == 83


def kill_at(member, point, code):
    """Returns how many points there were, or None if the process was killed."""
    victim = member.machine.python(PRELUDE + VICTIM, point, code, cwd=member.vault, check=False)
    assert victim.returncode in (0, -signal.SIGKILL), victim.stderr
    return None if victim.returncode else int(victim.stdout)


def sweep(run_round, seed):
    run_round(0, 0)
    points = range(1, run_round(1, 0))
    if not EVERY_POINT:
        points = random.Random(seed).sample(points, 6)
    results = [run_round(number, point) for number, point in enumerate(points, 2)]
    print(f"killed at {results.count(None)} of {len(points)} points")
    assert results.count(None) >= 0.8 * len(points)
    return len(points) + 2


def test_a_kill_at_any_point_loses_nothing_and_needs_no_clean_up(team, ada, bob):
    ada.write("staged.md", "USER")
    ada.git("add staged.md")

    def run_round(number, point):
        bob.save("chats/shop/first.md", f"edit {number}")
        if number:
            bob.save(f"chats/shop/bob-{number - 1}.md", None)
        bob.share(f"chats/shop/bob-{number}.md", "bob's")
        ada.commit(PRIVATE, "PRIVATE")
        ada.commit(path := f"chats/shop/ada-{number}.md", "an earlier version")
        result = kill_at(ada, point, f"share({path!r}, [{PRIVATE!r}])")
        ada.save(path, path)
        assert not ada.sync(ada.batch([PRIVATE])).problem, point
        assert ada.status() == ["A  staged.md", f"?? {PRIVATE}"], point
        assert ada.git("rev-parse HEAD") == team.git("rev-parse main")
        assert not list(ada.vault.rglob("*.lock")) and not ada.holds("PRIVATE"), point
        assert ada.read(path) == path and not list(ada.vault.glob("chats/shop/unpublished/*.md")), point
        return result

    rounds = sweep(run_round, 1)
    assert len(team.paths()) == rounds + 2
    assert history.unpushed(ada.vault) == [] and not team.holds("PRIVATE")


def test_a_kill_at_any_point_of_a_commit_or_an_erasure_is_made_good(me):
    def run_round(number, point):
        me.commit(PRIVATE, "PRIVATE, packed")
        me.git("repack -adq")
        me.write(path := f"chats/shop/{number}.md", path)
        changes = {path: path.encode(), PRIVATE: b"PRIVATE, loose"}
        batches = f"run.Batch(vault, {changes}), run.Batch(vault, {{}}, [{PRIVATE!r}])"
        code = f"for batch in {batches}: steps.work(steps.commit, batch, 150)"
        result = kill_at(me, point, code)
        assert me.erase(PRIVATE) == me.commit(path, path) == Outcome(True), point
        assert me.status() == [f"?? {PRIVATE}"], point
        assert not list(me.vault.rglob("*.lock")) and not me.holds("PRIVATE"), point
        return result

    assert sweep(run_round, 0) + 1 == len(me.git("ls-tree -r HEAD").splitlines())
