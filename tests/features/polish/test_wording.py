import pytest

from support import secrets
from vault_core.notes.draft import Draft
from vault_features.importing.rendering import Passage
from vault_features.polish import digest, wording
from vault_features.polish.wording import Wording

SOURCE = "I changed src/cart.py and .env in 3f2a9c1d, then ran `make test`."
DRAFT = Draft(title="Cart", goal="Fix the cart.", done=["It is fixed."], next_steps=["Old."], files=["a.py"])


def polished(**fields):
    empty = {key: "" if key in ("title", "goal", "left_off") else [] for key in Wording.model_fields}
    return wording.apply(Wording(**empty | fields), DRAFT, SOURCE)


@pytest.mark.parametrize(
    "item",
    [
        "See src/cart.py.",
        "cart.py is in 3f2a9c1.",
        "Run `make test`, e.g. in 2.5 hours.",
        "修改了cart.py和.env。",
    ],
)
def test_items_that_name_what_the_session_named_are_kept(item):
    assert polished(decisions=[item]).decisions == [item]


@pytest.mark.parametrize(
    "item",
    ["See lib/cart.py.", "See art.py.", "See cart.pyc.", "In 9e8d7c6.", "Run `make lint`.", "See .npmrc."],
)
def test_items_that_name_anything_else_are_dropped(item):
    assert polished(decisions=[item, "It is simple."]).decisions == ["It is simple."]


def test_a_section_with_nothing_trustworthy_keeps_the_draft_and_an_emptied_list_stays_empty():
    draft = polished(goal="Fix tax.py.", done=["Fixed tax.py."])
    assert (draft.title, draft.goal, draft.done, draft.files) == ("Cart", DRAFT.goal, DRAFT.done, ["a.py"])
    assert draft.next_steps == []


def test_the_answer_is_redacted_and_put_on_one_line():
    assert polished(left_off=f"It uses\n\x1b{secrets.github_token()}").left_off == "It uses [redacted]"


def test_a_digest_is_bounded_and_holds_both_ends_but_no_tool_calls():
    passages = [Passage("tool", "cat notes"), *(Passage("user", f"/turn{n} " * 900) for n in range(500))]
    text = digest.make(DRAFT, passages)
    assert text.startswith(digest.HEADER)
    assert len(text) < 33_000
    assert [word in text for word in ("turn0 ", "turn250", "turn499", "cat notes")] == [
        True,
        False,
        True,
        False,
    ]
