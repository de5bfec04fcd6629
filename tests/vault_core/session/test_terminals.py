"""One session that is open in two terminals, and commands that run between its turns."""

import os
import subprocess

import pytest

from support.sessions import Session
from vault_core.session import owner
from vault_core.state import jobs


@pytest.fixture
def shared(here, team):
    ada = team.member()
    session = here.hook(Session(ada, ada.shop), jobs.START, source="startup")
    return here.turn(session, "Fix the cart.", "The cart is fixed.")


@pytest.mark.parametrize("how", ["quits", "crashes", "outlasts the first"])
def test_a_second_terminal_neither_ends_the_session_nor_holds_it_back(here, team, shared, how):
    with subprocess.Popen(["sleep", "60"]) as client:
        leaving, staying = client.pid, os.getpid()
        if how == "outlasts the first":
            here.hook(shared, jobs.STOP, pid=leaving)
            here.hook(shared, jobs.START, pid=staying, source="resume")
        else:
            here.hook(shared, jobs.START, pid=leaving, source="resume")
        if how != "crashes":
            here.hook(shared, jobs.END, pid=leaving)
        client.kill()
    here.begin(shared.machine.home)  # a worker comes by
    assert team.notes() == []
    shared.transcript.prompt("Add coupons.").edit("coupons.py")  # interrupted, so no hook follows
    here.end(here.turn(shared, "Add tax.", "Tax is added."))
    assert team.got("Tax is added.")


def test_turns_after_both_terminals_have_quit_are_held_back(here, team, shared):
    here.hook(shared, jobs.START, pid=os.getppid(), source="resume")
    here.end(here.hook(shared, jobs.END, pid=os.getppid()))
    assert team.got("The cart is fixed.")
    shared.transcript.prompt("Work out my salary.").edit("pay.py").reply("It is fine.")
    here.end(here.hook(shared, jobs.START, source="resume"))
    assert owner.load(shared.id).hold_reason == "not seen"
    assert not team.got("salary")


@pytest.mark.parametrize(
    ("call", "is_refused"),
    [
        (lambda turn: turn.bash("make test 2>&1 && echo done &> log"), False),
        (lambda turn: turn.tool("Bash", {"command": "./later.sh", "run_in_background": True}), True),
        (lambda turn: turn.bash("./later.sh > /dev/null &"), True),
        (lambda turn: turn.bash("setsid -f ./later.sh"), True),
        (lambda turn: turn.bash("sleep 200; vaultline on"), True),  # the client moves it to the background
        (lambda turn: turn.subagent("helper"), True),
    ],
)
def test_between_turns_consent_is_widened_only_if_claude_has_left_nothing_running(
    here, shop, call, is_refused
):
    session = here.hook(here.begin(shop), jobs.OFF)
    call(session.transcript.prompt("Start it."))
    session.transcript.reply("It is started.").prompt("Thanks.").reply("You are welcome.")
    assert ("only the user" in here.cli("on", cwd=shop, session=session)) == is_refused
    assert owner.load(session.id).is_off == is_refused
    session.transcript.slash("/vault:on")
    here.cli("on", cwd=shop, session=session)
    assert not owner.load(session.id).is_off
