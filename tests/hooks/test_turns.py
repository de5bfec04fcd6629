"""Consent is decided for each turn, by where it ran, what it edited and showed, and whether a hook saw it."""

import json
import subprocess

import pytest

from support import secrets
from support.past import full_transcripts
from support.sessions import Session, begin, opening, salary, work


@pytest.fixture
def ada(team):
    """A member of the team who has a private project too."""
    ada = team.member()
    ada.diary = ada.repository("diary")
    return ada


def moves(transcript, folder):
    transcript.cwd = str(folder)
    transcript.edit("pay.py")


WAYS_TO_WORK_THERE = [
    moves,
    lambda transcript, folder: transcript.edit(folder / "new/pay.py"),
    lambda transcript, folder: transcript.bash(f"cd '{folder}' && make"),
    lambda transcript, folder: transcript.bash("echo 1 >> ~/diary/pay.txt"),
    lambda transcript, folder: transcript.bash('cd .. && cd "${HOME}" && cd diary && make'),
    lambda transcript, folder: transcript.bash(f"sed -i s/a/b/ {folder}/app.py"),
    lambda transcript, folder: transcript.tool(
        "Bash", {"command": "cd ../../diary; make", "run_in_background": True}
    ),
    lambda transcript, folder: transcript.bash("cd ../.. && git -C diary commit -am Pay"),
    lambda transcript, folder: transcript.bash("python3 - <<E\nopen('../../diary/a.py', 'w')\nE"),
    lambda transcript, folder: transcript.subagent("helper").edit(folder / "pay.py"),
]


def salary_turn(session, how, folder):
    transcript = session.transcript
    how(transcript.prompt("Work out my salary."), folder)
    transcript.reply("Your salary is fine.").cwd = str(session.folder)
    session.hook("Stop", last_assistant_message="Your salary is fine.", prompt_id=transcript.prompt_id)
    return session


def test_a_turn_in_a_project_that_is_off_is_left_out_and_the_rest_is_published(team, ada):
    ada.cli("off", "--project", cwd=ada.diary)
    session = begin(ada, ada.shop).turn("Fix the cart.", "The cart is fixed.")
    for number, how in enumerate(WAYS_TO_WORK_THERE):
        salary_turn(session, how, ada.diary)
        assert ada.files_with("salary") == [], number
        session.turn("Add tax.", f"Tax {number} is added.")
        assert f"Tax {number} is added." in session.note(ada.team_vault).read_text()
    session.end()
    assert team.got(f"Tax {number} is added.")
    assert not team.got("salary")


@pytest.mark.parametrize("how", WAYS_TO_WORK_THERE[:2])
def test_a_turn_in_a_private_project_holds_a_shared_session_back(team, ada, how):
    work(ada, ada.shop)
    session = salary_turn(begin(ada, ada.shop), how, ada.diary).end()
    assert "salary" in session.note().read_text()
    assert "also worked in a project" in opening(ada, ada.shop).message
    assert not team.got("salary")
    ada.cli("sync", "--release")
    assert team.got("salary")


def test_scratch_plan_and_memory_files_and_projects_of_the_same_team_do_not_count(team, ada, tmp_path):
    api = ada.repository("code/api", "git@example.com:acme/api.git")
    ada.cli("scope", "shared", "../team", "--yes", cwd=api)
    ada.git(ada.home, "init", "-q", ada.claude)
    session = begin(ada, ada.shop)
    session.transcript.prompt("Fix the cart.")
    for path in (tmp_path / "try.py", ada.claude / "plans/a.md", api / "app.py", ada.team_vault / "a.md"):
        session.transcript.edit(path)
    session.transcript.bash("make > /dev/null; sed -n 1p ../../diary/app.py; vaultline resume 2>&1 | head")
    session.transcript.commit("abc1234", "Mention ~/vault in the docs").reply("The cart is fixed.")
    session.end()
    assert team.got("Fix the cart.")


def test_a_command_that_may_change_another_of_the_users_projects_holds_the_session_back(team, ada):
    work(ada, ada.diary), work(ada, ada.shop)
    salary_turn(
        begin(ada, ada.shop), lambda turn, folder: turn.bash(f"ruff format {folder}/a.py"), ada.diary
    ).end()
    assert not team.got("salary")


