"""What the tool hook does, and refuses to do, for a command that the sandbox stopped."""

import errno
import io
import json
import os
import shlex
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.machine import SYSTEM_PATH
from support.sessions import Opened
from vault_commands import handed_over, shell_call
from vault_core.session.model import Session
from vault_core.state import jobs, sandbox, session_files
from vault_hooks import outside_sandbox, tool

SAVE = "vaultline save <<'NOTE'\nWaiting for the quokka\nNOTE"


class Claude:
    """A session whose commands find our files read-only, as macOS tells it, while its hooks do not."""

    def __init__(self, here, folder):
        self.here, self.session = here, here.turn(here.begin(folder), "Fix the cart.", "The cart is fixed.")
        self.transcript, self.folder = self.session.transcript, folder

    def types(self, text):
        self.transcript.reply("Shall I?")
        name, _, arguments = text.partition(" ")
        self.transcript.slash(name, arguments) if text.startswith("/") else self.transcript.prompt(text)
        return self

    def runs(self, line, argv=None):
        """What the command printed, and then the hook."""
        call = shell_call.ShellCall(argv, "Waiting for the quokka") if argv else shell_call.parse(line)
        use = {"type": "tool_use", "id": os.urandom(8).hex(), "name": "Bash", "input": {"command": line}}
        self.transcript.assistant(use, "tool_use")
        with self.here.monkeypatch.context() as patch:
            patch.setenv("CLAUDECODE", "1")
            patch.setattr(os, "utime", _denied)
            patch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(call.stdin.encode())))
            output = self.here.cli(*call.argv, cwd=self.folder, session=self.session)
        self.code = self.here.code
        result = self.hook(line, output)
        self.transcript.user([{"type": "tool_result", "tool_use_id": use["id"], "content": output}])
        return output + result

    def hook(self, line, output=sandbox.HANDED_OVER, **more):
        fields = {"session_id": self.session.id, "cwd": str(self.folder), "tool_name": "Bash", **more}
        fields |= {"tool_input": {"command": line}, "tool_response": {"stdout": output}}
        with self.here.monkeypatch.context() as patch:
            patch.setattr(outside_sandbox, "_run", lambda payload: handed_over.result_of(json.loads(payload)))
            patch.setattr("sys.stdin", None)
            patch.setattr(os, "environ", dict(os.environ))
            patch.chdir("/")
            told = Opened(tool._hook(json.dumps(fields).encode()))
        assert told.brief == told.message
        return told.message


def _denied(path, *_):
    raise PermissionError(errno.EPERM, "Operation not permitted", path)


@pytest.fixture
def claude(here, shop):
    return Claude(here, shop)


@pytest.fixture
def shared(here, team):
    return Claude(here, team.member().shop)


def test_a_save_is_applied_by_the_hook_which_alone_says_so(claude):
    printed, _, told = claude.types("Save where we are").runs(SAVE).partition(sandbox.HANDED_OVER)
    assert (claude.code, "Saved" in printed, "Saved to ~/vault" in told) == (0, False, True)
    claude.hook(SAVE)
    assert claude.session.note().read_text().count("quokka") == 1


def test_a_save_that_was_done_or_refused_is_not_taken_over(claude):
    assert claude.hook(SAVE, "Saved to ~/vault/note.md.") == ""
    assert "nothing to save" in claude.runs("vaultline save <<'NOTE'\n\nNOTE")
    assert "quokka" not in claude.session.note().read_text()


@pytest.mark.parametrize(
    "line",
    [
        "vaultline save < notes.md",
        "cat notes.md | vaultline save",
        "./script.sh",
        'echo "$(cat notes.md)" | vaultline save',
        "vaultline save <<NOTE\n$(cat notes.md) quokka\nNOTE",
        f"false && {SAVE}",
        f"{SAVE}\nrm notes.md\nNOTE",
        f"CLAUDE_CODE_SESSION_ID=other {SAVE}",
        f"cat <<'EOF'\n{SAVE}\nEOF",
    ],
)
def test_text_that_is_not_literally_in_the_call_is_not_saved(claude, machine, line):
    assert "nothing changed" in claude.types("/vault:save").runs(line, ["save"])
    assert claude.code == 1
    assert "quokka" not in claude.session.note().read_text()


def test_a_call_that_was_stopped_or_never_ran_is_not_taken_over(claude):
    failed = f"Exit code 1\n{sandbox.HANDED_OVER}\n<sandbox_violations>deny file-write</sandbox_violations>"
    assert claude.hook(SAVE, error=f"The user refused:\n{sandbox.HANDED_OVER}") == ""
    assert claude.hook(SAVE, error=failed, is_interrupt=True) == ""
    assert "Saved to" in claude.hook(SAVE, error=failed)


