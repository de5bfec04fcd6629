import os
from datetime import date

import pytest

from support.sessions import note_text, write_note
from vault_core.brief import cache
from vault_core.notes import catalog, portfolio
from vault_core.notes.layout import Project
from vault_core.scope import naming
from vault_features.search import hits, query
from vault_features.search.filters import Filters

ID = "252a8105-fa9b-472e-9f8c-145401598073"
NAME = "2026-03-01-10-00-252a8105"
CONFLICTS = [
    ".conflict-0a1b2c3d",
    ".sync-conflict-20270104-101010-ABCDEFG",
    " (dev's conflicted copy 2027-01-04)",
    " (conflicted copy 2027-01-04 101010)",
    " (Conflicted copy Ada's phone 202701041010)",
]
SUFFIXES = [*CONFLICTS, " 2", " (1)", " copy", " - Copy (2)", "-DESKTOP-1A2B3C"]


def listed(vault):
    found, count = catalog.query(Project(vault, "shop"), lambda notes: (notes.newest(), len(notes.stamps)))
    assert count == len(found)
    return [note.path.removeprefix("chats/shop/") for note in found]


def searched(vault, words):
    found = hits.search({vault: Filters("shop")}, query.parse(words, date(2026, 4, 1)), 5).hits
    return [hit.path.removeprefix("chats/shop/") for hit in found]


@pytest.mark.parametrize("copy", [*(NAME + suffix for suffix in SUFFIXES), f"{NAME}-work", "old/Backup"])
def test_a_session_is_one_note_whatever_its_copy_is_called(machine, copy):
    write_note(machine.vault, f"{NAME}.md", note_text("Quokka done.", day=2, session_id=ID))
    write_note(machine.vault, f"{copy}.md", note_text("Quokka, quokka begun.", session_id=ID))
    assert listed(machine.vault) == searched(machine.vault, "quokka") == [f"{NAME}.md"]
    assert searched(machine.vault, "begun") == [f"{copy}.md"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_so_is_a_note_by_hand_and_a_project(machine, suffix):
    (machine.vault / "projects").mkdir(parents=True)
    for ending in ("", suffix):
        write_note(machine.vault, f"Plan{ending}.md", f"# Plan\n\nQuokka{ending}")
        (machine.vault / f"projects/shop{ending}.md").write_text("---\nremotes: [example.com/a/shop]\n---\n")
    assert listed(machine.vault) == searched(machine.vault, "quokka") == ["Plan.md"]
    assert [project.name for project in portfolio.projects_in(machine.vault)] == ["shop"]
    assert naming.listed_name(str(machine.vault), "example.com/a/shop") == "shop"


def test_names_that_only_look_like_copies_count(machine):
    names = ["Plan.md", "Plan 2.md", "Plan (merge conflicts).md", "Plan.conflict-rules.md"]
    for name in names:
        write_note(machine.vault, name, "Quokka.")
    assert sorted(listed(machine.vault)) == sorted(searched(machine.vault, "quokka")) == sorted(names)
    write_note(machine.vault, "a.md", "Other work.", "shop 2")
    assert [project.name for project in portfolio.projects_in(machine.vault)] == ["shop", "shop 2"]


@pytest.mark.parametrize(("published", "facts"), [("Plan.md", {}), (f"{NAME}.md", {"session_id": ID})])
def test_a_waiting_note_hides_the_published_one_until_it_goes(machine, published, facts):
    write_note(machine.vault, published, note_text("Quokka begun.", day=2, **facts))
    waiting = write_note(machine.vault, "unpublished/Plan.md", note_text("Quokka done.", **facts))
    assert listed(machine.vault) == searched(machine.vault, "quokka") == ["unpublished/Plan.md"]
    assert searched(machine.vault, "begun") == []
    waiting.unlink()
    assert listed(machine.vault) == searched(machine.vault, "begun") == [published]


def test_a_waiting_transcript_hides_only_the_published_transcript(machine):
    for name, word in (("a", "Quokka"), ("imported/a", "Wombat"), ("unpublished/imported/b", "Wombat")):
        write_note(machine.vault, f"{name}.md", note_text(word, session_id=ID))
    assert listed(machine.vault) == searched(machine.vault, "quokka") == ["a.md"]
    assert searched(machine.vault, "wombat") == ["unpublished/imported/b.md"]


def test_the_cached_brief_notices_a_waiting_note(machine):
    write_note(machine.vault, "unpublished/a.md", "One.")
    os.utime(machine.vault / "chats/shop/unpublished", (0, 0))
    before = cache.stamp(str(machine.vault), "shop")
    write_note(machine.vault, "unpublished/b.md", "Two.")
    assert cache.stamp(str(machine.vault), "shop") != before