def test_a_background_subagents_work_belongs_to_the_turn_that_asked_for_it(team, ada):
    ada.cli("off", "--project", cwd=ada.diary)
    session = begin(ada, ada.shop)
    helper = session.transcript.prompt("Work out my salary.").subagent("helper")
    session.transcript.reply("It is running.")
    session.turn("Add tax.", "Tax is added.")
    helper.edit(ada.diary / "pay.py")
    session.turn("Add coupons.", "Coupons work.").end()
    assert team.got("Coupons work.")
    assert not team.got("salary")


def test_claude_cannot_widen_consent_unless_the_user_typed_that_command(team, ada):
    session = salary(begin(ada, ada.shop))
    work(ada, ada.diary)
    session.slash("list")
    session.slash("sync", check=False)
    session.transcript.prompt("Carry on.")
    for command in (["sync", "--release"], ["scope", "shared", "--yes", "--copy"], ["import", "--share"]):
        assert "only the user" in ada.cli(*command, cwd=ada.shop, env=session.env, check=False).stderr
    session.slash("sync", "--release")
    assert team.got("salary")


@pytest.mark.parametrize("how", ["read", "written", "typed"])
def test_a_secret_from_an_env_file_or_the_shell_is_not_repeated(machine, shop, how):
    line = f"DB_PASS{'WORD'}=" + (value := "Blu" + "eFern42x")
    transcript = (session := begin(machine, shop)).transcript.prompt("Fix the login.")
    if how == "read":
        transcript.bash("cat .env", line)
    elif how == "written":
        transcript.tool("Write", {"file_path": f"{shop}/.env", "content": line})
    else:
        transcript.user(f"<bash-input>export {line}</bash-input>")
    assert "[redacted]" in session.turn("Try it.", f"The login works with {value} now.").note().read_text()


def test_a_turn_that_enters_an_off_project_after_it_was_first_saved_is_taken_out(machine, shop):
    machine.cli("off", "--project", cwd=(secret := machine.repository("secret")))
    session = begin(machine, shop)
    session.transcript.prompt("Work out my salary.").edit("app.py")
    session.hook("PreCompact")
    assert machine.files_with("salary")
    session.transcript.edit(secret / "pay.py").reply("It is fine.")
    session.end()
    assert machine.files_with("salary") == []


@pytest.mark.parametrize("ended", [True, False])
def test_turns_with_hooks_disabled_are_recorded_privately_and_shared_only_on_request(team, ada, ended):
    session = begin(ada, ada.shop).turn("Fix the cart.", "The cart is fixed.")
    session.end() if ended else ada.cli("sync")
    session.env["VAULTLINE_DISABLE"] = "1"
    salary(session)
    del session.env["VAULTLINE_DISABLE"]
    session.start("resume")
    session.end()
    assert not team.got("salary")
    assert "salary" in session.note().read_text()
    ada.cli("import", "--share")
    ada.settle()
    assert team.got("salary")


def test_a_crash_is_published_but_not_what_follows_it_with_no_hooks(team, ada):
    with subprocess.Popen(["sleep", "60"]) as client:
        crashed, resumed = begin(ada, ada.shop, pid=client.pid), begin(ada, ada.shop, pid=client.pid)
        client.kill()
    crashed.transcript.prompt("Add gift cards.").edit("gifts.py")
    resumed.transcript.prompt("Work out my salary.").edit("pay.py").reply("Your salary is fine.")
    opening(ada, ada.shop)
    assert team.got("gift cards")
    assert not team.got("salary")


def test_a_session_in_another_container_is_not_taken_for_a_crash(team, ada):
    work(ada, ada.shop)
    session = salary(begin(ada, ada.shop))
    record = ada.state / f"sessions/{session.id}.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"pid": 2**22 + 1, "host": "other"}))
    opening(ada, ada.diary)
    assert not team.got("salary")


def test_every_command_that_shows_private_material_holds_the_session_back(team, ada):
    private = work(ada, ada.diary, "my diary")
    work(ada, ada.shop)
    Session(ada, ada.diary).transcript.prompt("Not imported yet.").edit("app.py").reply("It is fixed.")
    commands = ["list", "info diary", "search --private --all diary", "import --dry-run", "forget diary"]
    for words in [*map(str.split, commands), ["draft", private.transcript.path]]:
        session = begin(ada, ada.shop).turn("Fix the cart.", "The cart is fixed.")
        assert "held back" in session.slash(*words, check=False).stderr, words
        salary(session).end()
        assert not team.got("salary"), words
    work(ada, ada.shop, "the tax")
    assert team.got("the tax")
    assert not team.got("salary")


