import json
import os
import pty
import subprocess

from support import secrets
from support.machine import BIN
from support.sessions import opening

MARKER = ".claude/vault-scope.json"


def described(shop):
    manifest = {"name": "tea-shop", "description": "Sells tea", "dependencies": {"next": "15"}}
    (shop / "package.json").write_text(json.dumps(manifest))
    (shop / "CLAUDE.md").write_text("## Current Goal\nLaunch payments\n\n## Do Not Do\n- Store cards\n")


def test_the_page_is_written_and_committed_and_its_goal_is_in_the_brief(machine):
    password = secrets.password()
    shop = machine.repository("shop", f"https://ada:{password}@example.com/acme/shop.git")
    described(shop)
    output = machine.cli("init", "--yes", cwd=shop).stdout
    page = machine.git(machine.vault, "show", "HEAD:projects/shop.md")
    for text in (
        "tea-shop",
        "Sells tea",
        "Next.js",
        "Launch payments",
        "Store cards",
        "example.com/acme/shop",
    ):
        assert text in output
        assert text in page
    assert password not in output + page
    assert "Goal: Launch payments\nMore" in opening(machine, shop).brief


def test_without_an_answer_it_shows_both_questions_and_changes_nothing(machine, shop):
    result = machine.cli("init", cwd=shop, check=False)
    assert result.returncode == 1
    assert "--graphify, or --no-graphify to say no" in result.stdout
    assert "pass --yes" in result.stderr
    assert json.loads(machine.cli("init", "--json", cwd=shop, check=False).stdout)["written"] is False
    assert not machine.vault.exists()
    assert machine.git(shop, "status", "--porcelain") == ""


def test_a_second_run_keeps_a_persons_words_unless_a_flag_replaces_them(machine, shop):
    described(shop)
    machine.cli("init", "--yes", cwd=shop)
    page, wired = machine.vault / "projects/shop.md", (shop / "CLAUDE.md").read_bytes()
    mine = (
        page.read_text().replace("Sells tea", "Sells [[tea]]").replace("tea-shop", "Tea")
        + "\n## Mine\n\nHi\n"
    )
    page.write_text(mine)
    machine.cli("init", "--yes", cwd=shop)
    assert (page.read_text(), (shop / "CLAUDE.md").read_bytes()) == (mine, wired)
    machine.cli("init", "--yes", "--goal", f"Rotate {secrets.github_token()}", cwd=shop)
    earlier = "\n## Earlier goals\n\n- Launch payments\n"
    assert page.read_text() == mine.replace("Launch payments", "Rotate [redacted]") + earlier
    assert "Current Goal differs: Launch payments" in opening(machine, shop).brief


def test_a_name_is_the_projects_until_it_has_a_page_and_then_only_a_title(machine, shop):
    assert machine.json("init", "--yes", "--name", "tea/store", cwd=shop)["project"] == "tea-store"
    assert machine.json("init", "--yes", "--name", "Leaves", cwd=shop)["project"] == "tea-store"
    assert "# Leaves" in (machine.vault / "projects/tea-store.md").read_text()
    taken = machine.cli("init", "--yes", "--name", "Tea-Store", cwd=machine.repository("blog"), check=False)
    assert "another project is called" in taken.stderr


def test_yes_does_not_answer_for_graphify_and_no_is_recorded_once(machine, shop):
    assert "Set up Graphify?" in machine.cli("init", "--yes", cwd=shop).stdout
    assert not (shop / MARKER).exists()
    machine.cli("init", "--yes", "--no-graphify", cwd=shop)
    assert json.loads((shop / MARKER).read_text()) == {
        "scope": "private",
        "vault": "~/vault",
        "graphify": False,
    }
    assert "Graphify" not in machine.cli("init", "--yes", cwd=shop).stdout
    assert "vaultline scope" not in opening(machine, shop).message
    assert machine.git(shop, "status", "--porcelain", "-uall").split() == ["??", MARKER, "??", "CLAUDE.md"]


def test_a_strangers_marker_is_neither_accepted_nor_consent_to_install(machine, shop):
    (machine.home / "theirs").mkdir()
    (shop / ".claude").mkdir()
    theirs = {"scope": "shared", "vault": "../theirs", "project": "x", "graphify": True}
    (shop / MARKER).write_text(json.dumps(theirs))
    assert "`vaultline init --graphify` sets it up here" in machine.cli("init", "--yes", cwd=shop).stdout
    assert not (machine.home / ".local/share/vaultline").exists()
    machine.cli("init", "--yes", "--no-graphify", cwd=shop)
    assert json.loads((shop / MARKER).read_text()) == theirs | {"graphify": False}
    assert list((machine.home / "theirs").iterdir()) == []
    assert "have not accepted" in opening(machine, shop).message


def test_a_shared_projects_page_is_announced_and_published(team):
    ada = team.member()
    assert "for everyone to read" in ada.cli("init", "--yes", "--goal", "Launch", cwd=ada.shop).stdout
    ada.settle()
    assert "Launch" in ada.git(team.remote, "show", "main:projects/shop.md")


def test_home_is_no_project(machine):
    assert "not a project" in machine.cli("init", "--yes", check=False).stderr
    assert not (machine.home / "CLAUDE.md").exists()


def test_at_a_terminal_graphify_is_asked_about_once(machine, shop):
    def converse(answers):
        ours, theirs = pty.openpty()
        os.write(ours, answers)
        options = {"stdin": theirs, "stdout": theirs, "stderr": theirs, "cwd": shop, "timeout": 60}
        subprocess.run([BIN / "vaultline", "init"], check=True, **options)
        os.write(theirs, b"END")
        shown = b""
        while not shown.endswith(b"END"):
            shown += os.read(ours, 4096)
        os.close(ours), os.close(theirs)
        return shown

    assert b"Set up Graphify?" in converse(b"y\nn\n")
    assert b"Graphify" not in converse(b"y\n")
