import shutil
import time

import pytest

from vault_core.base import files
from vault_core.notes import layout
from vault_core.sync import repository, run, steps, unpublished
from vault_core.sync.run import Batch


class Member:
    """One person's vault, with real git as the judge of it. It keeps a to-do list, as sessions do."""

    def __init__(self, machine, vault):
        self.machine, self.vault, self.to_do = machine, vault, set()

    def git(self, command, *args, **options):
        return self.machine.git(self.vault, *command.split(), *args, **options)

    def write(self, path, text):
        (self.vault / path).parent.mkdir(parents=True, exist_ok=True)
        (self.vault / path).write_text(text)

    def read(self, path):
        return (self.vault / path).read_text()

    def save(self, path, text):
        """Leave a file waiting to be published. None deletes it."""
        if text is None:
            unpublished.remove(self.vault, path)
            files.remove(self.vault / path)
        else:
            unpublished.write(self.vault, path, text.encode())
        self.to_do.add(path)

    def commit(self, path, text):
        """As in a vault that is not pushed."""
        if text is None:
            (self.vault / path).unlink()
        else:
            self.write(path, text)
        return run.commit(Batch(self.vault, {path: None if text is None else text.encode()}))

    def erase(self, *paths):
        return run.commit(Batch(self.vault, {}, paths))

    def batch(self, erase=()):
        contents = {
            path: files.read(self.vault / layout.current_path(self.vault, path)) for path in self.to_do
        }
        return Batch(self.vault, contents, erase)

    def commit_by_hand(self, path, text):
        self.write(path, text)
        self.git("add", path)
        self.git("commit -qm Mine --", path)
        return self.git("rev-parse HEAD")

    def sync(self, batch=None):
        """What `exchange` runs, in this process: a child for each of hundreds of syncs would be slow."""
        batch = batch or self.batch()
        return self._settle(batch, steps.work(steps.exchange, batch, 45))

    def exchange(self, **options):
        batch = self.batch()
        return self._settle(batch, run.exchange(batch, **options))

    def _settle(self, batch, outcome):
        if outcome.done:
            self.to_do -= batch.changes.keys() - outcome.refused.keys()
        unpublished.tidy(self.vault)
        return outcome

    def follow(self, outcome, command=0):
        self.machine.run("sh", "-c", outcome.hint.split("`")[1::2][command], cwd=self.vault)

    def holds(self, text):
        """Whether any git object has the text, reachable or not."""
        return text in self.git("cat-file --batch-all-objects --batch")

    def share(self, path, text):
        self.save(path, text)
        outcome = self.sync()
        assert not outcome.problem, outcome
        return outcome

    def files(self):
        found = (file.relative_to(self.vault) for file in self.vault.rglob("*") if file.is_file())
        return {str(path): self.read(path) for path in found if ".git" not in path.parts}

    def status(self):
        self.git("fsck --strict")
        return self.machine.run("git", "status", "-s", "-uall", cwd=self.vault).stdout.splitlines()


class Team:
    """A bare remote, empty at first."""

    def __init__(self, machine, root):
        self.machine, self.root, self.remote = machine, root, root / "team.git"
        root.mkdir()
        machine.git(root, "init", "-q", "--bare", "--template=", self.remote)

    def git(self, command, *args, **options):
        return self.machine.git(self.remote, *command.split(), *args, **options)

    def join(self, name, url=None):
        member = Member(self.machine, self.root / name)
        self.machine.git(self.root, "clone", "-q", "--template=", self.remote, member.vault)
        if url:
            member.git("remote set-url origin", url)
        repository.adopt(member.vault)
        return member

    def paths(self, branch="main"):
        return self.git("ls-tree -r --name-only", branch).splitlines()

    def holds(self, text):
        """Whether any object there has the text, reachable or not."""
        return text in self.git("cat-file --batch-all-objects --batch")

    def hook(self, name, script):
        file = self.remote / "hooks" / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"#!/bin/sh\n{script}\n")
        file.chmod(0o755)
        return file


@pytest.fixture
def team(machine):
    return Team(machine, machine.home / "team")


@pytest.fixture(scope="session")
def first_team(tmp_path_factory):
    """Where the first test leaves a copy of its team for the others, as copying is quicker than syncing."""
    return tmp_path_factory.mktemp("sync") / "team"


@pytest.fixture
def ada(team, first_team):
    """The first member, who has published one note."""
    if not first_team.exists():
        team.join("ada").share("chats/shop/first.md", "first\n")
        shutil.copytree(team.root, first_team)
    shutil.rmtree(team.root)
    shutil.copytree(first_team, team.root)
    member = Member(team.machine, team.root / "ada")
    member.git("remote set-url origin", team.remote)
    return member


@pytest.fixture
def bob(team, ada):
    return team.join("bob")


@pytest.fixture
def me(machine):
    """A private vault with one commit of the user's."""
    repository.create(machine.vault)
    member = Member(machine, machine.vault)
    member.commit_by_hand("mine.md", "one\n")
    return member


@pytest.fixture
def member_at(machine):
    return lambda vault: Member(machine, vault)


@pytest.fixture
def wait_for():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.005)

    return wait
