import itertools
import json
import shutil

import pytest

from support.sessions import work, write_note
from vault_core.base import files
from vault_core.notes import layout
from vault_core.notes.layout import Project
from vault_core.scope.resolve import Scope
from vault_core.state import jobs, registry
from vault_features import project_names
from vault_features.merging import moving
from vault_features.wiring import core

OLD = "git@example.com:acme/old.git"


@pytest.fixture
def shop(machine):
    return machine.repository("code/shop", "git@example.com:acme/shop.git")


@pytest.fixture
def old(machine):
    return machine.repository("code/old", OLD)


def add(here, folder, word):
    return here.work(folder, f"Add the {word} exporter.", f"The {word} exporter is written.")


def merge(here, *names):
    said = here.cli("merge", *(names or ("old", "shop")), "--yes", cwd=here.machine.home)
    assert here.code == 0, said
    core.work_in_background()
    return said


def share(here, team, *folders):
    for folder in folders:
        here.cli("scope", "shared", team.remote, "--yes", cwd=folder)


def test_everything_moves_and_the_folders_and_remotes_follow(here, machine, shop, old):
    add(here, shop, "wombat")
    moved = add(here, old, "quokka")
    here.cli("import", "--transcripts", cwd=old)
    here.cli("remember", "Always run the linter", cwd=old)
    here.cli("init", "--goal", "Ship the exporter", "--yes", "--no-graphify", cwd=old)
    merge(here)
    assert list(machine.vault.glob("*/old*")) == []
    assert "projects/old" not in moved.note().read_text()
    assert len(list(machine.vault.glob("chats/shop/imported/*.md"))) == 2
    assert [(one["text"], one["status"]) for one in json.loads(here.cli("lessons", "--json", cwd=shop))] == [
        ("Always run the linter", "active")
    ]
    assert "Ship the exporter" in here.cli("resume", cwd=shop)
    assert "quokka" in here.cli("search", "quokka", cwd=shop)
    assert machine.git(machine.vault, "status", "--porcelain") == ""
    assert len(registry.load()["projects"]) == 1
    clone = machine.repository("clone", OLD)
    assert [add(here, folder, "okapi").note().parent.name for folder in (old, clone, shop)] == ["shop"] * 3
    here.cli("forget", moved.id, "--yes", cwd=shop)
    assert "quokka" not in machine.objects(machine.vault)


def test_the_question_lists_the_files_and_no_answer_changes_nothing(here, shop, old):
    add(here, shop, "wombat")
    note = add(here, old, "quokka").note()
    said = here.cli("merge", "old", "shop", cwd=shop)
    assert (here.code, note.exists()) == (1, True)
    assert note.name in said and "--yes" in said


@pytest.mark.parametrize(("names", "error"), [(("ol", "shop"), "no project"), (("shop", "."), "both names")])
def test_a_part_of_a_name_and_one_project_twice_are_refused(here, shop, old, names, error):
    add(here, shop, "wombat")
    add(here, old, "quokka")
    assert error in here.cli("merge", *names, "--yes", cwd=shop)


def test_no_text_is_overwritten(here, machine, shop, old):
    for folder in (shop, old):
        here.cli("init", "--goal", f"Goal of {folder.name}", "--yes", "--no-graphify", cwd=folder)
        write_note(machine.vault, "ideas.md", f"Ideas for {folder.name}\n", folder.name)
    (machine.vault / "chats/old/sketch.png").write_bytes(b"\x89PNG\0")
    merge(here)
    texts = "".join(path.read_text() for path in machine.vault.glob("[cp]*/**/*.md"))
    assert all(f"{kind} {name}" in texts for kind in ("Goal of", "Ideas for") for name in ("shop", "old"))
    assert (machine.vault / "chats/shop/sketch.png").read_bytes() == b"\x89PNG\0"
    assert "ideas" not in machine.git(machine.vault, "ls-files")


def test_a_page_with_properties_of_its_own_is_kept_whole(here, machine, shop, old):
    add(here, shop, "wombat")
    add(here, old, "quokka")
    page = machine.vault / "projects/old.md"
    text = page.read_text().replace("---\n", "---\nclient: Acme\n", 1) + "\n## Contacts\n\nAsk Bo.\n"
    page.write_text(text)
    merge(here)
    assert (machine.vault / "projects/shop/old.md").read_text() == text
    assert "Ask Bo." in (machine.vault / "projects/shop.md").read_text()


