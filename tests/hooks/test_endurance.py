"""Kills at any point, a full disk, and long use."""

import os
import random
import shutil
import subprocess

import pytest

from support.sessions import Session, begin, opening, work
from vault_core.session import readings

# Runs the worker or a command, and has it killed, or its disk fill up, at its nth change to a file.
SABOTEUR = """
import errno, os, signal, sys
fault, left = sys.argv.pop(1), int(sys.argv.pop(1))

def watch(event, args):
    global left
    creates = event == "open" and isinstance(args[0], str) and args[2] & os.O_CREAT
    if creates or (fault == "kill" and event in ("os.rename", "os.remove", "os.link")):
        left -= 1
        if left < 0 and fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        elif left < 0:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

sys.dont_write_bytecode = True
sys.addaudithook(watch)
if sys.argv[1:]:
    from vault_commands.main import main
else:
    from vault_hooks.worker import main
sys.exit(main())
"""
# VAULTLINE_EVERY_POINT=1 tries them all.
POINTS = (
    range(90) if os.environ.get("VAULTLINE_EVERY_POINT") else sorted(random.Random(7).sample(range(70), 6))
)


def assert_sound(machine):
    assert machine.json("sync")["problems"] == []
    machine.git(machine.vault, "fsck", "--strict")
    assert machine.git(machine.vault, "status", "--porcelain") == ""


@pytest.mark.parametrize("fault", ["kill", "full"])
@pytest.mark.parametrize("point", POINTS)
def test_a_worker_stopped_anywhere_loses_nothing(machine, shop, fault, point):
    session = begin(machine, shop)
    session.transcript.prompt("Fix the cart.").edit("app.py").reply("The cart is fixed.")
    job = f'{os.getpid()}\0\0{{"session_id": "{session.id}", "cwd": "{shop}"}}'
    (machine.state / "queue/1.SessionEnd").write_text(job)
    machine.python(SABOTEUR, fault, point, check=False)
    machine.settle()
    opening(machine, shop)
    assert "The cart is fixed." in opening(machine, shop).brief
    assert "The cart is fixed." in machine.git(
        machine.vault, "show", "HEAD:chats/shop/" + session.note().name
    )
    assert_sound(machine)


@pytest.mark.parametrize("point", POINTS)
def test_a_save_killed_anywhere_can_be_repeated_and_keeps_earlier_words(machine, shop, point):
    session = begin(machine, shop).turn("Fix the cart.", "The cart is fixed.")
    inside = {"cwd": shop, "env": session.env, "stdin": "## Decisions\n- Cents, not floats\n"}
    machine.cli("save", **inside | {"stdin": "## Decisions\n- No Redis\n"})
    machine.python(SABOTEUR, "kill", point // 2, "save", check=False, **inside)
    machine.cli("save", **inside)
    assert "- No Redis\n- Cents, not floats\n\n" in session.end().note().read_text()
    assert_sound(machine)


def test_with_no_room_for_a_job_hooks_still_end_well_and_the_start_says_so(machine, shop):
    work(machine, shop)
    session = begin(machine, shop)
    shutil.rmtree(machine.state / "queue")
    (machine.state / "queue").write_text("in the way")
    session.turn("Add tax.", "Tax is added.").end()
    assert "still queued" in Session(machine, shop).start().message
    (machine.state / "queue").unlink()
    machine.cli("sync")
    assert "Tax is added." in session.note().read_text()


def test_chained_sessions_neither_grow_nor_echo(machine, shop):
    sizes = []
    for number in range(20):
        session = Session(machine, shop)
        brief = session.start(settle=False).brief
        shown = machine.cli("resume", cwd=shop).stdout
        session.transcript.brief(brief).slash("/vault:resume").bash("vaultline resume", shown).reply(shown)
        session.transcript.compact(f"{brief}\n{shown}")
        session.turn(f"Fix part {number:02}.", f"Part {number:02} is fixed now.", settle=False).end()
        note = session.note().read_text()
        assert f"{number - 1:02} is fixed" not in note
        assert "/vault:" not in note + brief.removesuffix("More: /vault:resume")
        sizes.append(len(note))
    assert max(sizes) - min(sizes) < 20


def test_many_sessions_leave_only_their_records_and_a_bounded_cache(machine, shop):
    with subprocess.Popen(["true"]) as ended:
        pass
    for _ in range(readings.KEPT + 5):
        Session(machine, shop, pid=ended.pid).turn("Fix the cart.", "The cart is fixed.", settle=False)
    machine.settle()
    assert len(machine.notes()) == readings.KEPT + 5
    assert len(list(machine.cache.glob("readings/*"))) == readings.KEPT
    for folder in (machine.state / "queue", machine.state / "live", machine.cache / "cards"):
        assert os.listdir(folder) == []
