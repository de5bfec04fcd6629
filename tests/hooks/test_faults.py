"""Hooks are never in the way, and no session is lost."""

import json
import os
import shutil
import stat
import sys
import time
from datetime import UTC, datetime, timedelta

import pytest

from support.machine import HOOKS
from support.sessions import Session, begin, opening, work
from vault_core import locks
from vault_core.base import posix
from vault_core.session import intake

BAD_INPUT = [
    "",
    '{"session_id": "abc", "cw',
    "[]",
    '{"session_id": 5, "cwd": null, "transcript_path": []}',
    '{"session_id": "../../escape", "cwd": "/tmp"}',
    '{"session_id": "abc", "cwd": "/no/such\\u0000", "source": {}}',
    "[" * 100_000,
]
ALLOWED = {"_json", "gc", "select", "unicodedata"}  # beside `os`, and what that imports


@pytest.mark.parametrize("event", HOOKS)
def test_bad_input_ends_quietly(machine, event):
    for payload in BAD_INPUT:
        assert machine.hook(event, payload).stderr == ""
    machine.settle()
    assert not machine.vault.exists()
    assert list(machine.state.glob("queue/*")) == []


@pytest.mark.parametrize("event", HOOKS)
def test_hooks_import_only_the_cheapest_modules(machine, shop, event):
    def imported(*argv, stdin=""):
        lines = machine.run(sys.executable, "-X", "importtime", *argv, stdin=stdin).stderr.splitlines()
        return {line.rpartition("|")[2].strip() for line in lines}

    session = begin(machine, shop).turn("Fix the cart total.", "The cart total is fixed.")
    session.transcript.bash("ls *.md", "zsh: no matches found: *.md", failed=True)
    session.end()
    machine.commit(shop, "app.py", "Move on")
    machine.cli("remember", "Never edit dist", cwd=shop)
    call = {"tool_name": "Bash", "tool_input": {}, "error": "zsh: no matches found: *.md"}
    payload = json.dumps({"session_id": session.id, "cwd": str(shop), "source": "startup", **call})
    extra = imported(*posix.python_command(f"vault_hooks.{HOOKS[event]}")[1:], stdin=payload)
    extra -= imported("-I", "-S", "-c", "import os")
    assert "vault_hooks.contract" in extra
    assert {name for name in extra if not name.startswith("vault_")} <= ALLOWED


def test_a_missing_transcript_leaves_nothing_behind(machine, shop):
    session = begin(machine, shop)
    session.hook("Stop")
    session.end()
    assert machine.json("sync")["problems"] == []
    assert list(machine.state.glob("sessions/*")) == []


def test_under_a_held_lock_work_stays_queued_and_private(machine, shop):
    session = begin(machine, shop)
    with locks.held("queue", 1):
        session.turn("Fix the cart.", "The cart is fixed.")
        assert "still queued" in Session(machine, shop).start().message
        assert {stat.S_IMODE(job.stat().st_mode) for job in machine.state.glob("queue/*")} == {0o600}
    assert "The cart is fixed." in opening(machine, shop).brief


def test_an_unwritable_vault_is_reported_once_and_the_note_arrives_later(machine, shop):
    machine.vault.write_text("a file in the way, which stops even root")
    work(machine, shop)
    work(machine, shop, "tax")
    assert list(machine.state.glob("queue/*")) == []
    (line,) = opening(machine, shop).message.splitlines()
    assert "not saved yet" in line
    assert "vaultline sync" in line
    assert machine.cli("sync", check=False).returncode == 1
    machine.vault.unlink()
    assert "not saved" not in opening(machine, shop).message
    assert len(machine.notes()) == 2


def test_a_session_that_always_fails_holds_up_no_other(machine, shop):
    broken = begin(machine, shop).turn("Fix the cart.", "The cart is fixed.")
    note = broken.note()
    note.write_bytes(note.read_bytes() + b"caf\xe9")
    broken.turn("Go on.", "There is more.").end()
    assert "The rounding of tax is fixed" in work(machine, shop, "tax").note().read_text()
    assert "not UTF-8" in opening(machine, shop).message
    assert note.read_bytes().endswith(b"caf\xe9")


