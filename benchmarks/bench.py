"""An installed Vaultline in a temporary home, and the timing of whole processes in it."""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import vaults

from support.machine import BIN, Machine
from support.sessions import Session, begin, work
from support.team import Team

BARE = [sys.executable, "-I", "-S", "-c", "pass"]
# A child's peak memory starts from its parent's, so it is measured from a bare interpreter.
PEAK = """import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)[2].ru_maxrss)"""


def processor_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def show(label, ours, bare, peak, budget):
    median = statistics.median(ours)
    ratio = median / statistics.median(bare)
    verdict = f"budget {budget}x" if budget else ""
    if budget and ratio > budget:
        verdict += " MISSED"
    print(f"  {label:<38}{ratio:7.2f}x {median * 1000:8.1f} ms {peak:5.0f} MB  {verdict}", flush=True)


class Bench:
    """An installed Vaultline with one project."""

    clock = staticmethod(time.perf_counter)
    only = ""  # rows whose label lacks this text are left out

    def __init__(self, folder, rounds, notes=0, *, shared=False):
        """A `shared` project has a team vault with a remote, and its user has turned polish on."""
        top = Path(tempfile.mkdtemp(dir=folder))
        self.machine, self.rounds, self.commands_seen = Machine(top / "home"), rounds, set()
        self.machine.cli("install", "--no-backfill")
        hooks = json.loads((self.machine.claude / "settings.json").read_text())["hooks"]
        self.lines = {
            event: ["/bin/sh", "-c", groups[0]["hooks"][0]["command"]] for event, groups in hooks.items()
        }
        if shared:
            Team(self.machine, top).member()
        self.shop = self.machine.shop if shared else self.machine.repository("shop")
        self.vault = self.machine.team_vault if shared else self.machine.vault
        work(self.machine, self.shop)
        if notes:
            vaults.write(self.vault, notes - 1, ["shop"])
            self.machine.git(self.vault, "add", ".")
            self.machine.git(self.vault, "commit", "-qm", "Notes")
        if shared:  # only now, and no later session ends, so that no model is called
            self.machine.cli("install", "--no-backfill", "--polish")
        self.session = begin(self.machine, self.shop).turn("Add coupons.", "Coupons work at checkout.")

    def time(self, argv, stdin="", env=None, clock=None):
        clock = clock or self.clock
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
            given.write(stdin.encode())
            given.seek(0)
            env = self.machine.env | (env or {})
            started = clock()
            subprocess.run(argv, stdin=given, stdout=printed, env=env, cwd=self.shop, check=True)
            seconds = clock() - started
            printed.seek(0)
            return seconds, printed.read().decode()

    def peak(self, argv, stdin="", env=None):
        kilobytes = int(self.time([*BARE[:-1], PEAK, *argv], stdin, env)[1])
        return kilobytes / (1e6 if sys.platform == "darwin" else 1e3)

    def row(self, label, budget, argv, stdin="", *, env=None, before=lambda: None, expect="", rounds=None):
        if self.only not in label:
            return
        ours, bare = [], []
        for _ in range(rounds or self.rounds):
            before()
            bare.append(self.time(BARE)[0])
            seconds, output = self.time(argv, stdin, env)
            assert expect in output, f"{label}: {output}"
            ours.append(seconds)
            self.machine.settle()
        before()
        peak = self.peak(argv, stdin, env)
        self.machine.settle()
        show(label, ours, bare, peak, budget)

    def payload(self, session, fields=None):
        payload = {
            "session_id": session.id,
            "transcript_path": str(session.transcript.path),
            "cwd": str(self.shop),
        }
        return json.dumps(payload | (fields or {}))

    def hook(self, label, budget, event, session=None, fields=None, **options):
        session = session or self.session
        self.row(label, budget, self.lines[event], self.payload(session, fields), env=session.env, **options)

    def start(self, label, budget, expect="Coupons work", **options):
        fresh = Session(self.machine, self.shop)
        self.hook(
            f"SessionStart{label}",
            budget,
            "SessionStart",
            fresh,
            {"source": "startup"},
            expect=expect,
            **options,
        )

    def command(self, budget, *args, label="", **options):
        self.commands_seen.add(args[0])
        self.row(label or " ".join(args), budget, [str(BIN / "vaultline"), *args], **options)
