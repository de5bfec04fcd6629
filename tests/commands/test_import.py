import json
import shutil
import time
from datetime import UTC, datetime, timedelta

import pytest

from support.past import full_transcripts, more, past, vault_text
from support.sessions import Session, begin, opening, work
from vault_core.state import jobs
from vault_features.wiring import core

# Dies just before the Nth file is put in place.
KILLED_AT = """
import itertools, os, sys
from vault_commands.main import main
count, limit = itertools.count(), int(sys.argv.pop())
sys.addaudithook(lambda event, _: event == "os.rename" and next(count) == limit and os.kill(os.getpid(), 9))
sys.exit(main())
"""


def projects(machine):
    return sorted(note.parent.name for note in machine.notes())


def test_install_backfills_so_that_the_first_session_has_a_brief(machine, shop):
    past(machine, shop)
    machine.install("--no-backfill")
    assert not machine.notes()
    assert "shop: 1 note" in machine.install().stdout
    assert "cart total" in opening(machine, shop).brief


def test_notes_go_to_their_projects_in_one_commit_without_todays_head(machine, shop):
    (shop / "src").mkdir()
    session = past(machine, shop)
    past(machine, shop / "src")
    past(machine, machine.repository("blog"))
    machine.cli("import")
    assert projects(machine) == ["blog", "shop", "shop"]
    assert session.note().name == f"2026-03-04-10-30-{session.id[:8]}.md"
    assert "commit:" not in session.note().read_text()
    assert machine.git(machine.vault, "rev-list", "--count", "HEAD") == "1"
    assert machine.git(machine.vault, "status", "--porcelain") == ""


def test_a_dry_run_says_what_an_import_does_and_writes_nothing(machine, shop):
    past(machine, shop)
    planned = machine.json("import", "--transcripts", "--dry-run")
    assert not machine.vault.exists()
    assert not machine.state.exists()
    assert machine.json("import", "--transcripts") == planned | {"dry_run": False}
    assert len(planned["notes"]) == len(planned["transcripts"]) == 1


def test_only_a_session_that_has_grown_is_done_again_and_edits_survive(machine, shop):
    session = past(machine, shop)
    past(machine, shop, "the tax")
    machine.cli("import")
    assert "Nothing new" in machine.cli("import").stdout
    session.note().write_text(session.note().read_text() + "\n## Mine\n\nAsk Bob.\n")
    more(session, "the discount")
    assert machine.json("import")["notes"] == [{"session_id": session.id, "project": "shop"}]
    assert "Ask Bob." in session.note().read_text()
    assert "discount" in session.note().read_text()


def test_deleted_and_forgotten_notes_do_not_come_back(machine, shop):
    deleted, forgotten = past(machine, shop), past(machine, shop)
    machine.cli("import")
    deleted.note().unlink()
    machine.cli("forget", forgotten.id, "--yes", cwd=shop)
    shutil.rmtree(machine.cache)
    machine.cli("import", "--transcripts")
    more(deleted, "the tax"), more(forgotten, "the tax")
    machine.cli("import", "--transcripts", "--force")
    assert vault_text(machine.vault) == ""


def test_running_and_empty_sessions_get_no_note(machine, shop):
    more(begin(machine, shop), "the tax")
    Session(machine, shop).transcript.title("Nothing")
    assert machine.json("import", "--transcripts")["failed"] == []
    assert vault_text(machine.vault) == ""


def test_turns_made_while_off_are_not_imported_from_a_session_or_its_fork(machine, shop):
    session = begin(machine, shop)
    session.slash("off")
    session.turn("Work out my salary.", "Your salary is fine.").slash("on")
    session.turn("Fix the cart.", "The cart is fixed.").end()
    fork = Session(machine, shop)
    fork.transcript = session.transcript.fork(fork.transcript.path, fork.id)
    more(fork, "the tax")
    machine.cli("import", "--transcripts")
    assert "salary" not in vault_text(machine.vault)
    (forked,) = (path.read_text() for path in full_transcripts(machine.vault) if fork.id[:8] in path.name)
    assert "the tax" in forked
    assert "cart" not in forked + fork.note().read_text()


