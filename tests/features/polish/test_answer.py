import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import secrets
from vault_core.notes.draft import Draft
from vault_core.redact.hidden import Hidden
from vault_features.polish import answer, grounding
from vault_features.polish.digest import Digest

SOURCE = (
    "Committed abc1234def: `Cart.total(items)` in src/shop/cart.py and tax.py now retries three times, "
    r"for 1,500 orders on Python 3.11.2, in 2.5s. See docs\.go, \@shop/ui, max_items and --dry-run."
)
DIGEST = Digest("", {1: "Fix the cart", 2: SOURCE}, 1)
DRAFT = Draft(
    title="Drafted", goal="Old goal.", left_off="Old end.", next_steps=["Old step"], done=["Old work"],
    files=["cart.py"], commits=["abc1234 Round"], status="failing",
)  # fmt: skip


def said(text, *lines):
    return {"text": text, "lines": list(lines)}


def check(given):
    return answer.check(given, DIGEST, DRAFT, Hidden())


@pytest.mark.parametrize(
    "sentence",
    [
        "Ready to commit/push and/or read/write/delete, e.g. in CI/CD on GitHub.",
        "Commit abc1234 changes shop/cart.py.",
        "`total()` retries 3 times for 1500 orders on Python 3.11.",
        "Für 1.500 Bestellungen in 2,5 s, z.B. mit --dry-run.",
        "cart.pyの`max_items`を修正。",
        "Changed cart.py/tax.py, `docs.go` and `@shop/ui`, with a max_items-based limit.",
    ],
)
def test_fair_wording_is_supported(sentence):
    assert grounding.unsupported(sentence, SOURCE) == []


@pytest.mark.parametrize(
    "name",
    [
        "art.py", "lib/cart.py", "src/billing", "/etc/hosts", "abc1235", "`subtotal`", "min_items",
        "CartStore", "--force", ".env", "15", "25", "3.12", "500",
    ],
)  # fmt: skip
def test_an_invented_name_or_number_is_found(name):
    assert name.strip("`") in grounding.unsupported(f"It uses {name}.", SOURCE)


@given(st.text(st.sampled_from("ab1 0.,/-_`~A@\\。"), max_size=40))
def test_a_line_supports_itself(text):
    assert grounding.unsupported(text, text) == []


def test_a_sentence_is_checked_against_the_lines_that_it_cites():
    done = [said("Fixed cart.py [2].", 2, 99), said("Fixed tax.py.", 1), said("Fixed it.", 99), "Bare", {}]
    checked = check({"title": "Cart retries", "goal": [said("Fix the cart.", 1)], "done": done})
    assert checked.note == dataclasses.replace(
        DRAFT, title="Cart retries", goal="Fix the cart.", done=["Fixed cart.py."], next_steps=[]
    )
    assert [dropped.reason for dropped in checked.dropped[:2]] == [
        "its lines do not have tax.py",
        "it cites no line",
    ]


def test_a_section_or_title_that_fails_keeps_the_drafts():
    note = check({"title": "Fix ghost.py", "goal": [said("Fix it.", 1)], "done": [said("ghost.py", 1)]}).note
    assert (note.title, note.done) == ("Drafted", ["Old work"])


@pytest.mark.parametrize("given", [None, "Prose", {"title": "Cart"}, {"goal": 7, "done": [said("a.py", 1)]}])
def test_with_nothing_valid_the_draft_stands(given):
    assert check(given).note is None


def test_the_note_is_redacted_and_single_lines():
    goal = said(f"Use {secrets.github_token()}\n\n**now** with \\@shop/ui.", 2)
    assert check({"goal": [goal]}).note.goal == "Use [redacted] now with @shop/ui."


def test_proposed_lessons_must_be_cited_and_safe():
    digest = Digest(
        "", {1: "Never edit dist", 2: "It said `Missing DB_URL`, so I ran `make env`, not git stash"}, 1
    )
    given = {
        "rules": [said("Never edit dist.", 1), said("Never edit `lib/x.js`.", 1)],
        "fixes": [said("Run `make env`.", 2) | {"error": "Missing DB_URL"}],
    }
    proposed = answer.lessons(given, digest, Hidden())
    assert [(found.error, found.text) for found in proposed] == [
        ("", "Never edit dist."),
        ("missing db_url", "Run `make env`."),
    ]
    bad = [
        said("Run `git stash`.", 2) | {"error": "Missing DB_URL"},
        said("Run it.", 2) | {"error": "No key found"},
    ]
    assert answer.lessons({"fixes": bad, "rules": "none"}, digest, Hidden()) == []
