"""Real work gets a note whoever asked for it and whatever made the edit. Other tools' runs get none."""

import pytest

from support.transcripts import Transcript
from vault_core.draft.compose import compose
from vault_core.transcript.reading import catch_up
from vault_core.transcript.thinking import without_thinking

ASKED = "Add the quokka exporter"
CHANNEL = {"isMeta": True, "origin": {"kind": "channel", "server": "chat"}}
PEER = (
    f'Another Claude session sent a message:\n<cross-session-message from="uds:/a.sock">\n{ASKED}\n'
    "</cross-session-message>\n\nThis came from another Claude session."
)
TALK = [
    ("Why does the webhook create two orders?", "Handled event ids are not stored."),
    ("Should we keep those ids in Redis?", "Use Postgres, because it is already there."),
    ("What would the migration look like?", "One table with a unique index."),
    ("What should I start with tomorrow?", "Next, add the events table."),
]


def run(tmp_path, entrypoint, turns, **options):
    t = Transcript(tmp_path / "run.jsonl", entrypoint=entrypoint, **options)
    for prompt, reply in turns:
        t.user(prompt).reply(reply)
    return t


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (f'<channel source="chat" user="a > b">\n{ASKED}\n</channel>', CHANNEL),
        (f'<channel source="chat">{ASKED}</channel>', {"isMeta": True}),
        (f'<channel source="discord"><@123> {ASKED}</channel>', CHANNEL),
        (f'<teammate-message teammate_id="team-lead">You are the backend engineer. {ASKED}.', {}),
        (PEER, {"isMeta": True, "origin": {"kind": "peer", "from": "a"}}),
        (ASKED, {"origin": {"kind": "coordinator"}}),
        (f'<teammate-message teammate_id="team-lead">\n{ASKED}\n</teammate-message>', {}),
        (
            f'<teammate-message id="bo">{{"type":"task_assignment","subject":"{ASKED}"}}</teammate-message>',
            {},
        ),
        (f'<scheduled-task name="nightly">{ASKED}</scheduled-task>', {}),
        (ASKED, {"origin": {"kind": "task-notification", "subkind": "scheduled-trigger"}}),
    ],
)
def test_a_message_is_the_goal_without_its_wrapper(t, text, fields):
    draft = t.user(text, **fields).edit("export.py").reply("It writes CSV.").draft()
    assert (draft.title, draft.goal, draft.substantial) == (ASKED, f"{ASKED}.", True)
    assert draft.started


def test_a_schedule_that_starts_a_session_gives_its_goal_and_polling_is_no_real_work(t):
    for _ in range(5):
        t.scheduled("Check the staging deploy").reply("It is green.")
    assert (t.draft().goal, t.draft().substantial) == ("Check the staging deploy.", False)


def test_a_teammates_report_to_the_user_is_not_a_request(t):
    t.prompt("Hello").reply("Hello.").user(f'<teammate-message teammate_id="bo">{ASKED}</teammate-message>')
    assert t.reply("Noted.").draft() is None


def test_what_was_sent_to_the_channel_is_the_reply(t):
    t.user(f'<channel source="chat">{ASKED}</channel>', **CHANNEL)
    t.tool("mcp__chat__reply", {"text": "I will look at the invoices module and get back to you soon."})
    assert "invoices" not in t.edit("export.py").reply("It writes CSV.").draft().left_off
    t.tool("mcp__chat__reply", {"text": "The exporter writes one row per order."}).reply("Sent.")
    assert t.draft().left_off.startswith("The exporter writes one row per order.")


@pytest.mark.parametrize("entrypoint", ["sdk-ts", "sdk-py", "sdk-cli"])
def test_a_discussion_through_an_app_has_a_note(tmp_path, entrypoint):
    assert run(tmp_path, entrypoint, TALK).draft().substantial


@pytest.mark.parametrize("entrypoint", [None, "cli", "sdk-ts"])
@pytest.mark.parametrize(
    "turns",
    [
        [(f"Record event {n}.", "<observation>A file was edited.</observation>") for n in range(5)],
        [(f"Rate change {n}.", '```json\n{"risk": 1}\n```') for n in range(5)],
        [("Generate a short title for this chat: the cart is wrong", "Cart rounding")],
        [("Write a commit message for the diff below.\n+x = 1", "Set x.")],
        [("Summarize the following conversation.\nUser: hello", "They said hello.")],
    ],
)
def test_another_tools_run_has_no_note(tmp_path, entrypoint, turns):
    assert run(tmp_path, entrypoint, turns).draft() is None


