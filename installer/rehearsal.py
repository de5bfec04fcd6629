"""Plays a sample session through the registered hook lines, in a home that is then thrown away."""

import json
import os
import select
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_installer import launchers

SAMPLE = Path(__file__).with_name("sample.jsonl")
SESSION, NEXT_SESSION = "5a3b1e00-7c1d-4e52-9f10-2b6d8c4a9e01", "9d27f4c1-0b8e-4a36-8c55-71e3a6d0f2b4"
PATIENCE_SECONDS = 60
_KEPT_VARIABLES = ("PATH", "TZ", "LD_LIBRARY_PATH", "DEVELOPER_DIR")  # the last leads macOS to its git


@dataclass(frozen=True)
class Outcome:
    note_path: str
    note: str
    brief: str


def _failure(what: str, output: str = "") -> VaultlineError:
    detail = "".join(f"\n  {line}" for line in output.strip().splitlines()[-8:])
    return VaultlineError(f"in a sample session, {what}{detail}", "install Vaultline again")


def _make_home(home: Path) -> dict[str, str]:
    """The environment for a new home, in which `~` still leads to the installed hooks."""
    hooks = folders.data("hooks")
    if (short := folders.with_tilde(hooks)).startswith("~/"):
        link = home / short[2:]
        link.parent.mkdir(parents=True)
        link.symlink_to(hooks)
    (home / ".gitconfig").write_text("[user]\nname = Sam\nemail = sam@example.com\n")
    kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    return kept | {"HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1"}


def _make_project(project: Path, env: dict[str, str]) -> None:
    if not shutil.which("git"):
        raise VaultlineError("git is not on PATH", "install git")
    project.mkdir()
    for args in (["init"], ["checkout", "-b", "fix/webhooks"], ["commit", "--allow-empty", "-m", "Start"]):
        done = subprocess.run(["git", *args], cwd=project, env=env, capture_output=True, errors="replace")
        if done.returncode:
            raise VaultlineError(f"git does not work: {done.stderr.strip()}", "install git")


def _transcript(project: Path) -> bytes:
    """The sample's messages as records of a session that has just ended."""
    lines = files.read_text(SAMPLE).replace("<project>", json.dumps(str(project))[1:-1]).splitlines()
    records = []
    for number, line in enumerate(lines):
        moment = datetime.now(UTC) - timedelta(seconds=10 * (len(lines) - number))
        envelope = {
            "uuid": f"record-{number}",
            "parentUuid": f"record-{number - 1}" if number else None,
            "timestamp": moment.strftime("%Y-%m-%dT%H:%M:%S.000Z"),
            "sessionId": SESSION,
            "cwd": str(project),
            "gitBranch": "fix/webhooks",
            "entrypoint": "cli",
        }
        records.append(json.dumps(json.loads(line) | envelope, separators=(",", ":")) + "\n")
    return "".join(records).encode()


def _fire(line: str, payload: dict[str, str], env: dict[str, str]) -> str:
    """Run one hook as Claude Code does, and wait for the worker that it may start."""
    event = payload["hook_event_name"]
    # Each descendant inherits the pipe, so it closes when the last of them has ended.
    ended, held = os.pipe()
    with open(ended, "rb"):
        try:
            done = subprocess.run(
                line,
                shell=True,
                input=json.dumps(payload),
                cwd=payload["cwd"],
                env=env,
                pass_fds=[held],
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=PATIENCE_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise _failure(f"the {event} hook did not finish") from None
        finally:
            os.close(held)
        if not select.select([ended], [], [], PATIENCE_SECONDS)[0]:
            raise _failure(f"the worker did not finish after {event}")
    if done.returncode or done.stderr:
        raise _failure(f"the {event} hook failed", done.stderr)
    return done.stdout


def _play(lines: dict[str, str], home: Path) -> Outcome:
    env, project = _make_home(home), home / "shop"
    _make_project(project, env)

    def transcript(session: str) -> Path:
        return home / ".claude/projects/shop" / f"{session}.jsonl"

    def fire(event: str, session: str = SESSION, **fields: str) -> str:
        common = {"session_id": session, "transcript_path": str(transcript(session)), "cwd": str(project)}
        return _fire(lines[event], {"hook_event_name": event, **common, **fields}, env)

    def log() -> str:
        return files.read_text(home / ".local/state/vaultline/vaultline.log")

    fire("SessionStart", source="startup")
    fire(
        "UserPromptSubmit",
        prompt=json.loads(files.read_text(SAMPLE).partition("\n")[0])["message"]["content"],
    )
    files.write(transcript(SESSION), _transcript(project), durable=False)
    fire("Stop")
    if not (note := next(home.glob("vault/chats/*/*.md"), None)):
        raise _failure("the hooks wrote no note", log())
    fire("PreCompact", trigger="manual")
    fire("SessionEnd", reason="prompt_input_exit")
    output = json.loads(fire("SessionStart", NEXT_SESSION, source="startup") or "{}")
    if not (brief := output.get("hookSpecificOutput", {}).get("additionalContext")):
        raise _failure("the next start got no brief", log())
    return Outcome(str(note.relative_to(home)), files.read_text(note), brief)


def run(lines: dict[str, str]) -> Outcome:
    """`lines` has each event's command line, as it stands in the settings."""
    if not all(os.path.exists(launchers.hook(name)) for name in launchers.HOOKS):
        raise VaultlineError("the hooks' scripts are missing", "run `vaultline install`")
    with tempfile.TemporaryDirectory(prefix="vaultline-") as scratch:
        return _play(lines, Path(scratch).resolve())
