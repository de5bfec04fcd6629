import os
import shutil

import pytest

from support.sessions import note_text, write_note
from vault_core.base.errors import VaultlineError
from vault_core.notes import catalog, layout
from vault_core.notes.layout import Project


@pytest.fixture
def project(machine):
    write_note(machine.vault, "b.md", note_text("Older.", day=1))
    write_note(machine.vault, "a.md", note_text("Newer.", day=2))
    return Project(machine.vault, "shop")


def left_offs(project):
    return [note.left_off for note in catalog.query(project, lambda notes: notes.newest())]


def test_order_comes_from_dates_in_notes(machine, project):
    os.utime(machine.vault / "chats/shop/a.md", (0, 0))
    assert left_offs(project) == ["Newer.", "Older."]


def test_edits_renames_and_deletions_are_noticed(machine, project):
    left_offs(project)
    write_note(machine.vault, "b.md", note_text("Other.", day=3))
    (machine.vault / "chats/shop/a.md").rename(machine.vault / "chats/shop/Cart.md")
    assert left_offs(project) == ["Other.", "Newer."]
    (machine.vault / "chats/shop/b.md").unlink()
    assert left_offs(project) == ["Newer."]


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 500, lambda data: data[:5000], lambda data: b""])
def test_a_damaged_cache_is_made_again(project, damage):
    left_offs(project)
    with open(catalog.path(project.vault), "r+b") as file:
        data = damage(file.read())
        file.seek(0)
        file.truncate()
        file.write(data)
    assert left_offs(project) == ["Newer.", "Older."]


def test_it_works_with_no_room_for_a_cache(machine, project):
    machine.cache.parent.write_text("not a folder")
    assert left_offs(project) == ["Newer.", "Older."]


def test_a_huge_file_is_named_and_the_rest_are_read(machine, project):
    write_note(machine.vault, "huge.md", "x" * 3_000_000)
    assert left_offs(project) == ["Newer.", "Older."]
    assert "huge.md" in catalog.query(project, lambda notes: notes.faults())[0]


def test_links_are_neither_read_nor_written_through(machine, project):
    (machine.home / "secret.md").write_text("Outside.")
    (machine.vault / "chats/shop/link.md").symlink_to(machine.home / "secret.md")
    assert left_offs(project) == ["Newer.", "Older."]
    shutil.rmtree(machine.vault / "chats/shop")
    (machine.vault / "chats/shop").symlink_to(machine.home)
    assert left_offs(project) == []
    with pytest.raises(VaultlineError):
        layout.write(machine.vault, "chats/shop/new.md", b"")
