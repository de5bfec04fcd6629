"""The consent rules, one row at a time, with no disk and no clock."""

import msgspec
import pytest

from vault_core.notes.drafted import Seen
from vault_core.session import events
from vault_core.session.machine import step
from vault_core.session.model import CarryNote, Commit, Finish, Place, Remove, Session, Withdraw

TEAM, PRIVATE = Place("/team", "shop"), Place("/vault", "shop")
NOTE = "chats/shop/note.md"


def first_turn(**facts):
    usual = {"shared": True, "private": PRIVATE, "consent_came_first": True}
    return events.FirstTurn("/shop", "key", facts.pop("place", TEAM), **usual | facts)


def announced(source="startup", place=TEAM):
    told = events.Announced("key", place, place == TEAM)
    return step(Session("id", "/shop", source=source), told, hook("start", 0))


def hook(kind, size):
    return events.HookRan(kind, 0, size)


def turn(start, **facts):
    return events.TurnRead(start, (start, start + 100), PRIVATE, **facts)


def running():
    """A shared session with one turn in its note."""
    written = events.NoteWritten(NOTE, Seen(), True)
    return step(announced(), hook("turn", 100), first_turn(), turn(0), events.ReadTo(100), written)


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
            first_turn(is_fork=True, parent=step(running(), events.ShowedPrivate(PRIVATE))),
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
        ([events.ShowedPrivate(PRIVATE)], "held"),
        ([events.ShowedPrivate(PRIVATE), events.Released(TEAM)], "shared"),
        ([events.ShowedPrivate(PRIVATE), events.Released(Place("/other-team", "shop"))], "held"),
        ([events.ShowedPrivate(PRIVATE), events.KeptPrivate(), events.Released(TEAM)], "private"),
        ([events.ShowedPrivate(PRIVATE), events.ConsentLapsed(PRIVATE)], "private"),
        ([events.ShowedPrivate(PRIVATE), events.VaultBack(TEAM)], "held"),
        ([events.ConsentLapsed(PRIVATE), events.Announced("key", TEAM, True), first_turn()], "private"),
        ([events.VaultAway(PRIVATE), events.VaultBack(TEAM)], "shared"),
        ([events.VaultAway(PRIVATE), hook("start", 100), events.VaultBack(TEAM)], "private"),
        ([events.VaultAway(PRIVATE), events.ShowedPrivate(PRIVATE), events.VaultBack(TEAM)], "held"),
        ([hook("end", 100), turn(0, is_late=True)], "shared"),
        # Which turns the hooks saw.
        ([hook("end", 200), turn(100)], "shared"),
        ([hook("end", 100), turn(100)], "held"),
        ([hook("end", 100), turn(100, finished=False)], "held"),
        ([hook("end", 100), hook("start", 200), turn(100)], "held"),
        ([hook("end", 100), hook("start", 100), turn(100)], "shared"),
        ([hook("end", 100), hook("turn", 300), turn(100)], "held"),
        ([hook("end", 100), hook("turn", 200), turn(100)], "shared"),
        ([events.HooksLost(200), turn(100, finished=False)], "shared"),
        ([events.HooksLost(200), turn(100)], "held"),
        ([events.HooksLost(), turn(100, finished=False)], "held"),
        ([hook("start", 200), turn(100)], "held"),
    ],
)
def test_the_strictest_rule_that_touches_a_turn_wins(happened, expected):
    assert audience(step(running(), *happened)) == expected


def test_the_strictest_reason_for_a_hold_is_the_one_that_is_kept():
    unseen = step(running(), hook("end", 100), turn(100))
    assert unseen.hold_reason == "not seen"
    assert step(unseen, events.ShowedPrivate(PRIVATE), turn(200)).hold_reason == "showed private"


def test_a_note_is_carried_to_the_private_vault_before_it_is_taken_from_the_team():
    held = step(running(), events.ShowedPrivate(PRIVATE))
    assert owed(held) == [CarryNote, Withdraw]
    released = step(held, events.NoteFound(NOTE), events.Released(TEAM))
    assert owed(released)[2:] == [CarryNote, Remove]


def test_turns_in_a_project_that_is_off_make_one_span():
    session = step(running(), *(turn(start, in_off_project=True) for start in (100, 200, 400)))
    assert (session.off, session.is_off) == ([(100, 300), (400, 500)], False)


def test_off_goes_back_to_what_was_published_and_on_brings_nothing_back():
    published = step(running(), events.TurnedOff(300, [TEAM, PRIVATE], NOTE, 100))
    assert (published.off, published.note) == ([(100, None)], NOTE)
    assert [effect.place for effect in published.owed if isinstance(effect, Withdraw)] == [TEAM, PRIVATE]
    assert step(published, events.TurnedOn(400)).off == [(100, 400)]
    assert step(running(), events.TurnedOff(300, []), events.TurnedOn(400)).off == [(0, 400)]


def test_an_on_from_before_the_latest_off_changes_nothing():
    assert step(running(), events.TurnedOff(300, []), events.TurnedOn(200)).is_off


def test_a_fork_inherits_off():
    parent = step(running(), events.TurnedOff(100, []))
    assert step(announced("fork"), first_turn(is_fork=True, parent=parent)).is_off


def test_nothing_is_handed_on_while_off():
    assert owed(step(running(), events.Due("v1", is_over=True))) == [Finish, Commit]
    off = step(running(), events.TurnedOff(100, [], NOTE, 100))
    assert step(off, events.WordsSaved("Mine", 100), events.Due("v2", is_over=True)) == off


def test_a_forgotten_note_stays_away_and_a_deleted_one_may_be_put_back():
    assert step(running(), events.Forgotten([]), events.NoteFound(NOTE)).note == ""
    back = step(running(), events.NoteMissing(deleted=True), events.NoteFound(NOTE))
    assert (back.note, back.is_recorded, back.dirty) == (NOTE, True, True)


def test_a_session_with_effects_still_owed_is_stored_whole_and_is_not_retired():
    session = step(
        running(), hook("end", 100), events.TurnedOff(100, [PRIVATE]), events.WorkEnded(drafted=True)
    )
    assert msgspec.json.decode(msgspec.json.encode(session), type=Session) == session
    assert not session.is_retired
