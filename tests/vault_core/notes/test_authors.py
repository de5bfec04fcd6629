from support.sessions import note_text, write_note
from vault_core.brief import cache
from vault_core.notes import drafted, properties
from vault_core.notes.authors import Author, author, is_same
from vault_core.notes.draft import Draft
from vault_core.notes.layout import Project
from vault_core.redact import redact
from vault_core.session import briefs

ADA, NAMESAKE = author("Ada", "Ada@Example.com"), author("Ada", "other@example.com")


def test_people_are_told_apart_by_address_and_else_by_name():
    assert ADA.id == "b5fc85e55755"
    assert not is_same(ADA, NAMESAKE)
    assert is_same(ADA, author("Ada Lovelace", "ada@example.com"))
    assert is_same(ADA, Author("ADA", ""))
    assert not is_same(ADA, Author("Bo", ""))


def test_a_note_keeps_its_first_author():
    for first in (ADA, Author("Ada", "")):
        note = drafted.blank("id", "shop")
        for writer in (first, NAMESAKE):
            drafted.merge(note, Draft(title="Cart"), drafted.Seen(), author=writer)
        front = properties.read(note.front)
        assert (front.author, front.author_id) == first


def test_an_id_is_not_taken_for_a_secret():
    """That would keep the note from being committed."""
    text = "".join(f"author_id: {author('', f'{n}@example.com').id}\n" for n in range(200))
    assert redact(text) == text


def test_a_namesake_is_a_teammate(team):
    vault = team.member().team_vault
    write_note(vault, "1.md", note_text("Mine.", author="A. L.", author_id=ADA.id, branch="main"))
    write_note(vault, "2.md", note_text("Theirs.", day=2, author="Ada", author_id=NAMESAKE.id, branch="main"))
    briefs.refresh(Project(vault, "shop"))
    facts, card, _ = cache.load(str(vault), "shop", "main")
    assert (card["left_off"], card["teammate"], facts["team"]) == ("Mine.", "", "Ada on main: Day 2")
    assert "Theirs." in briefs.news(Project(vault, "shop"), ["chats/shop/2.md"])
    assert briefs.news(Project(vault, "shop"), ["chats/shop/1.md"]) == ""