def test_a_goal_that_a_session_saved_can_still_be_forgotten(here, machine, shop, old):
    here.cli("init", "--goal", "Ship the shop", "--yes", "--no-graphify", cwd=shop)
    note = machine.json("save", cwd=old, stdin="## Goal\nHide the quokka\n")["path"]
    merge(here)
    here.cli("forget", note, "--yes", cwd=shop)
    assert "quokka" not in machine.objects(machine.vault)
    assert machine.files_with("quokka") == []


def test_a_running_session_goes_on_in_its_moved_note(here, machine, shop, old):
    add(here, shop, "wombat")
    session = here.turn(here.begin(old), "Add the quokka exporter.", "The quokka exporter is written.")
    merge(here)
    here.end(here.turn(session, "Add the okapi importer.", "The okapi importer is written."))
    assert session.note().parent.name == "shop" and "okapi" in session.note().read_text()
    assert machine.git(machine.vault, "status", "--porcelain") == ""


def test_a_folder_without_git_or_notes_is_merged_by_its_path(here, machine, shop):
    add(here, shop, "wombat")
    (plain := machine.home / "scratch").mkdir()
    merge(here, plain, "shop")
    assert add(here, plain, "okapi").note().parent.name == "shop"
    assert Scope(str(shop)).key == Scope(str(plain)).key


@pytest.mark.parametrize("off_one", ["shop", "old"])
def test_off_wins(here, machine, shop, old, off_one):
    add(here, shop, "wombat")
    add(here, old, "quokka")
    here.cli("off", "--project", cwd=machine.home / "code" / off_one)
    merge(here)
    assert Scope(str(shop)).off and Scope(str(old)).off


@pytest.mark.parametrize("names", [("old", "shop"), ("shop", "old")])
def test_private_wins_and_nothing_is_shared(here, machine, shop, old, team, names):
    share(here, team, shop)
    add(here, shop, "wombat")
    add(here, old, "quokka")
    running = here.turn(here.begin(shop), "Add the okapi importer.", "The okapi importer is written.")
    published = team.everything()
    merge(here, *names)
    here.end(running)
    for folder in (shop, old):
        add(here, folder, "later")
    here.cli("sync", cwd=shop)
    assert team.everything() == published
    assert [note.parent.name for note in machine.notes()] == [names[1]] * 5


def test_a_running_shared_session_goes_to_the_private_vault_that_was_chosen(here, machine, shop, old, team):
    share(here, team, shop)
    here.cli("scope", "private", client := machine.home / "client", "--yes", cwd=old)
    running = here.turn(here.begin(shop), "Add the okapi importer.", "The okapi importer is written.")
    merge(here, old, shop)
    assert "okapi" in here.end(running).note(client).read_text()
    assert machine.notes() == []


def test_in_one_team_vault_the_notes_move_for_everyone(here, machine, shop, old, team):
    share(here, team, shop, old)
    bo = team.member("Bo", checkout="old", origin=OLD)
    work(bo, bo.shop)
    add(here, shop, "wombat")
    add(here, old, "quokka")
    write_note(machine.home / "code/team", "diary.md", "My salary.\n", "old")
    merge(here)
    assert [path.split("/")[1] for path in team.notes()] == ["shop"] * 3
    assert not team.got("salary")
    bo.cli("sync")
    work(bo, bo.shop, "the tax")
    assert [path.split("/")[1] for path in team.notes()] == ["shop"] * 4


def test_a_vault_that_was_once_a_teams_is_left_as_it_is(here, machine, shop, old, team):
    share(here, team, shop, old)
    for folder in (shop, old):
        add(here, folder, folder.name)
    for folder in (shop, old):
        here.cli("scope", "private", "--yes", "--copy", cwd=folder)
    before = machine.notes(machine.home / "code/team")
    merge(here)
    assert machine.notes(machine.home / "code/team") == before != []


def test_a_marker_that_needs_no_answer_does_not_share_what_was_merged(here, machine, shop, old, team):
    add(here, shop, "wombat")
    add(here, old, "quokka")
    merge(here)
    bo = team.member("Bo")
    work(bo, bo.shop)
    share(here, team, machine.repository("code/other", "git@example.com:acme/other.git"))
    shutil.copytree(bo.shop / ".claude", shop / ".claude")
    add(here, shop, "okapi")
    add(here, old, "salary")
    assert not team.got("salary")


