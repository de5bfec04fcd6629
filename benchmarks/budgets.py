"""Every hook, every command and the worker as whole processes, against the budgets.

Run as `python benchmarks/budgets.py [hooks] [lessons] [commands] [worker] [repository] [cycles]`, in a
temporary home. Each run is paired with one of `python -I -S -c pass`, and a ratio is one of medians. Hooks
run as Claude Code runs them: the line in settings.json, under /bin/sh.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import sys
import tempfile
import time
import uuid
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import backfill
import vaults
from bench import Bench, processor_time

from support.sessions import Session, begin
from vault_core.base import posix

NOTES = (10, 1000, 10_000)
MEGABYTES = (0.2, 2, 20, 200)


def hooks(folder, rounds):
    for notes in NOTES:
        print(f"Hooks, {notes:,} notes")
        bench = Bench(folder, rounds, notes)
        machine, shop = bench.machine, bench.shop
        bench.start("", 1.8)
        bench.hook(
            "SessionStart, compact", 1.8, "SessionStart", fields={"source": "compact"}, expect="Coupons"
        )
        bench.hook("UserPromptSubmit", 1.4, "UserPromptSubmit")
        for event in ("Stop", "PreCompact", "SessionEnd"):
            bench.hook(event, 1.4, event)

        def commit(machine=machine, shop=shop):
            machine.commit(shop, "app.py", str(uuid.uuid4()))

        def switch(machine=machine, shop=shop):
            machine.git(shop, "switch", "-qc", str(uuid.uuid4()))

        def touch(note=bench.session.note()):  # noqa: B008
            os.utime(note)

        bench.start(", first after a commit", 2.5, "app.py changed", before=commit)
        bench.start(", first on a new branch", 2.5, "Now on", before=switch)
        bench.start(", after a note was edited", None, before=touch, rounds=5)
        bench.start(", cold cache", None, before=lambda cache=machine.cache: shutil.rmtree(cache), rounds=3)


def lessons(folder, rounds):
    for count, notes in ((0, 10), (500, 10_000)):
        print(f"Lessons: {count}, with {notes:,} notes")
        bench = Bench(folder, rounds, notes)
        machine, shop = bench.machine, bench.shop
        if count:
            _teach(bench, count)

        def forget_what_was_given(machine=machine):
            shutil.rmtree(machine.state / "lessons/given", ignore_errors=True)

        def tool(label, event, fields, expect="", bench=bench, budget=2.0 if count else 1.4):
            fields = {"tool_name": "Bash", "tool_input": {"command": "make"}} | fields
            bench.hook(label, budget, event, fields=fields, before=forget_what_was_given, expect=expect)

        error, log = "error: Cannot find package 'shop-ba'", "compiled src/cart.py in 12 ms\n"
        fix, reason = ("bun install", "whole cents") if count else ("", "")
        tool("UserPromptSubmit", "UserPromptSubmit", {"prompt": "Add coupons to the basket."})
        tool("UserPromptSubmit, an error", "UserPromptSubmit", {"prompt": error}, fix)
        tool("PostToolUse, 30 KB", "PostToolUse", {"tool_response": {"stdout": log * 1000}})
        tool("PostToolUseFailure", "PostToolUseFailure", {"error": log * 50 + error}, fix)
        read = {"tool_name": "Read", "tool_input": {"file_path": str(shop / "cart.py")}}
        tool("PostToolUse, Read", "PostToolUse", read, reason)
        tool("PostToolUse, 10 MB", "PostToolUse", {"tool_response": {"stdout": log * 333_000}}, budget=None)
        tool("SubagentStart", "SubagentStart", {}, "changelog" if count else "")
        bench.start("", 1.8, "changelog" if count else "Coupons work")
        bench.command(20, "lessons")


def _teach(bench, count):
    """Ten rules, a reason, and fixes for the rest, learned as a user's are."""
    machine, shop = bench.machine, bench.shop
    for part in range(5):
        teacher = begin(machine, shop)
        teacher.transcript.prompt("Fix the build.").edit("app.py")
        for number in range(part, count - 10, 5):
            name = "".join(chr(ord("a") + int(digit)) for digit in str(number))
            teacher.transcript.bash("bun test", f"error: Cannot find package 'shop-{name}'", failed=True)
            teacher.transcript.bash("bun install").bash("bun test")
        teacher.transcript.reply("Coupons work, and the build is fixed.")
        teacher.end()
    for number in range(10):
        machine.cli("remember", f"Always update the changelog of part {number}", cwd=shop)
    machine.cli("save", stdin="## Decisions\n- Totals in cart.py are whole cents, as floats drift", cwd=shop)
    begin(machine, shop)
    assert len(machine.json("lessons", cwd=shop)) == count


