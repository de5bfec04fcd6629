"""Random orders of all that can happen to sessions, against real vaults and a real remote, in this process.

Each turn edits a file with a name of its own, by which it is traced. VAULTLINE_SEEDS=200 tries more.
"""

import json
import os
import random
import re
from dataclasses import dataclass

import pytest

from support.sessions import Session
from vault_core.scope.resolve import Scope
from vault_core.session import owner
from vault_core.state import jobs
from vault_features import forgetting, status
from vault_features.wiring import core

STEPS = 36
ALIVE, DEAD = os.getpid(), 2**22 + 1


@dataclass
class Life:
    """One session, and what the user may expect of it."""

    session: Session
    words: list[str]
    is_running: bool = True
    is_off: bool = False
    is_forgotten: bool = False
    may_share: bool = True


class World:
    def __init__(self, team, monkeypatch, seed):
        self.team, self.ada, self.random = team, team.member(), random.Random(seed)
        self.monkeypatch = monkeypatch
        monkeypatch.setattr(jobs, "wake", lambda: None)
        self.diary, self.secret = self.ada.repository("diary"), self.ada.repository("secret")
        core.turn_project_off(str(self.secret))
        self.lives, self.count = [], 0
        self.is_shared, self.is_online = True, True
        self.for_team, self.recorded, self.withheld = set(), set(), set()

    def hook(self, life, event, pid=ALIVE, **fields):
        session = life.session
        self.monkeypatch.setenv("CLAUDE_PID", str(pid))
        payload = {"session_id": session.id, "transcript_path": str(session.transcript.path), **fields}
        jobs.add(event, json.dumps(payload | {"cwd": str(session.folder)}).encode())
        if event == jobs.START or self.random.random() < 0.7:  # else the worker is late
            self.work()

    def work(self):
        with core.locked(drain=True):
            pass

    def published(self):
        self.set_online(True)
        return set(re.findall(r"word\d+x", self.team.everything()))

    def set_online(self, is_online):
        if is_online != self.is_online:
            self.team.come_back() if is_online else self.team.go_offline()
        self.is_online = is_online

    def take_back(self, life, words):
        self.recorded -= set(words)
        self.withheld |= set(words) - self.published()

    # What can happen

    def start(self, life):
        self.lives.append(life := Life(Session(self.ada, self.ada.shop), []))
        self.hook(life, jobs.START, source="startup")
        self.turn(life)

    def fork(self, parent):
        life = Life(Session(self.ada, self.ada.shop), [], is_off=parent.is_off, may_share=parent.may_share)
        self.lives.append(life)
        self.hook(life, jobs.START, source="fork")
        life.session.transcript = parent.session.transcript.fork(
            life.session.transcript.path, life.session.id
        )
        self.turn(life)
        self.work()  # a fork inherits its parent's `off` when its first turn is read

    def resume(self, life):
        if not life.is_running:
            life.is_running = True
            self.hook(life, jobs.START, source="resume")

    def turn(self, life, folder=None, *, seen=True, finished=True):
        if seen:
            self.resume(life)
        self.count += 1
        word, transcript = f"word{self.count}x", life.session.transcript
        transcript.prompt(f"Add the {word} exporter.").edit(f"{word}.py")
        if folder:
            transcript.edit(folder / "other.py")
        if finished:
            transcript.reply(f"The {word} exporter is written.")
        if life.is_off or folder == self.secret or life.is_forgotten:
            self.withheld.add(word)
        else:
            life.may_share &= self.is_shared and seen and folder is None
            life.words.append(word)
            self.recorded.add(word)
            self.for_team |= {word} if life.may_share else set()
        if seen and finished:
            self.hook(life, jobs.STOP)

    def turn_elsewhere(self, life):
        self.turn(life, self.diary)

    def turn_in_off_project(self, life):
        self.turn(life, self.secret)

    def unseen_turn(self, life):
        self.end(life)
        self.turn(life, seen=False)
        self.resume(life)

    def end(self, life):
        if life.is_running:
            life.is_running = False
            self.hook(life, jobs.END)

    def crash(self, life):
        self.turn(life, finished=False)
        self.hook(life, "PreCompact", pid=DEAD)
        life.is_running = False

    def off(self, life):
        self.resume(life)
        self.hook(life, jobs.OFF)
        life.session.transcript.slash("/vault:off").reply("Done.")
        life.is_off = True
        self.take_back(life, [word for word in life.words if word not in self.published()])

    def on(self, life):
        self.resume(life)
        life.session.transcript.slash("/vault:on").reply("Done.")
        life.is_off = life.is_forgotten = False
        self.hook(life, jobs.STOP)

    def forget(self, life):
        core.catch_up()
        if chosen := forgetting.one_session(life.session.id, owner.load(life.session.id).place.project):
            forgetting.complete(chosen, everyone=False)
            forgetting.forget(core, chosen, str(self.ada.shop))
            life.is_forgotten = True
            self.take_back(life, life.words)

    def release(self, life):
        self.work()
        if (session := owner.load(life.session.id)).held_from and session.note:
            core.end_holds([session.id], release=True)
            life.may_share = True
            self.for_team |= set(life.words)

    def change_scope(self, life):
        self.is_shared = not self.is_shared
        vault = self.ada.team_vault if self.is_shared else self.ada.vault
        core.switch(str(self.ada.shop), str(vault), shared=self.is_shared)
        assert Scope(str(self.ada.shop)).shared == self.is_shared

    def sync(self, life):
        self.set_online(self.random.random() < 0.7)
        core.sync_everything()


HAPPENINGS = {
    World.turn: 8, World.sync: 4, World.end: 3, World.start: 2, World.off: 2, World.on: 3, World.fork: 1,
    World.turn_elsewhere: 1, World.turn_in_off_project: 2, World.unseen_turn: 1, World.crash: 1,
    World.forget: 1, World.release: 2, World.change_scope: 1,
}  # fmt: skip


def words_in(*folders):
    paths = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return {word.decode() for path in paths for word in re.findall(rb"word\d+x", path.read_bytes())}


@pytest.mark.parametrize("seed", range(int(os.environ.get("VAULTLINE_SEEDS", 5))))
def test_no_turn_reaches_the_wrong_audience_and_none_is_lost(team, monkeypatch, seed):
    world = World(team, monkeypatch, seed)
    ada = world.ada
    world.start(None)
    world.end(world.lives[0])
    core.sync_everything()
    assert world.published() == {"word1x"}, "the control: an ordinary turn is published"
    for happening in world.random.choices(list(HAPPENINGS), HAPPENINGS.values(), k=STEPS):
        life = world.random.choice(world.lives[-3:])
        print(happening.__name__, life.session.id[:4], world.count)
        happening(world, life)
    for life in world.lives:
        world.end(life)
    world.set_online(True)
    core.sync_everything()
    problems = status.open_problems()

    assert [str(problem) for problem in problems if "held back" not in problem.message] == []
    assert world.published() <= world.for_team
    notes = "".join(path.read_text() for path in ada.notes() + ada.notes(ada.team_vault))
    assert world.recorded <= set(re.findall(r"word\d+x", notes))
    vaults = [vault for vault in (ada.vault, ada.team_vault) if vault.exists()]
    objects = "".join(ada.git(vault, "cat-file", "--batch-all-objects", "--batch") for vault in vaults)
    kept = words_in(ada.cache, ada.state, *vaults) | set(re.findall(r"word\d+x", objects))
    assert {word: ada.files_with(word) for word in kept & world.withheld} == {}
