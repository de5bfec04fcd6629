"""A note that iCloud has evicted is missing, not deleted."""

import errno
import os
from pathlib import Path

import pytest

from vault_core.base import files, folders, icloud


def evict(file):
    """As macOS did before version 14. Returns what downloads it."""
    data, stub = file.read_bytes(), Path(icloud.stub_path(file))
    stub.write_bytes(b"bplist00")
    file.unlink()
    return lambda: (file.write_bytes(data), stub.unlink())


@pytest.fixture(params=["stub", "dataless"])
def evicting(request, monkeypatch):
    if request.param == "stub":
        return evict
    evicted, read = set(), files.read

    def failing(path, limit=-1):
        if str(path) in evicted:
            raise OSError(errno.EDEADLK, "Resource deadlock avoided", str(path))
        return read(path, limit)

    monkeypatch.setattr(files, "read", failing)
    monkeypatch.setattr(icloud, "is_dataless", lambda path: str(path) in evicted)
    return lambda file: evicted.add(str(file)) or evicted.clear


def deletions(machine):
    return machine.git(machine.vault, "log", "--format=", "--name-only", "--diff-filter=D")


def test_an_old_note_and_the_page_are_left_alone_while_new_notes_go_on(machine, here, shop, evicting):
    here.work(shop)
    (old,), page = machine.notes(), machine.vault / "projects/shop.md"
    old.write_text(old.read_text() + "\nAn edit that the catalog has not read.\n")
    evicting(old), evicting(page)
    stamp = files.stamp(page)
    here.work(shop, "Add the quokka exporter.", "The quokka exporter is written.")
    assert f"{old.name} is in iCloud" in here.cli("sync", cwd=shop)
    assert (deletions(machine), files.stamp(page)) == ("", stamp)
    assert "quokka" in machine.objects(machine.vault)


@pytest.mark.parametrize("moved_to", ["chats/shop", "chats/shop/older", "archive"])
def test_a_sessions_turns_wait_until_its_note_is_downloaded(machine, here, shop, evicting, moved_to):
    session = here.work(shop)
    (note,) = machine.notes()
    (machine.vault / moved_to).mkdir(exist_ok=True)
    note = note.rename(machine.vault / moved_to / note.name)
    note.write_text(note.read_text() + "\n## Mine\n\nMy own words.\n")
    download = evicting(note)
    here.end(here.turn(session, "Add the quokka exporter.", "The quokka exporter is written.", "quokka.py"))
    assert "is in iCloud" in here.cli("sync", cwd=shop)
    assert deletions(machine) == ""
    download()
    here.cli("sync", cwd=shop)
    assert here.code == 0
    assert "My own words." in note.read_text() and "quokka" in note.read_text()


def test_forget_removes_an_evicted_note(machine, here, shop):
    session = here.work(shop)
    evict(machine.notes()[0])
    here.cli("forget", session.id, "--yes", cwd=shop)
    assert (here.code, list(machine.vault.rglob("*.icloud"))) == (0, [])


def test_no_file_is_written_over_a_stub(machine):
    (file := machine.home / "CLAUDE.md").write_text("Mine")
    evict(file)
    with pytest.raises(OSError, match="not downloaded"):
        files.write(file, b"Ours")


def test_hooks_do_not_open_what_would_have_to_be_downloaded(machine, monkeypatch):
    monkeypatch.setattr(folders, "IS_MACOS", True)
    monkeypatch.setattr(icloud, "is_dataless", os.path.exists)
    (machine.home / "page.md").write_text("Text")
    assert (files.read(machine.home / "page.md"), files.names(machine.home)) == (b"Text", ["page.md"])
    monkeypatch.setattr(files, "may_download", False)
    assert (files.read(machine.home / "page.md"), files.names(machine.home)) == (None, [])


def test_names_and_paths_are_compared_as_macos_does(machine, monkeypatch):
    monkeypatch.setattr(folders, "IS_MACOS", True)
    (machine.home / "cafe\u0301.md").touch()
    assert files.names(machine.home) == ["caf\u00e9.md"]
    assert folders.is_within("/users/ada/Diary/day.md", "/Users/ada/diary")


def test_a_merge_waits_for_an_evicted_note(machine, here, shop):
    here.work(shop)
    here.work(machine.repository("store"))
    download = evict(next(machine.vault.glob("chats/store/*.md")))
    assert "is in iCloud" in here.cli("merge", "store", "shop", "--yes", cwd=shop)
    download()
    here.cli("merge", "store", "shop", "--yes", cwd=shop)
    assert [note.parent.name for note in machine.notes()] == ["shop", "shop"]
