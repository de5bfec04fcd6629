"""One test for each rule of consent."""

import json
import shutil

import pytest

from support.sessions import Session, begin, opening, salary, work

MARKER = ".claude/vault-scope.json"


def mark(folder, **fields):
    (folder / ".claude").mkdir(exist_ok=True)
    (folder / MARKER).write_text(json.dumps({"scope": "shared", "vault": "../team", **fields}))


def scope_of(machine, folder=None):
    return machine.json("scope", "status", cwd=folder or machine.shop)["scope"]


def test_joining_clones_writes_a_portable_marker_and_publishes(team):
    ada = team.member()
    assert json.loads((ada.shop / MARKER).read_text()) == {
        "scope": "shared",
        "vault": "../team",
        "project": "shop",
    }
    session = work(ada, ada.shop)
    assert (
        session.opened.message
        == "This session's note goes to the team vault ~/code/team; /vault:off keeps it out."
    )
    assert team.notes() == [f"chats/shop/{session.note(ada.team_vault).name}"]
    assert not ada.vault.exists()


def test_with_no_answer_nothing_changes(team):
    ada = team.member(join=False)
    result = ada.cli("scope", "shared", team.remote, cwd=ada.shop, check=False)
    assert (result.returncode, scope_of(ada), ada.team_vault.exists()) == (1, "private", False)
    assert "--yes" in result.stderr


def test_a_strangers_marker_gets_nothing_and_status_accepts_nothing(team):
    ada = team.member(join=False)
    ada.git(ada.home, "clone", "-q", team.remote, ada.team_vault)
    mark(ada.shop, project="bank", extra=[1])
    ada.cli("scope", "status", "--yes", cwd=ada.shop)
    session = work(ada, ada.shop)
    assert "vaultline scope shared" in session.opened.message
    assert (session.note().parent.name, team.everything()) == ("shop", "")
    ada.cli("scope", "shared", "--yes", cwd=ada.shop)
    assert work(ada, ada.shop).note(ada.team_vault).parent.name == "bank"
    assert json.loads((ada.shop / MARKER).read_text())["extra"] == [1]


def test_forks_and_differently_named_clones_meet_in_one_project(team):
    ada = team.member()
    bo = team.member("Bo", checkout="my-fork", origin="https://example.com/bo/store", join=False)
    shutil.copytree(ada.shop / ".claude", bo.shop / ".claude")
    team.join(bo)
    cy = team.member("Cy", checkout="work")
    for member in (ada, bo, cy):
        work(member, member.shop)
    assert [path.split("/")[1] for path in team.notes()] == ["shop"] * 3
    assert [path for path in team.files() if path.startswith("projects/")] == ["projects/shop.md"]


def test_an_accepted_vault_that_lists_the_repository_needs_no_second_answer(team):
    bo = team.member("Bo")
    bo.cli("scope", "shared", "../team", "--yes", cwd=bo.repository("code/api", "git@example.com:acme/api"))
    bo.settle()
    ada = team.member()
    listed = ada.repository("code/api", "https://example.com/acme/api.git")
    unlisted = ada.repository("code/stranger", "https://example.com/acme/ap")
    mark(listed)
    mark(unlisted, project="api")
    assert (scope_of(ada, listed), scope_of(ada, unlisted)) == ("shared", "private")
    assert work(ada, listed).note(ada.team_vault).parent.name == "api"


def test_a_changed_remote_asks_again(team, tmp_path):
    ada = team.member()
    running = begin(ada, ada.shop).turn("Fix the cart.", "The cart is fixed.")
    ada.git(tmp_path, "init", "-q", "--bare", "other.git")
    ada.git(ada.team_vault, "remote", "set-url", "--push", "origin", tmp_path / "other.git")
    running.end()
    assert "remote of ~/code/team has changed" in work(ada, ada.shop).opened.message
    ada.cli("sync")
    assert len(ada.notes()) == 2
    assert ada.git(tmp_path / "other.git", "for-each-ref") == ""


def test_a_marker_that_names_another_vault_asks_again(team):
    ada = team.member()
    mark(ada.shop, vault="../elsewhere")
    assert scope_of(ada) == "private"


def test_a_changed_origin_asks_again(team):
    ada = team.member()
    ada.git(ada.shop, "remote", "set-url", "origin", "git@example.com:secret/other.git")
    assert work(ada, ada.shop).note().is_relative_to(ada.vault)