def test_a_projects_off_period_holds_for_turns_that_no_hook_saw(machine, shop):
    spanning = past(machine, shop, start=None)
    machine.cli("off", "--project", cwd=shop)
    more(spanning, "my salary"), past(machine, shop, "my salary", start=None)
    machine.cli("import", "--transcripts")
    assert vault_text(machine.vault) == ""
    machine.cli("on", "--project", cwd=shop)
    more(spanning, "the tax")
    machine.cli("import", "--transcripts")
    assert "the tax" in vault_text(machine.vault)
    assert "cart total" in vault_text(machine.vault)
    assert "salary" not in vault_text(machine.vault)


@pytest.mark.parametrize("place", ["shop/.claude/worktrees/tax", "shop/.worktrees/3", "shop-tax"])
def test_a_removed_worktree_belongs_to_its_repository(machine, shop, place):
    past(machine, shop)
    machine.git(shop, "worktree", "add", "-qb", "tax", machine.home / place)
    session = past(machine, machine.home / place, branch="tax")
    machine.git(shop, "worktree", "remove", machine.home / place)
    machine.cli("import")
    assert projects(machine) == ["shop", "shop"]
    assert "- `app.py`" in session.note().read_text()


def test_a_deleted_worktree_that_git_still_lists_belongs_to_its_repository(machine, shop):
    past(machine, shop)
    machine.git(shop, "worktree", "add", "-qb", "tax", machine.home / "elsewhere")
    past(machine, machine.home / "elsewhere/src", branch="tax")
    shutil.rmtree(machine.home / "elsewhere")
    machine.cli("import")
    assert projects(machine) == ["shop", "shop"]


def test_subfolders_of_a_deleted_repository_are_one_project_and_its_neighbours_are_not(machine):
    past(machine, machine.home / "gone", branch="HEAD")
    for folder in ("gone/shop", "gone/shop/src/api", "gone/blog/.worktrees/3", "gone/wiki/docs"):
        past(machine, machine.home / folder)
    (Session(machine, machine.home / "gone/wiki").transcript.path.parent / "memory").mkdir()
    machine.cli("import")
    assert projects(machine) == ["blog", "gone", "shop", "shop", "wiki"]


def test_a_folder_that_is_gone_does_not_take_a_living_projects_name(machine, shop):
    past(machine, machine.home / "old/shop", session_id="00000000")
    living = past(machine, shop)
    machine.cli("import")
    assert living.note().parent.name == "shop"
    assert projects(machine) == ["shop", "shop-old"]


def test_a_bad_transcript_is_named_and_the_rest_go_on(machine, shop):
    bad = Session(machine, shop, session_id="00000000").transcript.path
    bad.write_bytes(b"\xff\x00 not JSON\n")
    past(machine, shop)
    result = machine.cli("import", check=False)
    assert result.returncode == 1
    assert bad.name in result.stderr
    assert projects(machine) == ["shop"]


def test_an_import_killed_at_any_write_is_finished_by_the_next(machine, shop):
    past(machine, shop)
    for limit in range(0, 100, 4):
        for folder in (machine.vault, machine.state):
            shutil.rmtree(folder, ignore_errors=True)
        if not machine.python(KILLED_AT, "import", "--transcripts", limit, check=False).returncode:
            break
        machine.cli("import", "--transcripts")
        assert len(machine.notes()) == len(full_transcripts(machine.vault)) == 1
        assert "full_transcript" in machine.notes()[0].read_text()
        assert machine.git(machine.vault, "status", "--porcelain") == "", limit
    assert limit > 12


def test_an_import_commits_what_an_earlier_one_could_not(machine, shop):
    past(machine, shop)
    machine.git(machine.home, "config", "--global", "commit.gpgsign", "true")
    machine.git(machine.home, "config", "--global", "gpg.program", "false")
    failed = machine.cli("import", check=False)
    assert failed.returncode == 1 and "saved but not committed" in failed.stderr
    machine.settle()
    assert machine.git(machine.vault, "status", "--porcelain")
    machine.git(machine.home, "config", "--global", "commit.gpgsign", "false")
    machine.cli("import")
    assert machine.git(machine.vault, "status", "--porcelain") == ""