@pytest.mark.parametrize("damage", ["delete", "corrupt"])
def test_caches_can_be_lost_at_any_time(machine, shop, damage):
    session = begin(machine, shop).turn("Fix the cart.", "The cart is fixed.")
    brief = opening(machine, shop).brief
    for path in [path for path in machine.cache.rglob("*") if path.is_file()]:
        path.unlink() if damage == "delete" else path.write_bytes(b"\xff{junk")
    assert opening(machine, shop).brief == brief
    assert "Fix the cart" in session.turn("Add tax.", "Tax is added.").note().read_text()


@pytest.mark.parametrize("size", [None, 0, 100])
@pytest.mark.parametrize("cached", [True, False])
def test_a_transcript_deleted_or_cut_short_takes_nothing_from_the_note(machine, shop, size, cached):
    session = begin(machine, shop).turn("Fix the cart.", "The cart is fixed.")
    before = session.note().read_text()
    session.transcript.path.unlink() if size is None else os.truncate(session.transcript.path, size)
    if not cached:
        shutil.rmtree(machine.cache)
    assert session.end().note().read_text() == before


def test_a_transcript_is_followed_into_a_worktree_that_is_then_deleted(machine, shop):
    machine.git(shop, "worktree", "add", "-q", "../side")
    session = begin(machine, machine.home / "side")
    session.transcript.prompt("Fix the cart.").edit("app.py").reply("The cart is fixed.")
    (machine.claude / "projects/moved").mkdir()
    session.transcript.path.rename(machine.claude / f"projects/moved/{session.id}.jsonl")
    machine.git(shop, "worktree", "remove", "../side")
    assert session.end().note().parent.name == "shop"
    assert "The cart is fixed." in opening(machine, shop).brief


def test_a_moved_repository_keeps_its_brief(machine, shop):
    work(machine, shop)
    assert "cart total" in opening(machine, shop.rename(machine.home / "store")).brief


def test_after_the_clock_is_set_back_new_work_still_leads(machine, shop):
    work(machine, shop, "the future", start=datetime.now(UTC) + timedelta(days=400))
    work(machine, shop, "the present")
    assert "the present" in opening(machine, shop).brief


@pytest.mark.parametrize("by", ["start", "sync"])
def test_a_session_whose_hooks_never_got_through_is_taken_up(machine, shop, by):
    intake.watch_from_now()
    os.utime(machine.state / "installed", (time.time() - 600,) * 2)
    before, missed = Session(machine, shop), Session(machine, shop)
    for session, age in ((before, 900), (missed, 300)):
        session.transcript.prompt("Add coupons.").edit("app.py").reply("Coupons work at checkout.")
        os.utime(session.transcript.path, (time.time() - age,) * 2)
    opening(machine, shop) if by == "start" else machine.cli("sync")
    assert machine.notes() == [missed.note()]


def test_no_hook_sets_off_another(machine, shop):
    session = Session(machine, shop)
    session.env["VAULTLINE_DISABLE"] = "1"
    session.turn("Fix the cart.", "The cart is fixed.").end()
    assert not machine.state.exists()


def test_a_vault_that_is_some_other_repository_only_gets_files(machine, shop):
    head = machine.git(machine.repository("vault"), "rev-parse", "HEAD")
    work(machine, shop)
    assert machine.git(machine.vault, "rev-parse", "HEAD") == head
    assert machine.git(machine.vault, "status", "--porcelain").split() == ["??", "chats/", "??", "projects/"]


def test_a_job_that_cannot_be_taken_holds_up_no_other_and_leaves_nothing(machine, shop):
    broken = machine.repository("broken")
    (broken / ".git/config").unlink()
    (broken / ".git/config").symlink_to("config")
    Session(machine, broken).hook("Stop")
    unfinished = machine.state / "queue/.vaultline-1-ab.tmp"
    unfinished.write_text("an unredacted reply")
    os.utime(unfinished, (0, 0))
    assert work(machine, shop).note().exists()
    assert os.listdir(machine.state / "queue") == []