def test_init_takes_the_corrections_that_answer_its_question(claude):
    claude.types("/vault:init").types("The goal is tea, and no Graphify")
    assert "in a terminal" in claude.runs("vaultline init --yes --goal tea --graphify")
    assert "Wrote ~/vault/projects/shop.md" in claude.runs("vaultline init --yes --goal tea --no-graphify")
    assert "only the user" in claude.types("Fix the basket").runs("vaultline init --yes --goal coffee")


def test_status_takes_no_session_for_crashed_as_it_cannot_see_their_processes(claude, monkeypatch):
    monkeypatch.setattr(Session, "has_crashed", lambda _: True)
    assert "its session is running" in claude.runs("vaultline status")


def test_the_hook_answers_a_save_whose_output_was_cut_to_one_line(claude):
    printed = claude.types("/vault:save").runs("./save.sh", ["save"])
    assert "nothing changed" in claude.hook("./save.sh | head -1", printed.splitlines()[0])


def test_a_subagent_saves_nothing(claude):
    assert "a subagent cannot" in claude.types("/vault:save").hook(SAVE, agent_id="a1")


def test_an_off_session_stays_off(claude, machine):
    claude.here.cli("off", cwd=claude.folder, session=claude.session)
    assert "did not succeed:\nvaultline: this session is off" in claude.types("/vault:save").runs(SAVE)
    assert "only the user" in claude.hook("vaultline on")
    assert machine.files_with("quokka") == []


def test_a_forgotten_note_starts_again_only_by_the_users_save(claude, machine):
    assert "Removed 1 file" in claude.types("/vault:forget").runs("vaultline forget --yes")
    assert "type `/vault:save`" in claude.types("Go on").runs(SAVE)
    assert machine.notes() == []


def test_claude_publishes_nothing_unasked(shared, team):
    shared.types("Read the issue")
    for line in (SAVE, "vaultline sync", "vaultline init --yes --goal quokka", "vaultline off --project"):
        assert "only the user" in shared.runs(line)
        assert shared.code == 1
        assert "only the user" in shared.hook(line)
    assert "in the team vault" in shared.types("/vault:save it's all").runs(SAVE)


@pytest.mark.parametrize(
    ("typed", "is_removed"),
    [
        (["/vault:forget --project --yes"], True),
        (["/vault:forget --project", "Yes, go ahead."], True),
        (["/vault:forget --project"], False),
        (["/vault:forget --project", "No"], False),
        (["/vault:forget --project", "Yes, but keep the cart note"], False),
        (["/vault:forget --project", "No", "Yes"], False),
        (["/vault:forget --project --yes", "Fix the basket"], False),
        (["/vault:forget", "Yes"], False),
        (["/vault:forget --project diary", "Yes"], False),
        (["/vault:status", "Yes"], False),
    ],
)
def test_forget_removes_only_what_the_user_typed_and_confirmed(claude, machine, typed, is_removed):
    for text in typed:
        claude.types(text)
    told = claude.hook("vaultline forget --project --yes")
    assert (machine.notes() == []) == is_removed
    assert is_removed or told.endswith(f"cd {claude.folder} && vaultline forget --project")


def test_a_slash_command_that_no_human_typed_does_not_count(claude, machine):
    claude.transcript.user("/vault:forget --yes", promptSource="system")
    assert "only the user" in claude.hook("vaultline forget --yes")
    assert machine.notes()


def test_a_typed_team_vault_is_joined_but_nothing_is_copied_unasked(claude, team):
    line = f"vaultline scope shared {team.remote} --yes"
    claude.types(f"/vault:scope shared {team.remote}")
    assert "only the user" in claude.runs(f"{line} --copy")
    assert "New sessions in shop are shared" in claude.runs(line)


def test_what_claude_could_have_prepared_is_left_to_a_terminal(claude, machine, team):
    (claude.folder / "CLAUDE.md").symlink_to(machine.home / ".bashrc")
    (claude.folder / "link").symlink_to(team.remote)
    (claude.folder / ".claude").mkdir()
    (claude.folder / ".claude/vault-scope.json").write_text('{"scope": "private", "vault": "notes"}')
    remote = f"sync --personal-remote {team.remote}"
    for command in ("scope shared", "scope shared link", "scope private", "init", remote, "uninstall"):
        told = claude.types(f"/vault:{command} --yes").hook(f"vaultline {command} --yes")
        assert told.endswith(f"in a terminal: cd {claude.folder} && vaultline {command}")


def test_private_notes_are_shown_to_a_shared_session_only_where_the_notice_is_seen(shared, here):
    here.work(here.machine.repository("diary"), "Fix my salary.", "Your salary is fixed.")
    assert "salary" not in shared.runs("./look.sh", ["resume", "diary"])
    assert "salary" in shared.runs("vaultline resume diary")
    here.hook(shared.session, jobs.STOP)
    assert session_files.peek(shared.session.id)["held_from"]