def test_project_and_vault_dir_choose_what_and_where(machine, shop):
    past(machine, shop), past(machine, machine.repository("blog"))
    assert "try blog, shop" in machine.cli("import", "--project", "wiki", check=False).stderr
    flags = ("import", "--transcripts", "--project", "Blog", "--vault-dir", "archive")
    assert "--yes" in machine.cli(*flags, check=False).stderr
    machine.cli(*flags, "--yes")
    assert [path.parent.name for path in machine.notes(machine.home / "archive")] == ["blog"]
    assert len(full_transcripts(machine.home / "archive")) == 1
    assert not machine.notes()


def test_nothing_reaches_the_team_without_share(team):
    ada = team.member()
    past(ada, ada.shop, start=datetime.now(UTC) + timedelta(seconds=5))  # after the consent
    assert "--share" in ada.cli("import", "--transcripts", "--yes").stdout
    ada.cli("import", "--transcripts", "--share", "--dry-run")
    assert ada.cli("import", "--vault-dir", ada.team_vault, "--yes", check=False).returncode == 1
    ada.cli("sync")
    assert "cart total" not in team.everything()
    ada.cli("import", "--share")
    ada.settle()
    assert len(team.notes()) == 1
    ada.cli("import", "--transcripts", "--share")
    ada.settle()
    assert len(team.notes()) == 2
    assert ada.json("import", "--transcripts")["unshared"] == []


def test_share_leaves_out_sessions_that_the_hooks_saved_as_private(team):
    ada = team.member(join=False)
    work(ada, ada.shop, "my salary")
    past(ada, ada.shop)
    team.join(ada)
    ada.cli("import", "--transcripts", "--share")
    ada.cli("sync")
    assert not team.got("salary")


def test_a_shared_session_that_grew_unseen_is_asked_about_again(team):
    ada = team.member()
    session = work(ada, ada.shop)
    session.transcript.raw({"type": "cost-state"})
    assert ada.json("import")["unshared"] == []
    ada.cli("import", "--transcripts", "--share")
    time.sleep(1)  # a note's dates are in seconds
    more(session, "the tax")
    assert len(ada.json("import", "--transcripts", "--yes")["unshared"]) == 2
    assert "no hook saw" in ada.cli("sync", check=False).stdout
    assert not team.got("the tax")
    assert "the tax" in session.note().read_text()
    ada.cli("import", "--transcripts", "--share")
    ada.settle()
    assert "the tax" in session.note(ada.team_vault).read_text()
    assert "the tax" in full_transcripts(ada.team_vault)[0].read_text()


def test_a_live_sessions_job_is_done_between_two_steps_of_an_import(machine, shop):
    session = more(Session(machine, shop), "the tax")
    payload = {"session_id": session.id, "transcript_path": str(session.transcript.path), "cwd": str(shop)}
    with core.locked():
        jobs.add("Stop", json.dumps(payload).encode())
    machine.settle()
    assert "the tax" in session.note().read_text()


def test_only_force_refills_a_wiped_vault(machine, shop):
    work(machine, shop)
    work(machine, shop, "tax")
    shutil.rmtree(machine.vault)
    machine.cli("import")
    assert machine.notes() == []
    machine.cli("import", "--force")
    assert len(machine.notes()) == 2


def test_an_import_that_names_no_project_does_not_hold_a_shared_session_back(team, here):
    ada = team.member()
    here.work(ada.repository("diary"))
    session = here.turn(here.begin(ada.shop), "Fix the cart.", "The cart is fixed.")
    assert "held back" not in here.cli("import", cwd=ada.shop, session=session)
    assert here.cli("import", "--project", "x", cwd=ada.shop, session=session).count("held back") == 1
