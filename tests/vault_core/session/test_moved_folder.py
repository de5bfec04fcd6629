"""A session follows its project's choices, also once the folder that it ran in is gone."""

import pytest

from support.sessions import Session
from vault_core.state import jobs


@pytest.mark.parametrize(
    ("command", "is_published", "is_private"),
    [
        (["status"], True, False),
        (["scope", "private", "--yes"], False, True),
        (["off", "--project"], False, False),
    ],
)
def test_a_session_in_a_removed_worktree(here, team, command, is_published, is_private):
    ada = team.member()
    ada.git(ada.shop, "worktree", "add", "-q", "../side")
    session = here.hook(Session(ada, ada.shop.parent / "side"), jobs.START, source="startup")
    here.turn(session, "Fix the cart.", "The cart is fixed.")
    ada.git(ada.shop, "worktree", "remove", "../side")
    here.cli(*command, cwd=ada.shop)
    here.end(here.turn(session, "Add tax.", "Tax is added."))
    assert ("Tax is added." in team.everything()) == is_published
    assert any("Tax is added." in note.read_text() for note in ada.notes()) == is_private