def test_a_summariser_that_keeps_its_own_files_has_no_note(tmp_path):
    t = run(tmp_path, "sdk-cli", []).prompt("Summarise this conversation into the file.")
    assert t.edit(".memory/now.md").reply("Saved.").draft() is None
    assert t.edit("README.md").draft()


def test_an_observers_folder_has_no_notes(tmp_path):
    assert run(tmp_path, None, TALK, cwd="/home/dev/.claude-mem/observer-sessions").draft() is None


def test_a_person_may_ask_for_what_a_tool_would(t):
    assert t.prompt("Write a commit message for this").reply('{"subject": "Set x"}').draft()


@pytest.mark.parametrize(
    ("tool", "given", "files"),
    [
        ("serena__replace_symbol_body", {"name_path": "total", "relative_path": "a.py"}, ["a.py"]),
        ("filesystem__write_file", {"path": "/home/dev/shop/a.py"}, ["a.py"]),
        ("filesystem__move_file", {"source": "a.py", "destination": "b.py"}, ["a.py", "b.py"]),
        ("desktop-commander__edit_block", {"file_path": "/home/dev/shop/a.py"}, ["a.py"]),
        (
            "jetbrains__create_new_file",
            {"pathInProject": "a.py", "projectPath": "/home/dev/shop/x"},
            ["x/a.py"],
        ),
        ("MCP_DOCKER__write_file", {"path": "/home/dev/shop/a.py"}, ["a.py"]),
        ("acp__Edit", {"file_path": "a.py"}, ["a.py"]),
        ("text__editFiles", {"files": [{"path": "a.py"}, {"path": "b.py"}]}, ["a.py", "b.py"]),
        ("codex__apply_patch", {"patch": "*** Update File: a.py\n+x"}, ["a.py"]),
        ("github__create_or_update_file", {"repo": "other", "path": "a.py"}, []),
        ("serena__execute_shell_command", {"command": "sed -i s/a/b/ a.py"}, []),
    ],
)
def test_an_edit_by_an_mcp_tool_is_work(t, tool, given, files):
    draft = t.prompt(ASKED).tool(f"mcp__{tool}", given).reply("Added.").draft()
    assert (draft.substantial, draft.files) == (True, files)


@pytest.mark.parametrize(
    ("tool", "given", "output"),
    [
        ("filesystem__read_file", {"path": "a.py"}, "x"),
        ("serena__find_symbol", {"relative_path": "a.py"}, "x"),
        ("filesystem__edit_file", {"path": "a.py", "dryRun": True}, "x"),
        ("text__str_replace_editor", {"path": "a.py", "command": "view"}, "x"),
        ("chrome__take_screenshot", {"filePath": "a.png"}, "x"),
        ("serena__replace_content", {"relative_path": "a.py"}, "Error executing tool: no match"),
    ],
)
def test_an_mcp_tool_that_changes_nothing_is_no_work(t, tool, given, output):
    assert (
        not t.prompt("How does it round?")
        .tool(f"mcp__{tool}", given, output)
        .reply("Up.")
        .draft()
        .substantial
    )


@pytest.mark.parametrize(
    ("command", "is_work"),
    [
        ("sed -E -i '' 's/a/b/' a.py", True),
        ("grep -rl a . | xargs sed -i s/a/b/", True),
        ("find . -name '*.py' -exec perl -0pi -e 's/a/b/' {} +", True),
        ("cat > /home/dev/shop/a.py <<'EOF'\nx = 1\nEOF", True),
        ("tee a.py <<'EOF'\nx = 1\nEOF", True),
        ("git apply /tmp/fix.patch", True),
        ("patch -p1 < fix.diff", True),
        ("python3 - <<'EOF'\nopen('a.py', 'w').write('x')\nEOF", True),
        ("npx prettier . --write", True),
        ("black .", True),
        ("mv a.py b.py", True),
        ("uv add httpx", True),
        ("npx jscodeshift -t rename.js src/", True),
        ("ast-grep -p 'a($A)' -r 'b($A)' -U src", True),
        ("bin/rails generate migration CreateCoupons", True),
        ("uv run python manage.py makemigrations", True),
        ("python manage.py makemigrations --check", False),
        ("ast-grep -p 'a($A)' src", False),
        ("sed -n 1,5p a.py", False),
        ("perl -Mstrict -e 'print 1'", False),
        ("git apply --check fix.patch", False),
        ("black --check .", False),
        ("pytest | tee run.log", False),
        ("cat a.py > /tmp/a.py", False),
        ("python3 -c \"print(open('a.py').read())\"", False),
        ("npm install", False),
    ],
)
def test_a_shell_command_is_work_if_it_changes_files(t, command, is_work):
    assert t.prompt("See to the cart").bash(command).reply("Fine.").draft().substantial == is_work


