"""Vaults that are away, broken, moved about in or not what they seem, and choices that are lost."""

import shutil
import time

import pytest

from support.sessions import begin, opening, salary, work
from vault_core.base import folders


def test_later_turns_follow_a_note_that_was_moved_elsewhere_in_the_vault(machine, shop):
    session = begin(machine, shop).turn("Fix the cart.", "The cart is fixed.")
    machine.cli("sync")
    moved = session.note().rename(machine.vault / "permanent/Cart.md")
    session.turn("Add tax.", "Tax is added.").end()
    assert "Tax is added." in moved.read_text()
    assert (machine.notes(), machine.git(machine.vault, "status", "--porcelain")) == ([], "")


@pytest.mark.parametrize("how", ["stash", "switch"])
def test_a_note_that_git_hides_for_a_while_gets_its_later_turns(machine, shop, how):
    work(machine, shop)
    machine.git(machine.vault, "branch", "old")
    session = begin(machine, shop).turn("Add coupons.", "Coupons work.")
    if how == "switch":
        machine.cli("sync")
    hide, show = (
        (["stash", "-u"], ["stash", "pop"]) if how == "stash" else (["switch", "old"], ["switch", "-"])
    )
    machine.git(machine.vault, *hide)
    session.turn("Add tax.", "Tax is added.").end()
    assert "out of sight" in machine.cli("sync", check=False).stdout
    machine.git(machine.vault, *show)
    machine.cli("sync")
    assert "Tax is added." in machine.git(machine.vault, "show", f"HEAD:chats/shop/{session.note().name}")


@pytest.mark.parametrize("how", ["link", "mount point"])
def test_sessions_wait_while_the_private_vaults_disk_is_away(machine, shop, how):
    disk = machine.home / "disk"
    (disk / "vault").mkdir(parents=True)
    machine.vault.symlink_to(disk / "vault")
    running = begin(machine, shop).turn("Fix the cart.", "The cart is fixed.")
    disk.rename(machine.home / "unplugged")
    (disk if how == "link" else disk / "vault").mkdir(parents=True)
    running.turn("Add tax.", "Tax is added.").end()
    work(machine, shop, "coupons")
    assert "connect its disk" in machine.cli("sync", check=False).stdout
    assert [path for path in disk.rglob("*") if path.name != "vault"] == []
    shutil.rmtree(disk)
    (machine.home / "unplugged").rename(disk)
    machine.cli("sync")
    assert len(machine.notes()) == 2
    assert "Tax is added." in running.note().read_text()


def test_a_shared_session_returns_to_its_team_when_their_disk_is_back(team):
    ada = team.member()
    session = begin(ada, ada.shop).turn("Fix the cart.", "The cart is fixed.")
    away = ada.team_vault.rename(ada.home / "unplugged")
    assert "Tax is added." in session.turn("Add tax.", "Tax is added.").end().note().read_text()
    away.rename(ada.team_vault)
    ada.cli("sync")
    assert team.got("Tax is added.")
    assert ada.notes() == []


def test_a_note_that_cannot_be_drafted_again_stays_private_when_the_disk_is_back(team):
    ada = team.member()
    session = begin(ada, ada.shop)
    away = ada.team_vault.rename(ada.home / "unplugged")
    session.turn("Add tax.", "Tax is added.").end().transcript.path.unlink()
    away.rename(ada.team_vault)
    ada.cli("sync")
    assert "Tax is added." in session.note().read_text()


def test_a_teams_clone_is_never_the_private_vault_until_it_is_said_to_be_the_users_own(team):
    ada, bo = team.member(), team.member("Bo", join=False)
    work(ada, ada.shop)
    bo.git(bo.home, "clone", "-q", team.remote, "vault")
    session = salary(begin(bo, bo.shop)).end()
    assert "clone of a team's vault" in bo.cli("sync", check=False).stdout
    assert "salary" not in bo.objects(bo.vault) + bo.git(bo.vault, "status", "--porcelain")
    bo.cli("scope", "private", "~/vault", "--yes", "--own-remote", cwd=bo.shop)
    assert "salary" in session.note().read_text()


def test_the_users_own_backup_is_not_taken_for_a_teams_clone(team):
    ada = team.member(join=False)
    work(ada, ada.shop)
    ada.git(ada.vault, "remote", "add", "origin", team.remote)
    ada.git(ada.vault, "push", "-qu", "origin", "main")
    assert work(ada, ada.shop, "tax").note().exists()
    assert ada.json("sync")["problems"] == []


