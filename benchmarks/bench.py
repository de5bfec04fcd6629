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

BARE = [sys.executable, "-I", "-S", "-c", "pass"]
# A child's peak memory starts from its parent's, so it is measured from a bare interpreter.
PEAK = """import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)[2].ru_maxrss)"""


def processor_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Bench:
    """An installed Vaultline with one project."""

    clock = staticmethod(time.perf_counter)

    def __init__(self, folder, rounds, notes=0):
        self.machine, self.rounds = Machine(Path(tempfile.mkdtemp(dir=folder))), rounds
        self.machine.cli("install", "--no-backfill")
        hooks = json.loads((self.machine.claude / "settings.json").read_text())["hooks"]
        self.lines = {
            event: ["/bin/sh", "-c", groups[0]["hooks"][0]["command"]] for event, groups in hooks.items()
        }
        self.shop = self.machine.repository("shop")
        work(self.machine, self.shop)
        if notes:
            vaults.write(self.machine.vault, notes - 1, ["shop"])
            self.machine.git(self.machine.vault, "add", ".")
            self.machine.git(self.machine.vault, "commit", "-qm", "Notes")
        self.session = begin(self.machine, self.shop).turn("Add coupons.", "Coupons work at checkout.")

    def time(self, argv, stdin="", env=None):
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
            given.write(stdin.encode())
            given.seek(0)
            env = self.machine.env | (env or {})
            started = self.clock()
            subprocess.run(argv, stdin=given, stdout=printed, env=env, cwd=self.shop, check=True)
            seconds = self.clock() - started
            printed.seek(0)
            return seconds, printed.read().decode()

    def peak(self, argv, stdin="", env=None):
        kilobytes = int(self.time([*BARE[:-1], PEAK, *argv], stdin, env)[1])
        return kilobytes / (1e6 if sys.platform == "darwin" else 1e3)

    def row(self, label, budget, argv, stdin="", *, env=None, before=lambda: None, expect="", rounds=None):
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
        median = statistics.median(ours)
        ratio = median / statistics.median(bare)
        verdict = f"budget {budget}x{' MISSED' * (ratio > budget)}" if budget else ""
        print(f"  {label:<38}{ratio:7.2f}x {median * 1000:8.1f} ms {peak:5.0f} MB  {verdict}", flush=True)

    def hook(self, label, budget, event, session=None, fields=None, **options):
        session = session or self.session
        payload = {
            "session_id": session.id,
            "transcript_path": str(session.transcript.path),
            "cwd": str(self.shop),
        }
        self.row(
            label, budget, self.lines[event], json.dumps(payload | (fields or {})), env=session.env, **options
        )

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
        self.row(label or " ".join(args), budget, [str(BIN / "vaultline"), *args], **options)