def test_a_missing_vault_sends_notes_to_the_private_one(team):
    ada = team.member()
    running = begin(ada, ada.shop).turn("Fix the cart.", "The cart is fixed.")
    shutil.rmtree(ada.team_vault)
    assert "is missing" in opening(ada, ada.shop).message
    assert "The cart is fixed." in running.end().note().read_text()
    assert not ada.team_vault.exists()


def test_going_private_holds_on_every_branch_and_leaves_a_committed_marker(team):
    ada = team.member()
    ada.git(ada.shop, "add", MARKER)
    ada.git(ada.shop, "commit", "-qm", "Share")
    assert "--marker" in ada.cli("scope", "private", "--yes", cwd=ada.shop).stdout
    assert ada.git(ada.shop, "status", "--porcelain") == ""
    ada.git(ada.shop, "worktree", "add", "-q", "../side")
    assert work(ada, ada.home / "code/side").opened.message == ""
    assert team.notes() == []
    ada.cli("scope", "private", "--yes", "--marker", cwd=ada.shop)
    assert json.loads((ada.shop / MARKER).read_text())["scope"] == "private"


def test_the_private_vault_cannot_be_made_shared_and_is_not_pushed(team):
    ada = team.member(join=False)
    work(ada, ada.shop)
    ada.git(ada.vault, "remote", "add", "origin", team.remote)
    for path in ("~/vault", "~/vault/chats", "~"):
        assert "never shared" in ada.cli("scope", "shared", path, "--yes", cwd=ada.shop, check=False).stderr
    work(ada, ada.shop)
    ada.cli("sync")
    assert team.everything() == ""


def test_a_session_that_began_private_stays_so_after_a_switch_and_a_resume(team):
    ada = team.member(join=False)
    ended = work(ada, ada.shop, "my salary")
    running = begin(ada, ada.shop)
    running.transcript.prompt("Work out my salary.").edit("pay.py")
    assert "--copy" in team.join(ada).stdout
    running.turn("And my salary next year?", "Your salary rises.").end()
    assert "is private" in ended.start("resume").message
    ended.turn("More on my salary.", "Your salary is fine.").end()
    assert "salary" not in opening(ada, ada.shop).brief
    ada.cli("sync")
    assert "salary" not in team.everything()
    assert len(ada.notes()) == 2


def test_a_resumed_session_that_we_never_saw_is_private(team):
    ada = team.member(join=False)
    old = Session(ada, ada.shop)
    old.transcript.prompt("Work out my salary.").reply("Your salary is fine.")
    team.join(ada)
    old.start("resume")
    old.turn("Go on.", "Your salary rises.").end()
    assert "salary" in old.note().read_text()
    assert "salary" not in team.everything()


def test_a_switch_before_the_first_turn_counts(team):
    ada = team.member(join=False)
    session = begin(ada, ada.shop)
    team.join(ada)
    session.turn("Fix the cart.", "The cart is fixed.").end()
    assert len(team.notes()) == 1


def test_copying_shares_the_notes_and_their_sessions_and_leaves_the_source(team):
    ada = team.member(join=False)
    session = begin(ada, ada.shop).turn("Fix the cart.", "The cart is fixed.")
    (ada.vault / "chats/shop/imported").mkdir()
    (ada.vault / "chats/shop/imported/talk.md").write_text("Hello\n")
    before = session.note().read_text()
    team.join(ada, "--copy")
    session.turn("Add tax.", "Tax is added.").end()
    assert "Tax is added." in team.everything()
    assert "chats/shop/imported/talk.md" in team.notes()
    assert session.note().read_text() == before


def test_going_private_in_mid_session_takes_the_note_along(team):
    ada = team.member()
    earlier = work(ada, ada.shop)
    session = begin(ada, ada.shop).turn("Work out my salary.", "Your salary is fine.")
    assert earlier.note(ada.team_vault).name in session.slash("scope", "private", "--yes").stdout
    session.end()
    ada.cli("sync")
    assert ada.notes() == [session.note()]
    assert ada.notes(ada.team_vault) == [earlier.note(ada.team_vault)]
    assert "salary" not in team.everything()


def test_a_session_that_saw_another_vault_is_held_until_released(team):
    ada = team.member()
    work(ada, ada.repository("diary"), "my diary")
    session = begin(ada, ada.shop).turn("Fix the cart.", "The cart is fixed.")
    session.slash("resume")
    assert ada.notes(ada.team_vault)
    assert "held back" in session.slash("resume", "diary").stderr
    session.turn("Add tax.", "Tax is added.").end()
    assert ada.cli("sync", check=False).returncode == 1
    assert "--release" in opening(ada, ada.shop).message
    assert (team.notes(), ada.notes(ada.team_vault)) == ([], [])
    ada.cli("sync", "--release")
    assert "Tax is added." in team.everything()


