"""Commands on a read-only disk, as in Claude Code's sandbox, and the tool hook that saves for them.

Run as `python benchmarks/sandbox.py [NOTES]`. It needs bubblewrap. Each figure is a median of processor time,
as a ratio to `python -I -S -c pass` in the same run.
"""

import json
import shutil
import statistics
import sys
import tempfile

import vaults
from bench import BARE, Bench, processor_time

from support.machine import BIN
from support.sessions import begin
from vault_core.state import sandbox

READ_ONLY = ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--unshare-net"]


def main(notes):
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(folder, 0, notes)
        machine = bench.machine
        session = begin(machine, bench.shop).turn("Fix the cart.", "The cart is fixed.")

        def cost(argv, stdin=""):
            before = processor_time()
            machine.run(*argv, cwd=bench.shop, stdin=stdin, env=session.env | {"CLAUDECODE": "1"})
            return processor_time() - before

        def show(label, argv, stdin="", rounds=5):
            own, bare = zip(*((cost(argv, stdin), cost(BARE)) for _ in range(rounds)), strict=True)
            print(f"{label:<36}{statistics.median(own) / statistics.median(bare):8.2f}x", flush=True)

        def reads(label, prefix, rounds=5):
            for command in (["search", "cart"], ["resume"]):
                show(f"{command[0]}, {label}", [*prefix, BIN / "vaultline", *command], rounds=rounds)

        def tool_hook(label, command, output, rounds):
            call = {
                "tool_name": "Bash",
                "tool_input": {"command": command},
                "tool_response": {"stdout": output},
            }
            payload = json.dumps({"session_id": session.id, "cwd": str(bench.shop), **call})
            show(f"tool hook, {label}", bench.lines["PostToolUse"], payload, rounds)

        reads("writable", [])
        reads("read-only, warm", READ_ONLY)
        vaults.write(machine.vault, 5, seed=1)
        reads("read-only, 5 new notes", READ_ONLY)
        tool_hook("nothing to do", "ls", "app.py\n" * 4000, 41)
        tool_hook("a save", "echo Waiting | vaultline save", sandbox.HANDED_OVER, 3)
        machine.settle()
        shutil.rmtree(machine.cache)
        reads("read-only, no cache", READ_ONLY, 1)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
