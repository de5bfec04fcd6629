"""The consent rules, one row at a time, with no disk and no clock."""

import msgspec
import pytest

from vault_core.notes.drafted import Seen
from vault_core.session import machine
from vault_core.session.machine import step
from vault_core.session.model import CarryNote, Commit, Finish, Place, Remove, Session, Withdraw
from vault_core.transcript.footprints import Footprint

TEAM, PRIVATE = Place("/team", "shop"), Place("/vault", "shop")
NOTE = "chats/shop/note.md"


def first_turn(**facts):
    usual = {"shared": True, "private": PRIVATE, "consent_came_first": True}
    return machine.first_turn("/shop", "key", facts.pop("place", TEAM), **usual | facts)


def announced(source="startup", place=TEAM):
    told = machine.announced("key", place, place == TEAM)
    return step(Session("id", "/shop", source=source), told, hook("start", 0))


def hook(kind, size):
    return machine.hook_ran(kind, 0, size)


def turn(start, is_work=True, finished=True, is_late=False, **facts):
    footprint = Footprint(start, (start, start + 100), is_work=is_work, finished=finished, is_late=is_late)
    return machine.turn_read(footprint, PRIVATE, **facts)


def running():
    """A shared session with one turn in its note."""
    written = machine.note_written(NOTE, Seen())
    return step(announced(), hook("turn", 100), first_turn(), turn(0), machine.noted(read=100), written)


def audience(session):
    assert session.vault == (TEAM if session.shared else PRIVATE).vault
    return "shared" if session.shared else "held" if session.held_from else "private"


def owed(session):
    return [type(effect) for effect in session.owed]


@pytest.mark.parametrize(
    ("before", "event", "expected"),
    [
        (announced(), first_turn(), "shared"),
        (announced("clear"), first_turn(), "shared"),
        (announced(""), first_turn(), "shared"),
        (announced(""), first_turn(consent_came_first=False), "private"),
        (announced("resume"), first_turn(), "private"),
        (announced(place=PRIVATE), first_turn(), "private"),
        (announced(), first_turn(place=PRIVATE, shared=False), "private"),
        (announced(), first_turn(by_import=True), "private"),
        (announced("fork"), first_turn(is_fork=True, parent=running()), "shared"),
        (announced("fork"), first_turn(is_fork=True), "private"),
        (
            announced("fork"),
            first_turn(is_fork=True, parent=step(running(), machine.showed_private(PRIVATE))),
            "private",
        ),
    ],
)
def test_a_session_is_shared_only_if_the_user_knew_before_its_first_turn(before, event, expected):
    assert audience(step(before, event)) == expected


@pytest.mark.parametrize(
    ("happened", "expected"),
    [
        ([turn(100, vaults=frozenset({"/team"}))], "shared"),
        ([turn(100, vaults=frozenset({"/team", "/vault"}))], "held"),
        ([turn(100, vaults=frozenset({"/other-team"}))], "held"),
        ([turn(100, vaults=frozenset({"/vault"}), in_off_project=True)], "shared"),
        ([turn(100, vaults=frozenset({"/vault"}), is_work=False)], "shared"),
        ([machine.showed_private(PRIVATE)], "held"),
        ([machine.showed_private(PRIVATE), machine.released(TEAM)], "shared"),
        ([machine.showed_private(PRIVATE), machine.released(Place("/other-team", "shop"))], "held"),
        ([machine.showed_private(PRIVATE), machine.made_private(PRIVATE), machine.released(TEAM)], "private"),
        ([machine.showed_private(PRIVATE), machine.made_private(PRIVATE)], "private"),
        ([machine.showed_private(PRIVATE), machine.vault_back(TEAM)], "held"),
        ([machine.made_private(PRIVATE), machine.announced("key", TEAM, True), first_turn()], "private"),
        ([machine.vault_away(PRIVATE), machine.vault_back(TEAM)], "shared"),
        ([machine.vault_away(PRIVATE), hook("start", 100), machine.vault_back(TEAM)], "private"),
        ([machine.vault_away(PRIVATE), machine.showed_private(PRIVATE), machine.vault_back(TEAM)], "held"),
        ([hook("end", 100), turn(0, is_late=True)], "shared"),
        # Which turns the hooks saw.
        ([hook("end", 200), turn(100)], "shared"),
        ([hook("end", 100), turn(100)], "held"),
        ([hook("end", 100), turn(100, finished=False)], "held"),
        ([hook("end", 100), hook("start", 200), turn(100)], "held"),
        ([hook("end", 100), hook("start", 100), turn(100)], "shared"),
        ([hook("end", 100), hook("turn", 300), turn(100)], "held"),
        ([hook("end", 100), hook("turn", 200), turn(100)], "shared"),
        ([machine.hooks_lost(200), turn(100, finished=False)], "shared"),
        ([machine.hooks_lost(200), turn(100)], "held"),
        ([machine.hooks_lost(), turn(100, finished=False)], "held"),
        ([hook("start", 200), turn(100)], "held"),
    ],
)
def test_the_strictest_rule_that_touches_a_turn_wins(happened, expected):
    assert audience(step(running(), *happened)) == expected


