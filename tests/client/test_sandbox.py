"""The slash commands with Claude Code's sandbox on, and read commands on a read-only disk."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from support import ck, realclient
from support.machine import BIN, SYSTEM_PATH
from support.realclient import bash
from support.scripted_api import strings
from support.sessions import Session, note_text, write_note
from vault_core.state import sandbox

CLI = "~/.local/share/vaultline/bin/vaultline"
READ_ONLY = ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--unshare-net", "--unshare-pid"]


@pytest.fixture(autouse=True)
def _has_sandbox():
    has_tools = all(shutil.which(name, path=SYSTEM_PATH) for name in ("bwrap", "socat"))
    if not has_tools or subprocess.run([*READ_ONLY, "true"], capture_output=True).returncode:
        pytest.skip("bubblewrap and socat are missing, or cannot run here")


def test_every_command_in_a_shared_project(machine, team, here):
    shop, diary = team.member().shop, machine.repository("diary")
    machine.claude.mkdir(exist_ok=True)
    (machine.claude / "settings.json").write_text('{"sandbox": {"enabled": true, "failIfUnavailable": true}}')
    here.cli("install", "--no-backfill", cwd=shop)
    here.work(shop)
    Session(machine, diary).transcript.prompt("Fix the salary sheet.").edit("app.py").reply("It is fixed.")
    ck.write_v2(machine, diary, [ck.session(1)])
    resumed = []

    def say(prompt, *commands):
        """All that Claude was told in this turn."""
        calls = [bash(f"{CLI} {command}") for command in commands]
        result = realclient.run(machine, prompt, calls, cwd=shop, args=["--allowedTools", "Bash", *resumed])
        resumed[:] = ["--resume", result.report["session_id"]]
        machine.settle()
        first, *_, last = (request["messages"] for request in result.requests["main"])
        return "\n".join(strings(last[len(first) :]))

    reads = {
        "resume": "cart total is fixed",
        "info": "Left off",
        "search cart": "To read on",
        "why app.py": "app.py",
        "status": "This session: shared",
        "scope status": "Scope: shared",
        "doctor": "ok       rehearsal",
        "lessons": "No lessons yet",
    }
    save = "save <<'VAULT_NOTE'\n## Left off\nIt's `round($x)` for the quokka now\nVAULT_NOTE"
    heard = say("/vault:save", *reads, save, "forget --project --yes", "remember 'Never edit dist'")
    assert [expected for expected in reads.values() if expected not in heard] == []
    assert "Saved to ~/code/team" in heard
    assert "is only proposed" in heard
    assert "type `/vault:forget --project --yes`" in heard
    assert "problem " not in heard

    assert "Everything is saved and in sync" in say("/vault:sync", "sync")
    assert team.got("It's `round($x)` for the quokka now")

    (rule,) = machine.json("lessons", cwd=shop)
    assert "Wrote ~/code/team/projects/shop.md" in say("/vault:init", "init", "init --yes --no-graphify")
    assert "Wrote 1 note" in say("/vault:import", "list", "import --dry-run", "import --yes")
    assert "held back" in machine.cli("status", cwd=shop).stdout
    assert "wrote 3 files" in say("/vault:migrate", "migrate --dry-run", "migrate --yes")
    assert "are private" in say("/vault:scope private", "scope private", "scope private --yes")
    assert "Dismissed" in say(f"/vault:lessons --dismiss {rule['id']}", f"lessons --dismiss {rule['id']}")
    assert "pass --yes" in say("/vault:forget diary", "forget 'diary'")
    assert "Removed" in say("Yes", "forget 'diary' --yes")
    assert not list(machine.vault.glob("chats/diary/*.md"))


def _age(machine):
    write_note(machine.vault, "new.md", note_text("The cart has a wombat now.", day=9))


def _remove(machine):
    shutil.rmtree(machine.cache)


def _damage(machine):
    for path in machine.cache.rglob("*.sqlite"):
        path.write_bytes(b"not a database" * 500)


def _downgrade(machine):
    for path in machine.cache.rglob("*.sqlite"):
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA user_version = 1")


@pytest.mark.parametrize("spoil", [_age, _remove, _damage, _downgrade])
def test_read_commands_give_the_same_whatever_the_read_only_caches_hold(machine, here, spoil):
    shop = machine.repository()
    write_note(machine.vault, "old.md", note_text("The cart is empty."))
    commands = [("search", "cart"), ("resume",)]
    for command in commands:
        here.cli(*command, cwd=shop)
    spoil(machine)
    shown = [machine.run(*READ_ONLY, BIN / "vaultline", *command, cwd=shop) for command in commands]
    assert [done.stdout + done.stderr for done in shown] == [here.cli(*one, cwd=shop) for one in commands]


def test_the_hook_builds_an_index_that_a_sandboxed_search_could_not_keep(machine):
    session = Session(machine, machine.repository())
    for number in range(400):
        write_note(machine.vault, f"{number}.md", note_text(f"The cart holds {number} things."))

    def search():
        command = [*READ_ONLY, BIN / "vaultline", "search", "cart"]
        return machine.run(*command, cwd=session.folder, env={"CLAUDECODE": "1"})

    machine.state.mkdir(parents=True)
    first = search()
    assert first.stderr.strip() == sandbox.CACHES_ARE_OLD
    response = {"stdout": first.stdout + first.stderr}
    session.hook("PostToolUse", tool_name="Bash", tool_input={"command": "x"}, tool_response=response)
    second = search()
    assert (second.stdout, second.stderr) == (first.stdout, "")
