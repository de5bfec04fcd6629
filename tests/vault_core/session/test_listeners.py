from datetime import UTC, datetime

import pytest

from support.past import past
from support.sessions import Session
from vault_core.session import listeners
from vault_core.state import jobs, problems
from vault_core.transcript.events import Prompt
from vault_features.wiring import core


class Ear:
    def __init__(self):
        self.prompts, self.calls = {}, []
        self.while_reading = lambda: None

    def session_recorded(self, session):
        self.calls.append("recorded")
        prompts = [event.text for event in listeners.events(session) if isinstance(event, Prompt)]
        self.while_reading()
        return lambda: self.prompts.update({session.id: prompts})

    def session_withdrawn(self, session):
        self.prompts.pop(session.id, None)

    def audience_changed(self, session):
        self.calls.append("shared" if session.shared else "private")


@pytest.fixture
def ear(monkeypatch):
    ear = Ear()
    monkeypatch.setattr(core, "features", core.features._replace(listeners=lambda: [ear]))
    return ear


def test_a_session_is_heard_of_at_its_end_and_not_at_each_turn(here, shop, ear):
    session = here.turn(here.turn(here.begin(shop), "Fix the cart.", "Fixed."), "Fix the tax.", "Fixed.")
    assert ear.calls == []
    here.end(session)
    assert ear.calls == ["recorded"] and ear.prompts == {session.id: ["Fix the cart.", "Fix the tax."]}


def test_a_crash_and_a_save_are_heard_of(here, shop, ear):
    crashed, saved = (here.turn(here.begin(shop), "Fix the cart.", "Fixed.") for _ in range(2))
    core.save("## Decisions\n- Round half up.", saved.id, str(shop))
    here.hook(crashed, "PreCompact", pid=2**22 + 1)
    assert set(ear.prompts) == {crashed.id, saved.id}


def test_backfill_tells_of_old_and_new_notes_oldest_first(here, machine, shop, ear):
    noted = here.work(shop)
    older = [past(machine, shop, start=datetime(2026, month, 1, tzinfo=UTC)) for month in (1, 2, 3, 4)]
    Session(machine, shop, entrypoint="sdk-cli").transcript.prompt("Score this.").reply("7")  # gets no note
    ear.prompts.clear()
    here.cli("import", cwd=shop)
    assert list(ear.prompts) == [session.id for session in (*older, noted)]


@pytest.mark.parametrize("how", ["off", "forget", "delete"])
def test_taking_a_session_back_is_heard_of(here, shop, ear, how):
    session = here.work(shop)
    assert session.id in ear.prompts
    if how == "off":
        here.hook(session, jobs.OFF)
    elif how == "forget":
        here.cli("forget", session.id, "--yes", cwd=shop)
    else:
        session.note().unlink()
        here.cli("sync", cwd=shop)
    assert ear.prompts == {}


def test_nothing_is_stored_of_a_session_that_went_off_while_it_was_read(here, shop, ear):
    session = here.turn(here.begin(shop), "Fix the cart.", "Fixed.")
    ear.while_reading = lambda: core.turn_off(session.id, str(shop))
    here.end(session)
    assert ear.calls == ["recorded"] and ear.prompts == {}


def test_a_change_of_audience_is_heard_of(here, shop, ear, tmp_path):
    core.switch(str(shop), str(tmp_path / "team"), shared=True)
    session = here.turn(here.begin(shop), "Fix the cart.", "Fixed.")
    here.hook(session, jobs.SHOWED_PRIVATE)
    assert ear.calls == ["private"]


def test_a_failure_is_reported_and_left_to_sync_after_three_tries(here, shop, ear):
    ear.while_reading = lambda: 1 / 0
    session = here.work(shop)
    for _ in range(4):
        core.work_in_background()
    assert len(ear.calls) == 3 and "was not read" in problems.stored()[0].message
    ear.while_reading = lambda: None
    here.cli("sync", cwd=shop)
    assert session.id in ear.prompts and problems.stored() == []
