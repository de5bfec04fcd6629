import sys
from datetime import datetime

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from vault_core.base import files
from vault_core.notes import dates, document, drafted, front_matter, markdown
from vault_core.notes.draft import Draft
from vault_core.notes.summarise import summarise

CLEAN = """\
---
updated: 2027-01-02T10:30:00
branch: main
---
# Cart

## Left off

Totals round to cents.

## Next steps

- Open the PR
- Tell Bo
"""
ACTIVE = "ab1 #[]!<>()`*_\\%=~$|&;:-+.^日"
lines = st.text(st.sampled_from(ACTIVE), max_size=30).map(lambda text: " ".join(f"{text} end".split()))


def read(text):
    return summarise(document.parse(files.decode(text.encode())), "chats/shop/note.md", "shop")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("---\nupdated", "\ufeff---\nupdated"),
        ("---\nupdated", "\n\n---\nUpdated"),
        ("\n", "  \n"),
        ("\n\n", "\n\n\n\n"),
        ("\n\n", "\n"),
        ("\n- ", "\n* "),
        ("\n- ", "\n1. "),
        ("\n- ", "\n• "),
        ("\n- ", "\n- [ ] "),
        ("## Next steps", "## NEXT STEPS:"),
        ("## Next steps", "## 🚀 Open questions / next steps"),
        ("## Left off", "## Where I Left Off"),
        ("## ", "### "),
        ("## Next steps", "Still to be done\n---"),
        ("# Cart", "Cart\n===="),
        ("2027-01-02T10:30:00", '"2027/01/02 10:30"'),
        ("branch: main", 'title: "a "quoted" word"\nbranch: main'),
        ("- Tell Bo", "- Tell\n  Bo"),
    ],
)
def test_a_note_as_people_type_it_reads_like_the_clean_one(old, new):
    assert read(CLEAN.replace(old, new)) == read(CLEAN)
    assert read(CLEAN).next_steps == ["Open the PR", "Tell Bo"]


def test_a_ticked_step_is_no_next_step():
    note = read(CLEAN.replace("- Tell Bo", "- Tell Bo\n- [x] Already done"))
    assert (note.next_steps, note.ticked) == (["Open the PR", "Tell Bo"], ["Already done"])


def test_a_predecessors_note_is_dated_by_its_name():
    text = "# Session\n## What we did\n- Added the cart\n## Key decisions\n- Cents, not floats\n"
    note = summarise(document.parse(text), "chats/shop/2026-05-04-09-30.md", "shop")
    assert (note.date, note.state(), note.decisions) == (
        "2026-05-04",
        "Added the cart",
        ["Cents, not floats"],
    )


def test_a_note_with_no_headings_says_where_things_stand():
    assert read("Waiting for the key.\n").left_off == "Waiting for the key."


def test_headings_in_code_are_text_and_an_open_fence_hides_nothing():
    assert read("## Done\n```\n## Next steps\n- no\n```\n").next_steps == []
    assert read("## Done\n```\n## Next steps\n- yes\n").next_steps == ["yes"]


@pytest.mark.parametrize(
    "text", ["2 Jan 2027", "January 2nd, 2027", "2027.1.2", "02.01.2027", "2027年1月2日"]
)
def test_dates_are_read_in_many_spellings(text):
    assert dates.parse(text) == datetime(2027, 1, 2).astimezone()


@pytest.mark.parametrize("text", ["01/02/2027", "2027-13-45", "0000-00-00", "soon"])
def test_an_ambiguous_or_impossible_date_is_not_guessed(text):
    assert dates.parse(text) is None


def test_aliases_and_nesting_in_front_matter_are_never_expanded():
    bomb = "a: &a [x, x]\n" + "".join(f"k{i}: &k{i} [{'*a, ' * 9}]\n" for i in range(50))
    assert front_matter.read(f"{bomb}deep: {'[' * 9000}\nbranch: main\n")["branch"] == "main"


def test_entries_that_we_do_not_set_are_kept_as_typed():
    front = "# mine\nrating:   5  # stars\nbranch: old\naliases:\n- cart\n"
    assert front_matter.update(front, {"branch": "1.10"}) == front.replace("old", "'1.10'")


@given(st.text(max_size=40).map(lambda text: " ".join(text.split())).filter(bool))
def test_text_stays_text_in_front_matter(value):
    front = front_matter.update("", {"branch": value, "tags": [value]})
    assert yaml.safe_load(front) == front_matter.read(front) == {"branch": value, "tags": [value]}


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("see #todo and PR #12", r"see \#todo and PR #12"),
        ("![[secret]]", r"!\[\[secret]]"),
        ("![x](http://example.com/a.png)", r"!\[x]\(http://example.com/a.png)"),
        ("<img src=x> if a < b", r"\<img src=x> if a < b"),
        ("keep `<div>` and snake_case", "keep `<div>` and snake_case"),
        ("# not a heading", r"\# not a heading"),
    ],
)
def test_transcript_text_cannot_become_markup(text, written):
    assert markdown.escape(text) == written


@given(lines, lines, st.lists(lines, max_size=4))
def test_drafts_round_trip(title, left_off, steps):
    note = read(drafted.preview(Draft(title=title, left_off=left_off, next_steps=steps), "id", "shop"))
    assert (note.title, note.left_off, note.next_steps) == (title, left_off, steps)


@given(st.lists(st.sampled_from(["---", "# a", "## Done", "### b", "```", "- c", "k: [", "", "**Next**"])))
def test_rewriting_loses_no_line(parts):
    text = "\n".join(parts)
    kept = document.render(document.parse(text)).splitlines()
    assert [line for line in kept if line.strip("-")] == [line for line in parts if line.strip("-")]


def test_front_matter_is_read_without_libyaml(machine):
    code = (
        "import sys; sys.modules['yaml._yaml'] = None; from vault_core.notes import front_matter;"
        "print(front_matter.yaml.__with_libyaml__, front_matter.read('tags: [a, b]\\nbad: [\\n')['tags'])"
    )
    assert machine.run(sys.executable, "-c", code).stdout == "False ['a', 'b']\n"