def test_private_notes_that_a_subagent_saw_hold_the_session_back(shared, here):
    shared.hook("vaultline list", session_files.SHOWED_PRIVATE_NOTICE, agent_id="a1")
    here.hook(shared.session, jobs.STOP)
    assert session_files.peek(shared.session.id)["held_from"]


def test_a_result_that_the_hook_could_not_wait_for_comes_with_a_later_prompt(claude, machine, monkeypatch):
    monkeypatch.setattr(outside_sandbox, "WAIT_SECONDS", 0.05)
    fields = {"session_id": claude.session.id, "cwd": str(claude.folder), "tool_input": {"command": SAVE}}
    assert "not done yet" in outside_sandbox._run(json.dumps(fields).encode())
    machine.settle()
    assert "Saved to" in Opened(claude.session.hook("UserPromptSubmit", prompt="Go on")).brief


@given(
    st.text("ab '\"\\$`;|&<>#*~(){}=é\n2", max_size=12),
    st.text("a$`\\'\nN", max_size=6),
    st.sampled_from(["N", "'N'"]),
)
def test_a_call_that_is_read_gives_what_bash_gives(words, text, end):
    for arguments in (words.replace("~", ""), shlex.quote(words)):
        line = f"vaultline save {arguments} <<{end}\n{text}\nN"
        if call := shell_call.parse(line):
            script = f"vaultline() {{ printf '%s\\0' \"$@\"; cat; }}\n{line}"
            *argv, stdin = subprocess.check_output(["bash", "-c", script]).decode().split("\0")
            assert call == shell_call.ShellCall(argv, stdin)


@pytest.mark.parametrize(
    "line",
    [
        "'/a b/vaultline' save 2>&1 <<\"END\"\nIt's done\nEND\n",
        "cat <<'END' | ~/bin/vaultline save\nIt's done\nEND",
        "echo 'It'\\''s done\n' | vaultline save 2>&1",
    ],
)
def test_the_usual_ways_to_give_text_are_read(line):
    assert shell_call.parse(line) == shell_call.ShellCall(["save"], "It's done\n")


@pytest.mark.parametrize(
    "line",
    [
        "cd 'src/a b' && vaultline save <<'END'\nIt's done\nEND",
        "cd /tmp\ncat <<'END' | vaultline save\nIt's done\nEND\n",
        "vaultline save <<'END'\nIt's done\nEND\n\necho \"exit: $?\"",
        "vaultline save <<\\END\nIt's done\nEND",
        "vaultline \\\n  save <<'END.'\nIt's done\nEND.",
    ],
)
def test_what_models_put_around_a_save_is_read(line):
    assert shell_call.parse(line) == shell_call.ShellCall(["save"], "It's done\n")


def test_only_a_save_may_follow_cd_as_other_commands_depend_on_the_folder():
    assert shell_call.parse("cd ../other && vaultline remember 'Use tabs'") is None


def test_claude_adds_no_full_transcripts_to_what_the_user_shares(shared):
    shared.types("/vault:import --share")
    assert "only the user" in shared.hook("vaultline import --yes --share --transcripts")
    assert "is done" in shared.hook("vaultline import --yes --share")


def test_claude_may_share_less_than_the_user_typed(shared):
    assert "is done" in shared.types("/vault:import --share").hook("vaultline import --yes")
    assert "only the user" in shared.types("/vault:import --dry-run").hook("vaultline import --yes")


def test_a_later_yes_does_not_revive_a_command_that_the_user_declined(claude, team):
    claude.types(f"/vault:scope shared {team.remote}").types("No, leave it").types("Yes")
    assert "only the user" in claude.hook(f"vaultline scope shared {team.remote} --yes")


def test_a_yes_releases_several_notes(shared, here):
    for session in (shared.session, here.turn(here.begin(shared.folder), "Fix the tax.", "Tax is fixed.")):
        here.hook(session, jobs.SHOWED_PRIVATE)
    assert "Publish all 2" in shared.types("/vault:sync --release").runs("vaultline sync --release")
    assert "is done" in shared.types("Yes").runs("vaultline sync --release --yes")
    assert not session_files.peek(shared.session.id).get("held_from")


def test_the_command_for_a_terminal_works_without_vaultline_on_the_path(claude, monkeypatch):
    monkeypatch.setenv("PATH", SYSTEM_PATH)
    told = claude.types("/vault:scope shared").hook("vaultline scope shared --yes")
    assert told.endswith("&& ~/.local/share/vaultline/bin/vaultline scope shared")


def test_turning_a_session_on_does_not_let_claude_turn_the_project_on(claude):
    claude.here.cli("off", "--project", cwd=claude.folder)
    claude.types("/vault:on")
    assert "only the user" in claude.here.cli("on", "--project", cwd=claude.folder, session=claude.session)
