import shutil
from datetime import UTC, datetime, timedelta

import pytest

from vault_core.brief.opening import Opening
from vault_core.state import jobs


@pytest.fixture
def acme(machine):
    for name in ("api", "web"):
        machine.repository(f"acme/{name}", f"git@example.com:acme/{name}.git")
    return machine.home / "acme"


def hours_ago(hours):
    return datetime.now(UTC) - timedelta(hours=hours)


def from_parent(here, acme, word="quokka", edit="api/export.py"):
    session = here.begin(acme, start=hours_ago(2))
    return here.end(here.turn(session, f"Add the {word} exporter.", f"The {word} exporter is written.", edit))


def brief(folder):
    """From the cache, as it is before a start's worker has run."""
    return Opening("new", str(folder), "startup").brief()


def answers(here, folder, **options):
    commands = (["resume"], ["why", "export.py"], ["search", "exporter"])
    return [here.cli(*command, cwd=folder, **options) for command in commands]


def test_commands_find_it_in_a_repository_that_has_had_no_session(here, acme):
    from_parent(here, acme)
    from_parent(here, acme, "wombat", "export.py")
    assert [("quokka" in text, "wombat" in text) for text in answers(here, acme / "api")] == [
        (True, False)
    ] * 3
    assert "quokka" not in "".join(answers(here, acme / "web"))


def test_the_brief_has_the_latest_work_from_either_folder(here, acme):
    from_parent(here, acme)
    here.end(here.begin(acme / "api"))
    assert "quokka" in brief(acme / "api")
    here.work(acme / "api", "Add the wombat importer.", "The wombat importer is written.", start=hours_ago(1))
    assert "wombat" in brief(acme / "api")
    session = here.turn(here.begin(acme), "Add a web page.", "The page is there.", "web/page.py")
    here.turn(session, "Add the okapi exporter.", "The okapi exporter is written.", "api/okapi.py")
    assert "okapi" in brief(acme / "api")


def test_a_session_that_only_committed_there_is_found(here, acme):
    for name in ("api", "web"):
        here.end(here.begin(acme / name))
    commit = here.machine.commit(acme / "api", "export.py", "Add the quokka exporter")
    session = here.begin(acme)
    session.transcript.prompt("Commit the quokka exporter.").bash(
        'git -C api commit -am "Add the quokka exporter"',
        f"[main {commit[:7]}] Add the quokka exporter\n 1 file changed, 1 insertion(+)",
    )
    session.transcript.reply("The quokka exporter is committed.")
    here.end(here.hook(session, jobs.STOP))
    assert all("quokka" in text for text in [brief(acme / "api"), *answers(here, acme / "api")])
    assert "quokka" not in brief(acme / "web") + "".join(answers(here, acme / "web"))


def test_a_forgotten_note_leaves_the_repositorys_brief(here, acme):
    here.end(here.begin(acme / "api"))
    session = from_parent(here, acme)
    assert "quokka" in brief(acme / "api")
    here.cli("forget", session.id, "--yes", cwd=acme)
    assert here.machine.files_with("quokka") == []


def test_forgetting_the_repository_keeps_the_parents_note(here, acme):
    session = from_parent(here, acme)
    here.work(acme / "api")
    here.cli("forget", "--project", "--yes", cwd=acme / "api")
    assert here.machine.notes() == [session.note()]


def test_the_brief_comes_back_after_the_caches_are_deleted(here, acme):
    here.end(here.begin(acme / "api"))
    from_parent(here, acme)
    shutil.rmtree(here.machine.cache)
    assert Opening("new", str(acme / "api"), "startup").is_behind()
    here.begin(acme / "api")
    assert "quokka" in brief(acme / "api")


def test_a_private_session_reaches_neither_a_shared_repositorys_sessions_nor_its_team(here, acme, team):
    here.cli("scope", "shared", team.remote, "--yes", cwd=acme / "api")
    here.work(acme / "api")
    from_parent(here, acme)
    session = here.begin(acme / "api")
    assert "quokka" not in brief(acme / "api") + "".join(answers(here, acme / "api", session=session))
    assert not team.got("quokka")
    assert "quokka" in here.cli("search", "exporter", "--private", cwd=acme / "api")
