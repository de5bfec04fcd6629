"""Search: how often the right session comes first, and how fast.

Run as `python benchmarks/search.py [--sessions FOLDER] [--notes 10000 100000] [--projects 1 50]`, in a
temporary home. FOLDER holds transcripts and a `labels.json` of facts about each. Every fact is one query.
One note in five has a conversation. Times are processor times.
"""

import argparse
import json
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import vaults

from support.machine import BIN, Machine

BARE = [sys.executable, "-I", "-S", "-c", "pass"]
RARE = vaults.NOUNS[2000]
COMMANDS = (
    ["search", RARE],
    ["search", f"why did we choose {RARE} for the payment queue"],
    ["search", "why did the cache fail"],
    ["search", "cache test config request error", "--all"],
    ["search", "webhook retry in March", "--section", "decisions"],
    ["search", "--author", "Bo"],
    ["search", "--since", "2025-12-25"],
    ["why", "app.py"],
    ["why", "app.py:1"],
    ["resume"],
)


def plant(machine, transcript):
    """Put a transcript where Claude Code would have, and return its session's id."""
    text = transcript.read_text(errors="replace")
    cwd, session_id = re.findall(r'"cwd": ?"(.*?)"', text)[0], re.findall(r'"sessionId": ?"(.*?)"', text)[-1]
    folder = machine.claude / "projects" / re.sub(r"[^A-Za-z0-9]", "-", cwd)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{session_id}.jsonl").write_bytes(transcript.read_bytes())
    return session_id


def quality(machine, folder):
    labels = json.loads((folder / "labels.json").read_text())["files"]
    questions = [
        (session_id, kind, item["fact"])
        for name, kinds in labels.items()
        for session_id in [plant(machine, folder / name)]
        for kind, items in kinds.items()
        if isinstance(items, list)
        for item in items
        if isinstance(item, dict) and "fact" in item
    ]
    for label, keeps in (("notes alone", "false"), ("with conversations", "true")):
        machine.config.parent.mkdir(parents=True, exist_ok=True)
        machine.config.write_text(f"keep_conversations = {keeps}")
        machine.cli("import", "--yes")
        machine.settle()
        ranks = defaultdict(list)
        for session_id, kind, fact in questions:
            hits = machine.json("search", fact, "--all")
            right = [f"session_id: {session_id}" in Path(hit["path"]).read_text() for hit in hits]
            for group in ("all", kind):
                ranks[group].append(right.index(True) if True in right else None)
        print(f"{len(machine.notes())} sessions of {len(labels)}, {label}")
        for group, found in ranks.items():
            first, five = found.count(0), len(found) - found.count(None)
            share = f"first {first / len(found):6.1%}, in five {five / len(found):6.1%}"
            print(f"  {group:<12}{first:4} of {len(found):<4}{share}")


def speed(machine, notes, projects, rounds):
    shop = machine.repository("shop")
    vaults.write(machine.vault, notes, ["shop", *(f"project{number}" for number in range(1, projects))])
    vaults.write_conversations(machine.vault, machine.state / "conversations/private", notes // 5)
    newest = max(machine.vault.glob("chats/shop/*.md")).stem

    def seconds(argv):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        assert subprocess.check_output(argv, cwd=shop, env=machine.env) or argv is BARE
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    cold = seconds([BIN / "vaultline", "search", "cache"])
    megabytes = sum(file.stat().st_size for file in machine.cache.glob("search/*")) / 1e6
    print(
        f"{notes:,} notes in {projects} projects: cold build {cold:.1f} s, index {megabytes:.0f} MB",
        flush=True,
    )
    runs = {" ".join(args): [BIN / "vaultline", *args] for args in (*COMMANDS, ["show", f"{newest}:40"])}
    runs |= {f"grep -ril {RARE}": ["grep", "-ril", RARE, machine.vault], "bare": BARE}
    timed = [{label: seconds(argv) for label, argv in runs.items()} for _ in range(rounds + 1)][1:]
    medians = {label: statistics.median(one[label] for one in timed) for label in runs}
    for label, median in medians.items():
        print(f"  {label:<62}{median / medians['bare']:6.1f}x {median * 1000:7.1f} ms", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=Path, metavar="FOLDER")
    parser.add_argument("--notes", type=int, nargs="*", default=[10_000])
    parser.add_argument("--projects", type=int, nargs="+", default=[1, 50])
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    if options.sessions:
        with tempfile.TemporaryDirectory() as folder:
            quality(Machine(Path(folder)), options.sessions)
    for notes in options.notes:
        for projects in options.projects:
            with tempfile.TemporaryDirectory() as folder:
                speed(Machine(Path(folder)), notes, projects, options.rounds)


if __name__ == "__main__":
    main()
