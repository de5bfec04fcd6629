"""A team: one bare remote, and members who each have a machine, a clone of the code and of the vault."""

import subprocess

from support.machine import Machine

ORIGIN = "git@example.com:acme/shop.git"


class Team:
    def __init__(self, machine, folder):
        self.folder, self._machine, self.members = folder, machine, []
        self.remote = folder / "team.git"
        machine.git(folder, "init", "-q", "--bare", self.remote)

    def member(self, name="Ada", *, checkout="shop", origin=ORIGIN, join=True):
        machine = self._machine if name == "Ada" else Machine(self.folder / name, name)
        machine.shop = machine.repository(f"code/{checkout}", origin)
        machine.team_vault = machine.home / "code/team"
        self.members.append(machine)
        if join:
            self.join(machine)
        return machine

    def join(self, machine, *flags):
        result = machine.cli("scope", "shared", self.remote, "--yes", *flags, cwd=machine.shop)
        machine.settle()
        return result

    def everything(self):
        """Every object on the remote, reachable or not."""
        command = ["git", "-C", self.remote, "cat-file", "--batch-all-objects", "--batch"]
        return subprocess.run(command, capture_output=True, check=True).stdout.decode(errors="replace")

    def got(self, word):
        """Whether the word ever reached the remote. An ordinary note is the control: publishing must work."""
        assert any("chats/" in path for path in self.files()), "nothing at all was published"
        return word in self.everything().replace("\\", "")

    def files(self):
        return self._machine.git(self.remote, "ls-tree", "-r", "--name-only", "main").splitlines()

    def notes(self):
        return [path for path in self.files() if path.startswith("chats/")]

    def go_offline(self):
        self.remote.rename(self.folder / "away.git")

    def come_back(self):
        (self.folder / "away.git").rename(self.remote)