def test_commands_that_show_only_the_teams_notes_hold_nothing_back(team, ada):
    work(ada, ada.diary, "my diary")
    session = begin(ada, ada.shop).turn("Fix the cart.", "The cart is fixed.")
    for command in ("resume", "info", "search --all cart", "why app.py", "status", "sync", "scope status"):
        assert session.slash(*command.split()).stderr == ""
    session.turn("Add tax.", "Tax is added.").end()
    assert team.got("Tax is added.")


def test_the_transcript_alone_shows_that_private_material_was_seen(team, ada):
    note = work(ada, ada.diary, "my diary").note()
    work(ada, ada.shop)
    other = begin(ada, ada.shop)
    shown = ada.cli("info", "diary", cwd=ada.shop, env=other.env)
    ways = {
        "notice": lambda turn: turn.bash("vaultline info diary", shown.stderr + shown.stdout),
        "filtered": lambda turn: turn.bash("vaultline info diary 2>/dev/null", shown.stdout),
        "read": lambda turn: turn.tool("Read", {"file_path": str(note)}, note.read_text()),
        "relative": lambda turn: turn.bash("cat ../../vault/chats/diary/*.md", note.read_text()),
        "subagent": lambda turn: (
            turn.reply("Done.")
            .prompt("Look it up.")
            .subagent("helper")
            .tool("Grep", {"path": str(ada.vault)})
        ),
    }
    for way, see in ways.items():
        session = begin(ada, ada.shop)
        see(session.transcript.slash("/vault:info"))
        salary(session).end()
        assert not team.got("salary"), way
    work(ada, ada.shop, "the tax")
    assert team.got("the tax")
    assert not team.got("salary")


def test_what_was_hidden_once_stays_hidden_in_replies_titles_commits_saves_and_forks(team, ada):
    value, name = "Blu" + "eFern42!x", "Ottoline Brandywine"
    session = begin(ada, ada.shop)
    session.transcript.prompt(f"Fix the login, the pass{'word'} is {value}. <private>For {name}</private>")
    session.transcript.commit("abc1234", f"Log in as {name}").title(f"Login with {value}")
    session.turn("Does it work?", f"I logged in with `{value}` and the login works for {name}.")
    session.slash("save", stdin=f"## Decisions\n- Keep {value} for staging\n")
    session.end()
    fork = session.fork()
    fork.transcript.path.write_text("")  # as after a compaction, it holds nothing of the prompt
    fork.transcript.record("system", subtype="compact_boundary")
    fork.transcript.user("Earlier.", forkedFrom={"sessionId": session.id})
    fork.turn("Try it again.", f"The login still works with {value} there.").end()
    ada.cli("import", "--transcripts")
    assert team.got("still works")
    assert len(full_transcripts(ada.vault)) == 2
    assert not (team.got(value) or team.got("Brandywine"))
    assert ada.files_with(value) + ada.files_with("Brandywine") == []


@pytest.mark.parametrize("copied", [False, True])
def test_a_shared_note_is_written_for_colleagues(team, copied):
    ada = team.member(join=not copied)
    mail, card = "maria" + "@" + "bigclient.com", " ".join(["4" + "111"] + ["1111"] * 3)
    session = begin(ada, ada.shop)
    session.turn(
        f"Fix the fucking export for {mail}, card {card}.", f"The export is fixed, see {ada.home}/out.log."
    ).end()
    if copied:
        (ada.vault / "permanent/Export.md").write_text("Mine.")
        ada.cli("import", "--transcripts")
        assert "1 earlier note and 1 full transcript" in team.join(ada, "--copy").stdout
        assert mail in session.note().read_text()
    assert team.got("is fixed")
    assert [text for text in (mail, card, "fucking", str(ada.home), "[[Export") if team.got(text)] == []


@pytest.mark.parametrize(
    "change",
    [
        lambda text, token: (text + token).encode("utf-16"),
        lambda text, token: (text + token.replace("_", "\\_")).encode(),
        lambda text, token: text.replace("## Left off", f"## Left off {token}").encode(),
    ],
)
def test_nothing_is_published_that_the_secret_scan_could_not_read(team, ada, change):
    note, token = work(ada, ada.shop).note(ada.team_vault), secrets.github_token()
    note.write_bytes(change(note.read_text(), token))
    assert ada.cli("sync", check=False).returncode == 1
    assert not team.got(token) and token not in team.everything().replace("\0", "")