def test_the_strictest_reason_for_a_hold_is_the_one_that_is_kept():
    unseen = step(running(), hook("end", 100), turn(100))
    assert unseen.hold_reason == "not seen"
    assert step(unseen, machine.showed_private(PRIVATE), turn(200)).hold_reason == "showed private"


def test_a_note_is_carried_to_the_private_vault_before_it_is_taken_from_the_team():
    held = step(running(), machine.showed_private(PRIVATE))
    assert owed(held) == [CarryNote, Withdraw]
    released = step(held, machine.note_found(NOTE), machine.released(TEAM))
    assert owed(released)[2:] == [CarryNote, Remove]


def test_turns_in_a_project_that_is_off_make_one_span():
    session = step(running(), *(turn(start, in_off_project=True) for start in (100, 200, 400)))
    assert (session.off, session.is_off) == ([(100, 300), (400, 500)], False)


def test_off_goes_back_to_what_was_published_and_on_brings_nothing_back():
    published = step(running(), machine.turned_off(300, [TEAM, PRIVATE], NOTE, 100))
    assert (published.off, published.note) == ([(100, None)], NOTE)
    assert [effect.place for effect in published.owed if isinstance(effect, Withdraw)] == [TEAM, PRIVATE]
    assert step(published, machine.turned_on(400)).off == [(100, 400)]
    assert step(running(), machine.turned_off(300, []), machine.turned_on(400)).off == [(0, 400)]


def test_an_on_from_before_the_latest_off_changes_nothing():
    assert step(running(), machine.turned_off(300, []), machine.turned_on(200)).is_off


def test_a_fork_inherits_off():
    parent = step(running(), machine.turned_off(100, []))
    assert step(announced("fork"), first_turn(is_fork=True, parent=parent)).is_off


def test_nothing_is_handed_on_while_off():
    assert owed(step(running(), machine.due("v1", is_over=True))) == [Finish, Commit]
    off = step(running(), machine.turned_off(100, [], NOTE, 100))
    assert step(off, machine.words_saved("Mine"), machine.due("v2", is_over=True)) == off


def test_a_forgotten_note_stays_away_and_a_deleted_one_may_be_put_back():
    assert step(running(), machine.forgotten({}), machine.note_found(NOTE)).note == ""
    back = step(running(), machine.note_missing(deleted=True), machine.note_found(NOTE))
    assert (back.note, back.is_recorded, back.dirty) == (NOTE, True, True)


def test_a_session_with_effects_still_owed_is_stored_whole_and_is_not_retired():
    session = step(
        running(),
        hook("end", 100),
        machine.turned_off(100, [PRIVATE]),
        machine.noted(attempts=0, dirty=False),
    )
    assert msgspec.json.decode(msgspec.json.encode(session), type=Session) == session
    assert not session.is_retired
