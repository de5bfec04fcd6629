from dataclasses import replace

import pytest

from vault_core.base.errors import VaultlineError
from vault_core.notes import document, drafted
from vault_core.notes.draft import Draft
from vault_core.notes.summarise import summarise

FIRST = Draft(
    title="Cart", goal="Fix the cart", left_off="Totals round.", next_steps=["Add a test", "Open a PR"]
)
SECOND = replace(
    FIRST, left_off="The test passes.", next_steps=["Open a PR", "Tell Bo"], done=["Added a test"]
)


class Note:
    def __init__(self):
        self.seen = drafted.Seen()
        self.text = document.render(drafted.blank("id", "shop"))
        self.draft(FIRST)

    def _change(self, change):
        note = document.parse(self.text)
        change(note)
        self.text = document.render(note)
        return summarise(note, "note.md", "shop")

    def draft(self, draft):
        return self._change(lambda note: drafted.merge(note, draft, self.seen))

    def save(self, words):
        return self._change(lambda note: drafted.save(note, document.parse(words), self.seen, {}))

    def edit(self, old, new):
        assert old in self.text
        self.text = self.text.replace(old, new)


@pytest.fixture
def note():
    return Note()


def test_untouched_sections_follow_the_draft(note):
    note.draft(SECOND)
    assert note.text == drafted.preview(SECOND, "id", "shop")


def test_an_editors_tidying_is_not_an_edit(note):
    note.edit("\n- Add a test\n- Open", "\n* Add a test  \n\n* Open")
    assert note.draft(SECOND).next_steps == SECOND.next_steps


def test_an_edited_section_stays_and_only_new_items_follow_it(note):
    note.edit("- Open a PR", "- Open a draft PR")
    assert note.draft(FIRST).next_steps == ["Add a test", "Open a draft PR"]
    assert note.draft(SECOND).next_steps == ["Tell Bo", "Add a test", "Open a draft PR"]
    assert note.draft(replace(SECOND, next_steps=[])).next_steps == ["Add a test", "Open a draft PR"]


def test_an_edit_to_what_followed_stays_too(note):
    note.edit("Totals round.", "Mine.")
    note.draft(SECOND)
    note.edit("The test passes.", "Mine too.")
    assert note.draft(replace(SECOND, left_off="Merged.")).left_off == "Merged."
    assert "Mine." in note.text
    assert "Mine too." in note.text


def test_a_deleted_section_does_not_come_back(note):
    note.edit("## Next steps\n\n- Add a test\n- Open a PR\n", "")
    assert note.draft(FIRST).next_steps == []


def test_own_title_sections_and_properties_survive(note):
    note.edit("# Cart", "# My title\n\nA remark.")
    note.edit("format: 1", "format: 1\nrating: 5")
    note.text += "\n## Ideas\n\nCoupons\n"
    assert note.draft(replace(SECOND, title="Other")).title == "My title"
    assert all(text in note.text for text in ("A remark.", "rating: 5", "## Ideas\n\nCoupons"))


def test_the_note_alone_tells_what_is_a_persons(note):
    note.edit("Totals round.", "Mine.")
    note.seen = drafted.Seen()
    assert note.draft(SECOND).next_steps == SECOND.next_steps
    assert "Mine." in note.text


def test_saved_text_leads_until_there_is_later_work(note):
    note.save("Waiting for Stripe.")
    assert note.draft(FIRST).left_off == "Waiting for Stripe."
    assert note.draft(SECOND).left_off == "The test passes."
    assert "Waiting for Stripe." in note.text


def test_a_second_save_replaces_the_state_and_adds_to_the_decisions(note):
    note.save("## Next steps\n- One\n## Decisions\n- Cents\n")
    saved = note.save("## Next steps\n- Two\n## Decisions\n- Cents\n- No floats\n")
    assert (saved.next_steps, saved.decisions) == (["Two"], ["Cents", "No floats"])


def test_a_note_in_a_newer_format_is_not_rewritten(note):
    note.edit("format: 1", "format: 2")
    with pytest.raises(VaultlineError, match="newer"):
        note.draft(SECOND)
