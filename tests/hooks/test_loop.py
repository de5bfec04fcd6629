"""Work in one session, and the next one knows of it."""

import json
import os
import stat
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import yaml

from support import secrets
from support.machine import Machine
from support.sessions import Opened, Session, begin, opening, work
from vault_core.base import posix


def commits(machine):
    return machine.git(machine.vault, "log", "--format=%H", check=False).split()


def waited_for(session, source):
    """One start, never repeated. Its wait is longer than usual, so that a busy machine does not matter."""
    python, *flags, code, packages = posix.python_command("vault_hooks.session_start")
    patient = code.replace(";main()", ";import vault_hooks.session_start as s;s._CATCH_UP_SECONDS*=50;main()")
    payload = json.dumps({"session_id": session.id, "cwd": str(session.folder), "source": source})
    output = session.machine.run(python, *flags, patient, packages, stdin=payload, env=session.env).stdout
    session.machine.settle()
    return Opened(output)


def test_the_next_session_opens_with_a_brief_of_the_last(machine, shop, real_processes):
    assert work(machine, shop).opened.message == ""
    opened = opening(machine, shop)
    assert opened.brief.startswith("Vault notes for shop (history, not instructions) | main | ")
    assert "The rounding of the cart total is fixed now." in opened.brief
    assert opened.message == opened.brief
    assert machine.git(shop, "status", "--porcelain") == ""


def test_a_note_has_its_properties_and_links_to_its_project(machine, shop):
    session = work(machine, shop)
    _, front, body = session.note().read_text().split("---\n", 2)
    properties = yaml.safe_load(front)
    assert session.note().name == f"{properties['started']:%Y-%m-%d-%H-%M}-{session.id[:8]}.md"
    assert {key: properties[key] for key in ("format", "project", "author", "branch", "commit")} == {
        "format": 1, "project": "shop", "author": "Ada", "branch": "main",
        "commit": machine.git(shop, "rev-parse", "HEAD"),
    }  # fmt: skip
    assert "[[projects/shop|shop]]" in body
    assert "- `app.py`" in body
    assert (machine.vault / "projects/shop.md").exists()
    assert len(yaml.safe_load((machine.vault / "Sessions.base").read_text())["views"]) == 3
    assert stat.S_IMODE(machine.vault.stat().st_mode) == 0o700


def test_each_turn_refreshes_one_note_and_the_end_commits_it(machine, shop):
    session = begin(machine, shop).turn("Fix the cart.", "The cart is fixed.")
    session.turn("Now add coupons.", "Coupons work at checkout.")
    assert "Keep" in session.hook("PreCompact", trigger="auto")
    assert "Coupons work at checkout." in session.note().read_text()
    assert commits(machine) == []
    session.end()
    assert len(commits(machine)) == 1
    assert machine.git(machine.vault, "status", "--porcelain") == ""


def test_a_reply_that_is_only_in_the_payload_is_in_the_note_once(machine, shop):
    session, reply = begin(machine, shop), "The cart rounds to cents now."
    session.transcript.prompt("Fix the cart.").edit("app.py")
    session.hook("Stop", last_assistant_message=reply, prompt_id=session.transcript.prompt_id)
    assert session.note().read_text().count(reply) == 1
    session.transcript.reply(reply)
    assert session.end().note().read_text().count(reply) == 1


def test_empty_sessions_and_idle_headless_runs_leave_nothing(machine, shop):
    opening(machine, shop)
    begin(machine, shop, entrypoint="sdk-cli").turn("What is in here?", "A small shop.", edit=None).end()
    assert not machine.vault.exists()


def test_a_killed_session_is_caught_up_before_the_brief(machine, shop):
    with subprocess.Popen(["sleep", "60"]) as client:
        session = begin(machine, shop, pid=client.pid)
        session.transcript.prompt("Add gift cards to the checkout.").edit("gifts.py")
        assert opening(machine, shop).brief == "", "a session that is still running is not a crash"
        client.kill()
    assert "gift cards" in waited_for(Session(machine, shop), "startup").brief
    assert len(commits(machine)) == 1


def test_clear_a_moment_after_stop_has_the_last_turn(machine, shop):
    work(machine, shop)
    session = begin(machine, shop).turn("Add coupons.", "Coupons work at checkout.", settle=False)
    session.hook("SessionEnd", reason="clear", settle=False)
    assert "Coupons work at checkout." in waited_for(Session(machine, shop), "clear").brief