def commands(folder, rounds):
    for notes in NOTES:
        print(f"Commands, {notes:,} notes")
        bench = Bench(folder, rounds, notes)
        inside, few = bench.session.env, {"rounds": 3}
        vaults.write_conversations(
            bench.machine.vault, bench.machine.state / "conversations/private", notes // 5
        )
        bench.machine.cli("search", "coupons", cwd=bench.shop)
        bench.command(20, "show", f"{bench.session.id}:1", label="show")
        for args in (["resume"], ["info"], ["list"], ["why", "app.py"], ["search", "why did the cache fail"]):
            bench.command(20, *args)
        for args in (["status"], ["scope", "status"], ["sync"], ["import"], ["migrate"], ["init", "--yes"]):
            bench.command(None, *args, **few)
        bench.command(None, "draft", str(bench.session.transcript.path), label="draft", **few)
        bench.command(None, "save", stdin="Waiting for Stripe.", env=inside, **few)
        bench.command(None, "off", env=inside, **few)
        bench.command(None, "on", env=inside, **few)

        def save(bench=bench):
            bench.machine.cli("save", stdin="Forget me.", cwd=bench.shop, env=bench.session.env)

        bench.command(None, "forget", "--yes", env=inside, before=save, **few)
        for args in (["doctor"], ["install", "--no-backfill"], ["uninstall", "--yes"]):
            bench.command(None, *args, **few)


def worker(folder, rounds):
    argv = posix.python_command("vault_hooks.worker", libraries=True)
    for notes, megabytes in [*((10, size) for size in MEGABYTES), (10_000, 2)]:
        print(f"Worker, {megabytes} MB transcript, {notes:,} notes")
        bench = Bench(folder, rounds, notes)
        machine, session = bench.machine, bench.session
        backfill.fill(session.transcript, random.Random(1), megabytes * 1e6)

        def forget_reading(machine=machine, session=session):
            shutil.rmtree(machine.cache / "readings", ignore_errors=True)
            payload = json.dumps({"session_id": session.id, "cwd": str(session.folder)})
            (machine.state / "queue/0.Stop").write_text(f"{os.getpid()}\0\0{payload}")

        forget_reading()
        seconds = bench.time(argv)[0]
        forget_reading()
        speed, peak = session.transcript.size / 1e6 / seconds, bench.peak(argv)
        print(f"  first read, whole worker: {seconds:.2f} s, {speed:.0f} MB/s, {peak:.0f} MB")
        delays, note = [], session.note()
        for turn in range(7):
            reply = f"The rounding is fixed in {turn} places now."
            started = time.perf_counter()
            session.turn("Fix the rounding.", reply, settle=False)
            while reply not in note.read_text():
                assert time.perf_counter() - started < 60, "the note never came"
                time.sleep(0.005)
            delays.append(time.perf_counter() - started)
            machine.settle()
        print(f"  note on disk after Stop: {statistics.median(delays):.2f} s  budget 0.25 s")
        bench.hook("Stop", 1.4, "Stop")

        def queue_a_turn(machine=machine, session=session):
            session.transcript.prompt("Fix the rounding.").edit("app.py").reply(
                f"Part {uuid.uuid4()} is fixed."
            )
            payload = json.dumps({"session_id": session.id, "cwd": str(session.folder)})
            (machine.state / "queue/0.Stop").write_text(f"{os.getpid()}\0\0{payload}")

        bench.row("the worker of one turn", 15, argv, before=queue_a_turn, rounds=5)
        shutil.rmtree(machine.home)


def repository(folder, rounds):
    print("A repository of 50,000 commits")
    bench = Bench(folder, rounds)
    machine, shop = bench.machine, bench.shop

    def grow(count):
        now = int(time.time())
        commit = "commit refs/heads/main\ncommitter Bo <bo@example.com> {0} +0000\ndata 1\nx\n{1}"
        change = "M 644 inline src/{0}.py\ndata 8\n{0:08}\n"
        script = (
            commit.format(now + 1, "from refs/heads/main^0\n" * (n == 0)) + change.format(n % 200)
            for n in range(count)
        )
        machine.git(shop, "fast-import", "--quiet", stdin="".join(script))

    grow(50_000)
    bench.start(", note 50,000 commits behind", 2.5, "100+ commits")
    bench.session.turn("Add more coupons.", "Coupons work in the basket too.")
    bench.start("", 1.8)
    grow(30)
    bench.start(", after a pull of 30 commits", 2.5, "30 commits")


def cycles(folder, _):
    bench = Bench(folder, 1)
    machine = bench.machine
    for number in range(1, 1001):
        session = Session(machine, bench.shop)
        session.start(settle=False)
        session.turn("Fix the cart.", "The cart is fixed.", settle=False).hook("SessionEnd", settle=False)
        if number in (100, 1000):
            machine.settle()
            state, cache = (
                [path for path in top.rglob("*") if path.is_file()] for top in (machine.state, machine.cache)
            )
            sizes = [
                f"{len(paths)} files, {sum(path.stat().st_size for path in paths) / 1e6:.1f} MB"
                for paths in (state, cache)
            ]
            queued = len(list(machine.state.glob("queue/*")))
            print(f"{number} cycles: {len(machine.notes()) - 2} notes, {queued} jobs, no process left")
            print(f"  state: {sizes[0]}; cache: {sizes[1]}")


def main():
    parts = {part.__name__: part for part in (hooks, lessons, commands, worker, repository, cycles)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(parts))
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--processor", action="store_true", help="count processor time, on a busy machine")
    options = parser.parse_args()
    if options.processor:
        Bench.clock = staticmethod(processor_time)
    for name in options.parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](folder, options.rounds)


if __name__ == "__main__":
    main()
