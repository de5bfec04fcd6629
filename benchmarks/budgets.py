"""Every hook, every command and the worker as whole processes, against the budgets.

Each run is paired with one of `python -I -S -c pass`, and a ratio is one of medians. Hooks run as Claude Code
runs them: the line in settings.json, under /bin/sh. Everything happens in a temporary home.

All of it takes many minutes. These take under one each:
  python benchmarks/budgets.py turns --notes 10
  python benchmarks/budgets.py hooks --notes 10 --only SessionStart --processor
  python benchmarks/budgets.py commands --notes 1000 --only search
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
import uuid
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import vaults
from bench import Bench, processor_time
from worker import real_turns, transcripts, turns

from support.sessions import Session, begin, work
from vault_commands.main import COMMANDS


def hooks(folder, options):
    for notes in options.notes:
        print(f"Hooks, {notes:,} notes")
        bench = Bench(folder, options.rounds, notes)
        machine, shop = bench.machine, bench.shop
        bench.start("", 1.8)
        bench.hook(
            "SessionStart, compact", 1.8, "SessionStart", fields={"source": "compact"}, expect="Coupons"
        )
        bench.hook("UserPromptSubmit", 1.4, "UserPromptSubmit")
        off = {"prompt": "/vault:off"}
        bench.hook("UserPromptSubmit, /vault:off", 1.4, "UserPromptSubmit", begin(machine, shop), off)
        for event in ("Stop", "StopFailure", "PreCompact", "SessionEnd"):
            if event in bench.lines:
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


def lessons(folder, options):
    for count, notes in ((0, min(options.notes)), (500, max(options.notes))):
        print(f"Lessons: {count}, with {notes:,} notes")
        bench = Bench(folder, options.rounds, notes)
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


def commands(folder, options):
    for notes in options.notes:
        print(f"Commands, {notes:,} notes")
        bench = Bench(folder, options.rounds, notes)
        inside, few = bench.session.env, {"rounds": 3}
        vaults.write_conversations(
            bench.machine.vault, bench.machine.state / "conversations/private", notes // 5
        )
        bench.machine.cli("search", "coupons", cwd=bench.shop)
        bench.command(20, "show", f"{bench.session.id}:1", label="show")
        for args in (["resume"], ["info"], ["list"], ["why", "app.py"], ["search", "why did the cache fail"]):
            bench.command(20, *args)
        bench.machine.git(bench.shop, "switch", "-c", "no-notes-yet")
        bench.command(20, "info", label="info, on a branch with no notes")
        bench.machine.git(bench.shop, "switch", "-")
        for args in (["status"], ["scope", "status"], ["sync"], ["import"], ["migrate"], ["init", "--yes"]):
            bench.command(None, *args, **few)
        for args in (["completion", "bash"], ["remember", "Never edit dist"], ["lessons"]):
            bench.command(None, *args, **few)
        bench.command(None, "draft", str(bench.session.transcript.path), label="draft", **few)
        bench.command(None, "save", stdin="Waiting for Stripe.", env=inside, **few)
        bench.command(None, "off", env=inside, **few)
        bench.command(None, "on", env=inside, **few)

        def save(bench=bench):
            bench.machine.cli("save", stdin="Forget me.", cwd=bench.shop, env=bench.session.env)

        bench.command(None, "forget", "--yes", env=inside, before=save, **few)

        def split_off(machine=bench.machine):
            shutil.rmtree(machine.home / "old", ignore_errors=True)
            work(machine, machine.repository("old", f"git@example.com:acme/old-{uuid.uuid4().hex[:8]}.git"))

        old = str(bench.machine.home / "old")
        bench.command(None, "merge", old, "shop", "--yes", label="merge", before=split_off, **few)
        for args in (["doctor"], ["install", "--no-backfill"], ["uninstall", "--yes"]):
            bench.command(None, *args, **few)
        if missed := set(COMMANDS) - bench.commands_seen:
            sys.exit(f"Not timed: {', '.join(sorted(missed))}")


def repository(folder, options):
    print("A repository of 50,000 commits")
    bench = Bench(folder, options.rounds)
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
    every_part = (hooks, lessons, commands, turns, real_turns, transcripts, repository, cycles)
    parts = {part.__name__: part for part in every_part}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(parts), help=", ".join(parts))
    parser.add_argument("--notes", type=int, nargs="+", default=[10, 1000, 10_000], help="sizes of the vault")
    parser.add_argument("--megabytes", type=float, nargs="+", default=[0.2, 2, 20, 200], help="of transcript")
    parser.add_argument("--sessions", type=Path, help="for real_turns: transcripts, as FOLDER/*/*.jsonl")
    parser.add_argument("--only", default="", metavar="TEXT", help="time only the rows that hold this text")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--processor", action="store_true", help="count processor time, on a busy machine")
    options = parser.parse_args()
    Bench.only = options.only
    if options.processor:
        Bench.clock = staticmethod(processor_time)
    for name in options.parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](folder, options)


if __name__ == "__main__":
    main()