def test_a_folder_is_the_same_however_it_is_spelled(tmp_path):
    (tmp_path / "vault/chats").mkdir(parents=True)
    (tmp_path / "Vault").symlink_to(
        "vault"
    )  # nothing here resolves links, so it stands for a second spelling
    assert folders.overlap(f"{tmp_path}/Vault/chats/new", f"{tmp_path}/vault")
    assert not folders.overlap(f"{tmp_path}/Vault", f"{tmp_path}/vault-2")


def test_the_home_folder_cannot_be_shared(team):
    ada = team.member()
    assert "not a project" in ada.cli("scope", "shared", ada.team_vault, "--yes", check=False).stderr


@pytest.mark.parametrize("damage", [lambda data: data[:-5], lambda data: b"{}", None])
def test_while_the_choices_are_lost_nothing_is_recorded_and_the_user_is_told(machine, shop, damage):
    blog = machine.repository("blog")
    machine.cli("off", "--project", cwd=shop)
    choices = machine.state / "projects.json"
    choices.write_bytes(damage(choices.read_bytes())) if damage else choices.unlink()
    assert "vaultline scope reset" in salary(begin(machine, shop)).end().opened.message
    waiting = work(machine, blog)
    assert machine.cli("sync", check=False).returncode == machine.cli("doctor", check=False).returncode == 1
    assert "your choices" in machine.json("status", cwd=shop)["problems"][0]["message"]
    machine.cli("scope", "reset", "--yes")
    machine.cli("off", "--project", cwd=shop)
    machine.cli("import")
    assert machine.notes() == [waiting.note()]
    assert machine.files_with("salary") == []


def test_a_damaged_session_record_turns_it_off_and_a_damaged_to_do_list_loses_nothing(team):
    ada = team.member()
    team.go_offline()
    work(ada, ada.shop)
    session = begin(ada, ada.shop).turn("Add tax.", "Tax is added.")
    for path in (ada.state / f"sessions/{session.id}.json", *ada.state.glob("todo/vaults/*")):
        path.write_bytes(path.read_bytes()[:-5])
    team.come_back()
    salary(session).end()
    assert "was damaged" in opening(ada, ada.shop).message
    assert team.got("cart total")
    assert ada.files_with("salary") == []


def test_one_broken_vault_does_not_stop_another(team):
    ada = team.member()
    diary = ada.repository("diary")
    work(ada, diary)
    head = ada.git(ada.vault, "rev-parse", "HEAD")
    (damaged := ada.vault / ".git/objects" / head[:2] / head[2:]).unlink()
    damaged.touch()
    work(ada, diary, "my diary")
    running = begin(ada, ada.shop).turn("Add tax.", "Tax is added.")
    running.transcript.path.with_name("dangling.jsonl").symlink_to("nowhere")
    result = ada.cli("sync", check=False)
    assert (result.returncode, result.stderr) == (1, "")
    assert "not committed" in result.stdout
    assert team.got("Tax is added.")


def test_a_signer_that_waits_holds_up_no_turn(machine, shop):
    signer = machine.home / "gpg"
    signer.write_text("#!/bin/sh\ntouch ~/asked\nwhile [ ! -e ~/go ]; do sleep 0.05; done\nexit 1\n")
    signer.chmod(0o755)
    for key, value in (("commit.gpgsign", "true"), ("gpg.program", signer)):
        machine.git(shop, "config", "--global", key, value)
    first, second = begin(machine, shop), begin(machine, shop)
    first.turn("Fix the cart.", "The cart is fixed.").hook("SessionEnd", settle=False)
    while not (machine.home / "asked").exists():
        assert machine.workers()
        time.sleep(0.02)
    (machine.home / "asked").unlink()
    second.turn("Add tax.", "Tax is added.", settle=False)
    while len(machine.notes()) < 2:
        assert not list(machine.state.glob("problems/*")), "the signer was given up on first"
        time.sleep(0.02)
    (machine.home / "go").touch()


def test_a_first_note_runs_git_no_more_often_when_many_repositories_are_gone(machine, tmp_path):
    (tmp_path / "git").write_text(f'#!/bin/sh\necho >> {tmp_path}/runs\nexec {shutil.which("git")} "$@"\n')
    (tmp_path / "git").chmod(0o755)

    def runs_for_a_start(name):
        folder = machine.home / name
        machine.git(machine.home, "init", "-q", folder)
        machine.commit(folder, "app.py", name)
        (tmp_path / "runs").write_text("")
        begin(machine, folder)
        return len((tmp_path / "runs").read_text())

    machine.env["PATH"] = f"{tmp_path}:{machine.env['PATH']}"
    before = [runs_for_a_start(f"old/{number}") for number in range(4)][-1]
    shutil.rmtree(machine.home / "old")
    assert runs_for_a_start("new") == before
