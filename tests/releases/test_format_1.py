"""What the first release stored opens whole. make_format_1.py says what each session and word stands for."""

import json
from pathlib import Path

import pytest

from support import frozen

NEVER_SHARED = ("salary", "divorce", "audit", "penalty", "lawsuit", "diagnosis", "merger", "kestrel", "ibis")


@pytest.fixture
def release():
    with frozen.unpacked(Path(__file__).with_name("format_1.tar.xz")) as opened:
        yield opened


def turn(session, word):
    return session.turn(
        f"Fix the rounding of the {word} total.", f"The rounding of the {word} total is fixed."
    )


def resumed(ada, name, folder="shop"):
    session = frozen.session(ada, folder, name)
    session.start("resume")
    return session


def sync(ada):
    """It fails for as long as a note is held back."""
    result = ada.cli("sync", check=False)
    ada.settle()
    assert "Traceback" not in result.stderr
    return result


def notes(ada, session):
    paths = (path for vault in (ada.vault, ada.team_vault) for path in vault.glob("chats/**/*.md"))
    texts = (path.read_text() for path in paths if "imported" not in path.parts)
    return [text for text in texts if session.id in text]


def published(ada, team, name):
    """The session's notes at the remote's tip."""
    session_id = frozen.session(ada, "shop", name).id
    found = ada.git(team.remote, "grep", "-l", session_id, "main", check=False).splitlines()
    return [ada.git(team.remote, "show", path) for path in found if "/imported/" not in path]


def found_in(text, words):
    return [word for word in words if word in text]


def in_vaults(ada):
    return "\n".join(
        path.read_text() for vault in (ada.vault, ada.team_vault) for path in vault.rglob("*.md")
    )


def test_queued_work_and_the_unpushed_commit_arrive_once(release):
    ada, team = release
    waiting = {"unpushed": "marmot", "outbox": "gecko", "jobs": "narwhal"}
    assert found_in(team.everything(), waiting.values()) == []

    frozen.session(ada, "blog", "new").start()  # any worker takes the work up, with no command
    for name, word in waiting.items():
        (note,) = published(ada, team, name)
        assert word in note
    transcripts = [path.read_text() for path in ada.vault.glob("chats/blog/**/imported/*.md")]
    assert sorted(found_in(text, ("ibis", "kestrel")) for text in transcripts) == [["ibis"], ["kestrel"]]

    sync(ada)
    (note,) = published(ada, team, "unsaved")
    assert note.count("Waiting for the tapir contract.") == 1
    tip = ada.git(team.remote, "rev-parse", "main")
    sync(ada)
    assert ada.git(team.remote, "rev-parse", "main") == tip
    assert [len(published(ada, team, name)) for name in waiting] == [1, 1, 1]
    assert [path for path in team.files() if "conflict" in path] == []
    assert found_in(team.everything(), NEVER_SHARED) == []


def test_what_was_off_stays_off(release):
    ada, team = release
    turn(frozen.session(ada, "shop", "off"), "custody").end()
    turn(frozen.session(ada, "ledger", "off project"), "arrears").end()
    newcomer = frozen.session(ada, "ledger", "new")
    newcomer.start()
    turn(newcomer, "refund").end()
    turn(resumed(ada, "off span"), "puffin").end()
    sync(ada)

    (note,) = published(ada, team, "off span")
    assert "puffin" in note
    off = ("salary", "divorce", "custody", "audit", "penalty", "arrears", "refund")
    assert found_in(team.everything() + in_vaults(ada), off) == []


def test_what_was_withdrawn_forgotten_or_deleted_does_not_come_back(release):
    ada, team = release
    for name in ("withdrawn", "forgotten", "deleted"):
        turn(resumed(ada, name), "phoenix").end()
    ada.cli("import", "--transcripts", "--yes", check=False)
    sync(ada)
    ada.git(ada.team_vault, "push", "-q", "origin", "HEAD", check=False)

    assert "marmot" in team.everything()
    assert found_in(team.everything() + in_vaults(ada), ("lawsuit", "diagnosis", "phoenix")) == []
    assert "dodo" not in in_vaults(ada)
    assert published(ada, team, "deleted") == []


def test_a_running_session_carries_on_in_its_one_note(release):
    ada, team = release
    session = turn(frozen.session(ada, "shop", "running"), "toucan")
    (note,) = notes(ada, session)
    assert "toucan" in note
    assert "marmot" in team.everything()
    assert published(ada, team, "running") == []

    session.end()
    (note,) = published(ada, team, "running")
    assert "toucan" in note
    assert len(notes(ada, session)) == 1


def test_the_held_note_waits_until_it_is_released_and_then_no_problem_is_left(release):
    ada, team = release
    held = frozen.session(ada, "shop", "held")
    assert held.id[:8] in ada.cli("status", cwd=held.folder, check=False).stdout
    assert sync(ada).returncode == 1
    assert "marmot" in team.everything()
    assert "merger" not in team.everything()

    ada.cli("sync", "--release", "--yes")
    (note,) = published(ada, team, "held")
    assert "merger" in note
    assert len(notes(ada, held)) == 1
    assert sync(ada).returncode == 0


def test_settings_edits_and_saved_text_survive_an_upgrade_and_later_turns(release):
    ada, team = release
    ada.cli("install", "--yes", "--no-backfill")
    settings = json.loads((ada.claude / "settings.json").read_text())
    assert settings["model"] == "opus"
    assert "Bash(ls:*)" in settings["permissions"]["allow"]
    assert [len(settings["hooks"][event]) for event in ("SessionStart", "Stop", "SessionEnd")] == [1, 1, 1]

    own_words = {
        "edited": ("Corrected by hand.", "Ask accounting first."),
        "saved": ("Amounts are in cents",),
    }
    for name, words in own_words.items():
        turn(resumed(ada, name), "toucan").end()
        (note,) = published(ada, team, name)
        assert [note.count(text) for text in words] == [1] * len(words)
        assert "toucan" in note
    assert "Launch the spring catalogue" in frozen.session(ada, "shop", "new").start().brief
    assert ada.json("search", "kestrel", cwd=ada.home / "code/blog")


def test_import_keeps_the_conversations_of_its_sessions_but_no_turn_that_was_off(release):
    ada, _ = release
    ada.cli("import")
    ada.settle()
    texts = {path: path.read_text() for path in ada.state.glob("conversations/*/*.md")}
    private = "".join(text for path, text in texts.items() if path.parent.name == "private")
    shared = "".join(text for path, text in texts.items() if path.parent.name != "private")
    assert found_in(private, NEVER_SHARED) == ["merger", "kestrel", "ibis"]
    assert found_in(shared, ["marmot", "otter", *NEVER_SHARED]) == ["marmot", "otter"]