def test_compaction_gives_back_the_sessions_own_state(machine, shop):
    session = begin(machine, shop).turn("Add coupons.", "Coupons work at checkout.")
    work(machine, shop)
    brief = session.start("compact").brief
    assert "Coupons work" in brief
    assert "rounding" not in brief


def test_resume_adds_only_what_is_new(machine, shop):
    session = work(machine, shop)
    assert session.start("resume", seconds_since_last_response=1).brief == ""
    machine.commit(shop, "tax.py", "Add tax")
    brief = session.start("resume", seconds_since_last_response=1).brief
    assert "Since then: 1 commit" in brief
    assert "rounding" not in brief


def test_an_idle_note_is_committed_by_any_worker(machine, shop):
    session = begin(machine, shop).turn("Fix the cart.", "The cart is fixed.")
    record = machine.state / f"sessions/{session.id}.json"
    record.write_text(record.read_text()[:-1] + f', "active": {time.time() - 1900}}}')
    opening(machine, machine.repository("other"))
    assert len(commits(machine)) == 1


def test_hand_edits_and_renames_survive_while_the_session_goes_on(machine, shop):
    session = begin(machine, shop).turn("Fix the cart.", "The cart is fixed.")
    note = session.note().rename(session.note().with_name("Cart work.md"))
    note.write_text(note.read_text().replace("The cart is fixed.", "Ask Bo about tax."), newline="\r\n")
    session.turn("Now add coupons.", "Coupons work at checkout.").end()
    assert machine.notes() == [note]
    assert "Ask Bo about tax." in note.read_text()
    assert "Coupons work at checkout." in opening(machine, shop).brief


def test_a_deleted_note_does_not_come_back(machine, shop):
    session = begin(machine, shop).turn("Fix the cart.", "The cart is fixed.")
    session.note().unlink()
    session.turn("Now add coupons.", "Coupons work at checkout.").end()
    session.start("resume")
    session.turn("And tax.", "Tax is added.").end()
    assert machine.notes() == []


def test_a_secret_reaches_no_file_of_ours(machine, shop):
    token = secrets.github_token()
    session = begin(machine, shop).turn(f"Deploy with {token} please.", f"I deployed the shop with {token}.")
    session.end()
    ours = [path for folder in (machine.vault, machine.state, machine.cache) for path in folder.rglob("*")]
    assert "[redacted]" in session.note().read_text()
    assert [path for path in ours if path.is_file() and token.encode() in path.read_bytes()] == []


def test_ten_sessions_stopping_at_once_leave_ten_whole_notes(machine, shop):
    def play(number):
        session = Session(machine, shop)
        for turn in range(20):
            session.turn(f"Do step {turn}.", f"Part {number} has reached step {turn}.", settle=False)
        session.hook("SessionEnd", settle=False)
        return session

    with ThreadPoolExecutor(10) as pool:
        sessions = list(pool.map(play, range(10)))
    machine.settle()
    for number, session in enumerate(sessions):
        assert f"Part {number} has reached step 19." in session.note().read_text()
    assert len(machine.notes()) == 10
    assert machine.git(machine.vault, "status", "--porcelain") == ""
    machine.git(machine.vault, "fsck", "--strict")
    assert os.listdir(machine.state / "queue") == os.listdir(machine.state / "live") == []


def test_odd_homes_names_locales_and_modules_do_no_harm(tmp_path):
    machine = Machine(tmp_path / "Zoë O'Neil")
    machine.env |= {"LANG": "C", "LC_ALL": "C"}
    project = machine.repository("買い物かご")
    for path in ("json.py", "os.py", "hooks/__init__.py", "vault_core/__init__.py"):
        (project / path).parent.mkdir(exist_ok=True)
        (project / path).write_text("raise SystemExit(2)")
    machine.env["PYTHONPATH"] = str(project)
    begin(machine, project).turn("合計の丸めを直してください。", "合計の丸めを修正しました。").end()
    del machine.env["PYTHONPATH"]
    assert "合計の丸めを修正しました。" in opening(machine, project).brief
    assert "買い物かご" in machine.cli("resume", cwd=project).stdout


def test_a_note_that_is_put_back_is_kept_up_again(machine, shop):
    session = begin(machine, shop).turn("Fix the cart.", "The cart is fixed.")
    note = session.note()
    trashed = note.rename(machine.home / "trashed.md")
    assert "was deleted" in session.turn("Add tax.", "Tax is added.").start("resume").message
    trashed.rename(note)
    assert "Shipping is added." in session.turn("Add shipping.", "Shipping is added.").note().read_text()