def test_a_vaults_own_marker_works(team):
    ada = team.member()
    mark(ada.team_vault, vault=".")
    ada.cli("scope", "shared", "--yes", cwd=ada.team_vault)
    work(ada, ada.team_vault)
    assert [path.split("/")[1] for path in team.notes()] == ["team"]


def test_a_vault_inside_the_code_repository_causes_no_commit_or_push(team):
    ada = team.member(origin=str(team.remote), join=False)
    head = ada.git(ada.shop, "rev-parse", "HEAD")
    assert "only written" in ada.cli("scope", "shared", "docs/vault", "--yes", cwd=ada.shop).stdout
    work(ada, ada.shop)
    ada.cli("sync")
    assert len(ada.notes(ada.shop / "docs/vault")) == 1
    assert (ada.git(ada.shop, "rev-parse", "HEAD"), ada.git(ada.shop, "diff", "--cached")) == (head, "")
    assert (team.everything(), list(ada.shop.glob("docs/**/.git"))) == ("", [])


def test_private_decisions_leave_claudes_memory_when_the_project_is_shared(team):
    ada = team.member(join=False)
    ada.cli("save", cwd=ada.shop, stdin="## Decisions\n- Leave the company\n")
    assert list(ada.claude.glob("projects/*/memory/vaultline-*"))
    team.join(ada)
    assert not list(ada.claude.glob("projects/*/memory/vaultline-*"))


def test_a_session_that_had_the_private_brief_stays_private(team):
    ada = team.member(join=False)
    salary(begin(ada, ada.shop)).end()
    session = begin(ada, ada.shop)
    assert "stay so" in team.join(ada).stdout
    salary(session).end()
    assert "salary" not in team.everything()


def test_a_shared_session_resumed_under_a_broken_marker_is_private_as_it_is_told(team):
    ada = team.member()
    session, marker = work(ada, ada.shop), (ada.shop / MARKER).read_text()
    (ada.shop / MARKER).write_text("<<<<<<< HEAD\n")
    assert "private vault" in session.start("resume").message
    (ada.shop / MARKER).write_text(marker)
    salary(session).end()
    assert "salary" not in team.everything()


@pytest.mark.parametrize("origin", [None, "git@example.com:me/secret.git"])
def test_another_repository_in_a_shared_ones_place_inherits_no_consent(team, origin):
    ada = team.member(origin=None)
    shutil.rmtree(ada.shop)
    ada.shop.mkdir()
    ada.git(ada.shop, "init", "-q")
    ada.commit(ada.shop, "other.py", "Another start")
    if origin:
        ada.git(ada.shop, "remote", "add", "origin", origin)
    assert salary(begin(ada, ada.shop)).end().note().is_relative_to(ada.vault)


def test_held_notes_are_released_or_kept_one_by_one(team):
    ada = team.member()
    work(ada, ada.repository("diary"), "my diary")
    kept, released = begin(ada, ada.shop), begin(ada, ada.shop)
    for session in (kept, released):
        session.slash("list")
    salary(kept).end()
    released.turn("Add tax.", "Tax is added.").end()
    assert "--yes" in ada.cli("sync", "--release", check=False).stderr
    ada.cli("sync", "--keep-private", kept.note().name, check=False)
    ada.cli("sync", "--release")
    assert len(team.notes()) == 1
    assert "salary" not in team.everything()


def test_a_note_forgotten_in_the_team_vault_is_not_copied_again(team):
    ada = team.member(join=False)
    session = work(ada, ada.shop)
    team.join(ada, "--copy")
    ada.cli("forget", session.id, "--yes", cwd=ada.shop)
    team.join(ada, "--copy")
    assert team.notes() == []


def test_notes_can_follow_a_newly_pinned_name(machine, shop):
    work(machine, shop)
    mark(shop, scope="private", vault="~/vault", project="store")
    machine.cli("scope", "private", "--yes", "--copy", cwd=shop)
    assert opening(machine, shop).brief.startswith("Vault notes for store")


def test_in_a_pipe_the_question_comes_after_its_preview(machine, shop):
    output = machine.run("sh", "-c", "vaultline scope private 2>&1 | cat", cwd=shop).stdout
    assert output.index("Notes will go to") < output.index("Switch to private?")