@pytest.mark.parametrize(
    ("tool", "given", "output", "is_made"),
    [
        (
            "git__git_commit",
            {"repo_path": "."},
            f"Changes committed successfully with hash {'1a2b3c4' * 5}",
            True,
        ),
        ("git-server__git_commit", {}, '{"success": true, "commitHash": "1a2b3c4d"}', True),
        ("GitKraken__git_add_or_commit", {"action": "commit"}, "[main 1a2b3c4] Round tax", True),
        ("GitKraken__git_add_or_commit", {"action": "add"}, "ok", False),
        ("git__git_commit", {}, "Error: the hook refused commit 1a2b3c4", False),
        ("github__create_commit", {"repo": "other"}, '{"sha": "1a2b3c4"}', False),
    ],
)
def test_a_commit_by_an_mcp_tool_is_listed(work, tool, given, output, is_made):
    draft = work.tool(f"mcp__{tool}", given | {"message": 'Round tax\n\nIt\'s "half up".'}, output).draft()
    assert draft.commits == (["1a2b3c4 Round tax"] if is_made else [])
    assert ("Not committed" in draft.left_off) != is_made


def test_a_push_by_an_mcp_tool_is_seen(work):
    work.commit("1a2b3c4", "Round tax").tool("mcp__git__git_push", {"remote": "origin"}, "ok").reply("Done.")
    assert "pushed" in work.draft().left_off.lower()
    assert "not pushed" not in work.draft().left_off


def test_an_edit_counts_when_the_check_after_it_fails(t):
    assert t.prompt(ASKED).bash("sed -i s/a/b/ a.py && pytest", "1 failed", failed=True).draft().substantial


@pytest.mark.parametrize(
    "output",
    ["ok 1a2b3c4", "ok ✓ 1a2b3c4", "✓ 1a2b3c4 Round", "committed main 1a2b3c4", "[main 1a2b3c4]", "1a2b3c4"],
)
def test_a_commit_is_listed_however_its_output_was_shortened(work, output):
    assert work.bash("git commit -am 'Round tax'", output).draft().commits == ["1a2b3c4 Round tax"]
    assert work.bash("git commit --amend --no-edit", "ok 5d6e7f8").draft().commits == ["5d6e7f8 Round tax"]


@pytest.mark.parametrize(
    "text",
    [
        "<think>Drop it.</think>Kept.",
        "Kept.<THINKING>Drop it.</THINKING>",
        '<reasoning effort="low">\nDrop `it`.\n</reasoning>\nKept.',
        "Drop it.</think>Kept.",
        "Kept.\n<thought>\nDrop it",
        "Kept. <think>Drop it",
        "<think>Drop</think>Kept.<think>it</think>",
    ],
)
def test_thinking_is_removed(text):
    assert without_thinking(text).strip() == "Kept."


@pytest.mark.parametrize(
    "text",
    ["It strips `<think>` and `</think>`.", "It strips <think> tags.", "```\n<think>\n```\nIt parses."],
)
def test_words_about_thinking_tags_stay(text):
    assert without_thinking(text) == text


@pytest.mark.parametrize("is_earlier_read", [False, True])
def test_a_secret_with_an_unusual_label_is_not_repeated_from_output(work, is_earlier_read):

    work.bash("./show-config", "host: db\nDB_CREDENTIAL=Zq8vLm42Xw9t\n")
    before = catch_up(work.path) if is_earlier_read else None
    work.reply("The shop logs in with Zq8vLm42Xw9t now.")
    assert "with [redacted] now" in compose(catch_up(work.path, before), work.cwd).left_off