def test_a_merged_repository_with_no_remote_stays_when_the_project_is_shared(here, machine, shop, team):
    machine.commit(tools := machine.repository("code/tools"), "tool.py", "Add a tool")
    add(here, shop, "wombat")
    add(here, tools, "quokka")
    merge(here, "tools", "shop")
    share(here, team, shop)
    add(here, tools, "okapi")
    assert team.got("okapi")


def test_what_finder_left_does_not_keep_the_old_folder(here, machine, shop, old):
    add(here, shop, "wombat")
    (add(here, old, "quokka").note().parent / ".DS_Store").touch()
    merge(here)
    assert not (machine.vault / "chats/old").exists()


def test_two_spellings_of_one_folder_lose_nothing(here, machine, shop, monkeypatch):
    """As on a disk that ignores letter case. Links stand in for that, so they are let through."""
    note = add(here, shop, "wombat").note()
    (sketch := note.with_name("sketch.png")).write_bytes(b"\x89PNG\0")
    (machine.vault / "chats/Shop").symlink_to("shop")
    monkeypatch.setattr(layout, "inside", lambda vault, path: vault / path)
    with core.locked() as sessions:
        moving.move(sessions, Project(machine.vault, "shop"), Project(machine.vault, "Shop"))
    assert sorted(note.parent.iterdir()) == [note, sketch]


def test_other_sessions_are_served_while_a_long_merge_runs(here, machine, shop, old, monkeypatch):
    add(here, shop, "wombat")
    first, _, last = (add(here, old, word) for word in ("quokka", "okapi", "tapir"))
    running = here.begin(old)
    move_files, seen = moving._move_files, []

    def with_jobs(*args):
        seen.append(any("ibis" in note.read_text() for note in machine.notes()))
        move_files(*args)
        if len(seen) == 1:
            running.transcript.prompt("Add the ibis exporter.").edit("app.py").reply("It is written.")
            payload = {"session_id": running.id, "transcript_path": str(running.transcript.path)}
            jobs.add(jobs.STOP, json.dumps(payload | {"cwd": str(old)}).encode())
            for session in (first, last):  # one note has moved, and one has yet to
                jobs.request(jobs.OFF, session.id, str(old))

    monkeypatch.setattr(moving, "_FILES_AT_ONCE", 1)
    monkeypatch.setattr(moving, "_move_files", with_jobs)
    merge(here)
    here.end(running)
    assert seen[:2] == [False, True]
    assert [note.parent.name for note in machine.notes()] == ["shop"] * 3
    assert "quokka" not in machine.objects(machine.vault) and "tapir" not in machine.objects(machine.vault)
    assert machine.git(machine.vault, "status", "--porcelain") == ""


class Killed(BaseException):
    pass


def test_a_merge_that_is_killed_at_any_write_is_finished_by_the_next_process(
    here, machine, shop, old, monkeypatch, tmp_path
):
    add(here, shop, "wombat")
    session = add(here, old, "quokka")
    here.cli("remember", "Always run the linter", cwd=old)
    shutil.copytree(machine.home, tmp_path / "before", symlinks=True)
    write, plan, kills = files.write, machine.state / "merge.json", 0
    for fatal in itertools.count():
        writes = itertools.count()

        def dying(path, *args, fatal=fatal, writes=writes, **options):
            if plan.exists() and str(machine.cache) not in str(path) and next(writes) >= fatal:
                raise Killed
            write(path, *args, **options)

        with monkeypatch.context() as patch:
            patch.setattr(files, "write", dying)
            try:
                merge(here)
                break
            except Killed:
                kills += 1
        core.catch_up()
        assert list(machine.vault.glob("*/old*")) == [] and len(machine.notes()) == 2
        assert session.note().parent.name == Scope(str(old)).name == "shop"
        assert '"active"' in here.cli("lessons", "--json", cwd=shop)
        assert machine.git(machine.vault, "status", "--porcelain") == ""
        for folder in (machine.vault, machine.state):
            shutil.rmtree(folder)
            shutil.copytree(tmp_path / "before" / folder.relative_to(machine.home), folder)
    assert kills > 5


def test_projects_with_one_history_are_suggested(here, machine, shop):
    machine.git(machine.home, "clone", "-q", shop, "store")
    machine.git(machine.home / "store", "remote", "set-url", "origin", "git@example.com:acme/store")
    add(here, shop, "wombat")
    add(here, machine.home / "store", "quokka")
    assert project_names.likely_duplicates() == [("store", "shop")]
