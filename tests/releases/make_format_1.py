"""Makes format_1.tar.xz by using the first release (commit 9253785) as a person would.

usage: PYTHONPATH=tests .venv/bin/python tests/releases/make_format_1.py RELEASED_VAULTLINE

Each session has a name for what it shows, and a word that no other session uses. Work is left queued by
real obstacles (a lock that is held, a remote that is away), which are gone again when the archive is made.
"""

import json
import sys
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from support import frozen
from support.machine import SYSTEM_PATH, Machine
from support.team import ORIGIN, Team

ARCHIVE = Path(__file__).with_name("format_1.tar.xz")


class Released(Machine):
    """Runs the released program, and the hooks that it has put in Claude Code's settings."""

    def __init__(self, home, program):
        super().__init__(home)
        self.program = program
        self.env["PATH"] = f"{program.parent}:{SYSTEM_PATH}"
        self.team_vault = self.home / "code/team"

    def cli(self, *args, **options):
        result = self.run(self.program, *args, **options)
        self.settle()
        return result

    def hook(self, event, payload, **options):
        (group,) = json.loads((self.claude / "settings.json").read_text())["hooks"][event]
        stdin = json.dumps({"hook_event_name": event, **payload})
        return self.run("sh", "-c", group["hooks"][0]["command"], stdin=stdin, **options)

    def lock(self, pattern):
        (path,) = (self.state / "locks").glob(pattern)
        return FileLock(path)


def fix(session, word):
    return session.turn(
        f"Fix the rounding of the {word} total.", f"The rounding of the {word} total is fixed."
    )


def begin(ada, name, word, folder="shop"):
    session = frozen.session(ada, folder, name)
    session.start()
    return fix(session, word)


def set_up(ada, team):
    ada.claude.mkdir()
    (ada.claude / "settings.json").write_text('{"model": "opus", "permissions": {"allow": ["Bash(ls:*)"]}}\n')
    ada.cli("install", "--yes", "--no-backfill")
    ada.repository("code/blog")
    for name in ("shop", "ledger"):
        folder = ada.repository(f"code/{name}", ORIGIN.replace("shop", name))
        ada.cli("scope", "shared", team.remote, "--yes", cwd=folder)


def work_online(ada):
    private = frozen.session(ada, "blog", "private")
    private.start()
    # With no edit: its full transcript is committed, and would hold the file's absolute path.
    private.turn("Plan the kestrel article.", "The kestrel article has three parts.", edit=None).end()
    ada.cli("import", "--transcripts", "--project", "blog", "--yes")

    note = begin(ada, "edited", "walrus").end().note(ada.team_vault)
    text = note.read_text().replace("## Left off\n\n", "## Left off\n\nCorrected by hand. ")
    note.write_text(text + "\n## Mine\n\nAsk accounting first.\n")

    saved = begin(ada, "saved", "heron")
    saved.slash("save", stdin="## Goal\nLaunch the spring catalogue\n## Decisions\n- Amounts are in cents\n")
    saved.end()

    begin(ada, "deleted", "dodo").end().note(ada.team_vault).unlink()
    ada.cli("sync")

    span = begin(ada, "off span", "badger").end()
    span.start("resume")
    span.slash("off")
    fix(span, "salary").slash("on")
    fix(span, "otter").end()

    begin(ada, "off", "divorce").slash("off")

    in_off_project = begin(ada, "off project", "audit", "ledger")
    ada.cli("off", "--project", cwd=in_off_project.folder)
    fix(in_off_project, "penalty")

    held = begin(ada, "held", "merger")
    held.slash("resume", "blog")
    held.end()


def work_offline(ada):
    begin(ada, "unpushed", "marmot").end()

    withdrawn = begin(ada, "withdrawn", "lawsuit").end()
    withdrawn.start("resume")
    withdrawn.slash("off")
    withdrawn.end()

    forgotten = begin(ada, "forgotten", "diagnosis").end()
    ada.cli("forget", forgotten.id[:8], "--yes", cwd=forgotten.folder)

    begin(ada, "running", "pelican")


@contextmanager
def damaged(note):
    whole = note.read_bytes()
    note.write_bytes(whole + b"\xff")
    yield
    note.write_bytes(whole)


@contextmanager
def in_a_merge(vault):
    marker = vault / ".git/MERGE_HEAD"
    marker.write_text("0" * 40 + "\n")
    yield
    marker.unlink()


def leave_work_queued(ada):
    ada.config.parent.mkdir(parents=True, exist_ok=True)
    ada.config.write_text("import_transcripts = true\n")
    with ada.lock("afterwards*"), ada.lock("publishing-team-*"):
        begin(ada, "afterwards", "ibis", "blog").end()
        unsaved = begin(ada, "unsaved", "lemur")
        with damaged(unsaved.note(ada.team_vault)), in_a_merge(ada.team_vault):
            unsaved.slash("save", stdin="Waiting for the tapir contract.", check=False)
            begin(ada, "outbox", "gecko").end()
            with ada.lock("queue*"):
                begin(ada, "jobs", "narwhal").end()


def check(ada):
    """Fails if an obstacle did not leave what it should."""
    for folder in ("queue", "outboxes", "exchanges", "afterwards", "holds", "problems", "live"):
        assert any((ada.state / folder).iterdir()), folder
    assert any(json.loads(path.read_text())["due"] for path in ada.state.glob("outboxes/*"))
    assert any("tapir" in path.read_text() for path in ada.state.glob("sessions/*"))
    assert "marmot" in ada.git(ada.team_vault, "log", "-p", "origin/main..main")
    assert any("kestrel" in path.read_text() for path in ada.vault.glob("chats/blog/imported/*"))


def main(program):
    with frozen.new_root() as root:
        ada = Released(root / "home", Path(program).absolute())
        team = Team(ada, root)
        set_up(ada, team)
        work_online(ada)
        team.go_offline()
        work_offline(ada)
        leave_work_queued(ada)
        team.come_back()
        check(ada)
        for git_folder in root.rglob("*.git"):  # objects are compressed, so a path in one could not be moved
            objects = ada.git(git_folder, "cat-file", "--batch-all-objects", "--batch")
            assert str(root) not in objects
        # The launchers lead to the released program, and every upgrade writes them again.
        left_out = (ada.home / ".cache", ada.home / ".local/share")
        paths = [path for path in root.rglob("*") if not any(map(path.is_relative_to, left_out))]
        frozen.pack(root, [path for path in paths if path.suffix != ".sample"], ARCHIVE)


if __name__ == "__main__":
    main(*sys.argv[1:])
