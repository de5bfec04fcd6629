import time

import pytest

from vault_core.sync import network, repository
from vault_core.sync.commit import commit
from vault_core.sync.exchange import Outcome


class Member:
    """One person's vault, with real git as the judge of it."""

    def __init__(self, machine, vault):
        self.machine, self.vault = machine, vault

    def git(self, command, *args, **options):
        return self.machine.git(self.vault, *command.split(), *args, **options)

    def write(self, path, text):
        (self.vault / path).parent.mkdir(parents=True, exist_ok=True)
        (self.vault / path).write_text(text)

    def read(self, path):
        return (self.vault / path).read_text()

    def save(self, path, text):
        if text is None:
            (self.vault / path).unlink()
        else:
            self.write(path, text)
        return commit(self.vault, {path: None if text is None else text.encode()}, "Save a note")

    def commit_by_hand(self, path, text):
        self.write(path, text)
        self.git("add", path)
        self.git("commit -qm Mine --", path)
        return self.git("rev-parse HEAD")

    def sync(self, *, publish=True):
        """What `exchange` runs, in this process: a child for each of hundreds of syncs would be slow."""
        answer = {}
        request = {"vault": str(self.vault), "publish": publish, "until": time.monotonic() + 45}
        network.work(request, answer.update)
        assert answer.pop("done")
        return Outcome(**answer)

    def share(self, path, text):
        self.save(path, text)
        outcome = self.sync()
        assert not outcome.problem, outcome
        return outcome

    def files(self):
        found = (file.relative_to(self.vault) for file in self.vault.rglob("*") if file.is_file())
        return {str(path): self.read(path) for path in found if path.parts[0] != ".git"}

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


@pytest.fixture
def ada(team):
    """The first member, who has published one note."""
    member = team.join("ada")
    member.share("chats/shop/first.md", "first\n")
    return member


@pytest.fixture
def bob(team, ada):
    return team.join("bob")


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
