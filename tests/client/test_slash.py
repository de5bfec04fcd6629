"""The slash commands, in the real client. The scripted model runs what each command's text tells it to."""

import re

from support import realclient
from support.realclient import Tool, Turn, bash
from vault_installer import slash_commands

CLI = "~/.local/share/vaultline/bin/vaultline"
RECALL = "~/.local/share/vaultline/bin/recall"


def follow(machine, shop, typed, line, **options):
    """What `line` printed, when run with no permission prompt after the user typed a slash command."""
    result = realclient.run(machine, typed, [bash(line)], cwd=shop, **options)
    assert " ".join(line.split()[:2]) in result.model_text(0)
    assert result.denied == []
    return result.tool_results()[-1]


def test_saved_words_reach_the_note_and_the_next_brief(machine, shop, worked):
    text = (
        '# Cents\n## Left off\nIt\'s `round($x)` now; "refunds" are untested\n## Next steps\n- Test refunds'
    )
    line = f"{CLI} save <<'VAULT_NOTE'\n{text}\nVAULT_NOTE"
    follow(machine, shop, "/vault:save", line, args=["--resume", worked])
    machine.settle()
    (note,) = machine.notes()
    assert '"refunds" are untested' in note.read_text()
    assert "Test refunds" in realclient.run(machine, "Hello", cwd=shop).model_text(0)


SHOWING = [
    ("/vault:resume", "resume", "keeps its cents"),
    ("/vault:resume shop", "resume 'shop'", "keeps its cents"),
    ("/vault:info", "info", "keeps its cents"),
    ("/vault:list", "list", "shop"),
    ("/vault:scope", "scope status", "private"),
    ("/vault:import --transcripts", "import --transcripts --dry-run", "transcript"),
    ("/vault:status", "status", "private"),
    ("/vault:doctor", "doctor", "ok       rehearsal"),
]


def test_commands_that_show_something_need_no_permission(machine, shop, worked):
    exchanges = [(typed, [bash(f"{CLI} {arguments}")]) for typed, arguments, _ in SHOWING]
    *results, control = realclient.converse(machine, [*exchanges, ("Hi", [bash(f"{CLI} doctor")])], cwd=shop)
    for (typed, arguments, expected), result in zip(SHOWING, results, strict=True):
        assert f"{CLI} {arguments.split()[0]}" in result.prompt_text(), typed
        assert result.denied == [], typed
        assert expected in result.tool_results()[-1], typed
    assert control.denied, "a command's permission must end with its turn, or one could stand in for another"


def test_sync_commits_a_hand_edit(machine, shop, worked):
    (note,) = machine.notes()
    note.write_text(note.read_text() + "\nChecked by hand.\n")
    assert "in sync" in follow(machine, shop, "/vault:sync", f"{CLI} sync")
    assert "Checked by hand" in machine.git(machine.vault, "log", "--patch")


def test_off_holds_when_the_api_fails_and_on_ends_it(machine, shop, worked):
    realclient.run(
        machine, "/vault:off", [Turn("No credit.", status=400)], cwd=shop, args=["--resume", worked]
    )
    machine.settle()
    assert machine.notes() == []
    write = Turn(tools=[Tool("Write", {"file_path": str(shop / "basket.py"), "content": "x = 1\n"})])
    allowed = ["--resume", worked, "--allowedTools", "Write"]
    exchanges = [
        ("Work out the salary bands", [Turn("The salary bands are ready.")]),
        ("/vault:on", [Turn("Noted.")]),
        ("Add a basket module", [write, Turn("It is added.")]),
    ]
    realclient.converse(machine, exchanges, cwd=shop, args=allowed)
    machine.settle()
    text = "".join(note.read_text() for note in machine.notes())
    assert "basket" in text
    assert "salary" not in text


def test_forget_asks_first_and_removes_once_approved(machine, shop, worked):
    resumed = ["--resume", worked]
    assert "pass --yes" in follow(machine, shop, "/vault:forget", f"{CLI} forget", args=resumed)
    assert machine.notes()
    follow(machine, shop, "Yes", f"{CLI} forget --yes", args=[*resumed, "--allowedTools", "Bash"])
    machine.settle()
    assert not machine.notes()


def test_a_flag_that_answers_a_question_needs_the_users_approval(machine, shop):
    commands = [
        "scope shared ../team --yes --copy",
        "forget --yes",
        "sync --release",
        "import --yes --share",
        "init --yes",
    ]
    exchanges = [(f"/vault:{command.split()[0]}", [bash(f"{CLI} {command}")]) for command in commands]
    denied = [result.denied for result in realclient.converse(machine, exchanges, cwd=shop)]
    assert denied == [[{"command": f"{CLI} {command}"}] for command in commands]


def test_arguments_never_reach_a_shell(machine, shop):
    words = "it's \"; touch a; $(touch b) `touch c` !`touch d`"
    takers = [path.stem for path in slash_commands.TEMPLATES.iterdir() if "$ARGUMENTS" in path.read_text()]
    exchanges = [(f"/vault:{name} {words}", []) for name in takers]
    results = realclient.converse(machine, exchanges, cwd=shop, args=["--allowedTools", "Bash"])
    for name, result in zip(takers, results, strict=True):
        assert "$(touch b)" in result.prompt_text(), name
    assert machine.git(shop, "status", "--porcelain") == ""


def test_the_model_is_offered_only_recall_and_gets_no_more_through_it(machine, shop):
    skills = [Turn(tools=[Tool("Skill", {"skill": name})]) for name in ("vault:forget", "vault:recall")]
    lines = [f"{RECALL} search 'keys' --private", f"{RECALL} sync", f"{CLI} search 'keys' --private"]
    result = realclient.run(machine, "Hello", skills + [bash(line) for line in lines], cwd=shop)
    assert set(re.findall(r"vault:\w+", result.model_text(0))) == {"vault:recall"}
    forget, recall, private, *_ = result.tool_results()
    assert "disable-model-invocation" in forget
    assert "Launching skill" in recall
    assert "only the user" in private
    assert result.denied == [{"command": line} for line in lines[1:]]


def test_the_built_in_commands_are_untouched(machine, shop):
    resume, init = realclient.converse(machine, [("/resume", []), ("/init", [])], cwd=shop)
    assert resume.requests["main"] == []
    assert "CLAUDE.md" in init.model_text(0)
    assert CLI not in init.model_text(0)


def test_commands_run_from_a_data_folder_outside_the_home(machine, tmp_path):
    machine.env["XDG_DATA_HOME"] = data = str(tmp_path / "Zoë, old data")
    machine.install("--no-backfill")
    assert "private" in follow(
        machine, machine.repository(), "/vault:status", f"'{data}/vaultline/bin/vaultline' status"
    )
