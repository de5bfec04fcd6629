import shutil

import pytest

from support.sessions import Opened, begin, opening, salary, work


def test_off_withdraws_the_note_and_on_starts_afresh(team):
    ada = team.member()
    session = salary(begin(ada, ada.shop))
    session.slash("off")
    assert ada.notes(ada.team_vault) == []
    salary(session).slash("on")
    shutil.rmtree(ada.cache)
    session.turn("Fix the cart.", "The cart is fixed.").end()
    assert "The cart is fixed." in team.everything()
    assert not team.got("salary")


def test_off_withdraws_what_waits_offline_but_not_what_was_published(team):
    ada = team.member()
    session = work(ada, ada.shop)
    team.go_offline()
    session.start("resume")
    salary(session).slash("save", stdin="My salary, in my own words.")
    assert "salary" in session.note(ada.team_vault).read_text()
    assert "inbox/withdrawn" in session.slash("off").stdout
    team.come_back()
    session.slash("on")
    session.turn("Add tax.", "Tax is added.").end()
    ada.git(ada.team_vault, "push", "-q", "origin", "HEAD")
    assert not team.got("salary")
    assert "cart total" in session.note(ada.team_vault).read_text()
    assert "in my own words" in next(ada.vault.glob("inbox/*.md")).read_text()


def test_resumes_and_forks_inherit_off(machine, shop):
    session = begin(machine, shop).turn("Fix the cart.", "The cart is fixed.")
    session.slash("off")
    session.end()
    assert "off for this session" in session.start("resume").message
    salary(session).end()
    machine.git(shop, "worktree", "add", "-q", "../side")
    for folder in (shop, machine.home / "side"):
        salary(session.fork(folder)).end()
    assert machine.notes() == []
    fork = session.fork()
    fork.slash("on")
    assert "Tax is added." in fork.turn("Add tax.", "Tax is added.").note().read_text()


def test_a_project_can_be_off(machine, shop):
    running = salary(begin(machine, shop))
    machine.cli("off", "--project", cwd=shop)
    during = salary(begin(machine, shop)).end()
    assert "off for this project" in during.opened.message
    assert machine.notes() == []
    machine.cli("on", "--project", cwd=shop)
    during.start("resume")
    for session in (running, during):
        assert "salary" not in session.turn("Fix the cart.", "The cart is fixed.").end().note().read_text()
    assert "off" not in opening(machine, shop).message.replace("Left off", "")


def test_save_is_refused_while_off(machine, shop):
    session = begin(machine, shop)
    session.slash("off")
    assert "off the record" in session.slash("save", stdin="Secret plans.", check=False).stderr
    assert machine.notes() == []


def test_outside_a_session_off_names_its_flag(machine, shop):
    assert "--project" in machine.cli("off", cwd=shop, check=False).stderr


@pytest.mark.parametrize(
    "change", [lambda note: note.rename(note.with_name("Pay.md")), lambda note: note.unlink()]
)
def test_off_withdraws_a_saved_goal_and_a_note_under_its_old_name(team, change):
    ada = team.member()
    team.go_offline()
    session = salary(begin(ada, ada.shop))
    session.slash("save", stdin="## Goal\nNegotiate my salary\n")
    change(session.note(ada.team_vault))
    session.slash("off")
    team.come_back()
    session.end()
    work(ada, ada.shop)
    assert not team.got("salary")


def test_what_was_published_after_a_hand_edit_outlasts_off_and_on(team):
    ada = team.member()
    session = work(ada, ada.shop)
    note = session.note(ada.team_vault)
    note.write_text(note.read_text() + "\n## Mine\n\nA correction.\n")
    ada.cli("sync")
    session.start("resume")
    session.slash("off")
    session.slash("on")
    session.turn("Add tax.", "Tax is added.").end()
    assert all(text in note.read_text() for text in ("cart total", "A correction.", "Tax is added."))


def test_a_project_going_off_keeps_its_waiting_notes_private(team):
    ada = team.member()
    team.go_offline()
    session = salary(begin(ada, ada.shop)).end()
    ada.cli("off", "--project", cwd=ada.shop)
    ada.settle()
    team.come_back()
    ada.cli("on", "--project", cwd=ada.shop)
    work(ada, ada.shop)
    assert "salary" in session.note().read_text()
    assert not team.got("salary")


def test_off_covers_subfolders_and_outlasts_a_new_origin(machine):
    (machine.home / "taxes/2026").mkdir(parents=True)
    first = machine.repository("shop", "git@example.com:acme/shop.git")
    opening(machine, machine.repository("copy", "git@example.com:acme/shop.git"))
    for folder in (machine.home / "taxes", first):
        machine.cli("off", "--project", cwd=folder)
    machine.git(first, "remote", "set-url", "origin", "git@example.com:newco/shop.git")
    for folder in (machine.home / "taxes/2026", machine.repository("shop/vendor/lib"), first):
        salary(begin(machine, folder)).end()
    assert machine.notes() == []


def test_text_that_the_users_own_commit_holds_is_said_once(machine, shop):
    session = begin(machine, shop)
    session.slash("save", stdin="My salary.")
    mine = machine.commit(machine.vault, "permanent/mine.md", "Mine")
    assert "commit" in session.slash("off").stdout
    assert "commit" not in opening(machine, shop).message
    machine.git(machine.vault, "merge-base", "--is-ancestor", mine, "HEAD")


def test_off_takes_a_private_session_out_of_commits_briefs_caches_and_copies(team):
    ada = team.member(join=False)
    work(ada, ada.shop)
    session = salary(begin(ada, ada.shop)).end()
    ada.cli("import", "--transcripts")
    assert "salary" in ada.cli("search", "salary", cwd=ada.shop).stdout
    session.start("resume")
    session.typed("off")
    assert ada.files_with("salary") == []
    assert "salary" not in ada.objects(ada.vault)
    assert "cart total" in opening(ada, ada.shop).brief
    team.join(ada, "--copy")
    assert not team.got("salary")


def test_off_keeps_a_typed_title_and_properties(team):
    ada = team.member()
    session = salary(begin(ada, ada.shop))
    note = session.note(ada.team_vault)
    note.write_text(note.read_text().replace("\n---\n# ", "\nticket: PAY-7\n---\n# My title\n", 1))
    session.typed("off")
    (kept,) = ada.vault.glob("inbox/*.md")
    assert kept.read_text().startswith("---\nticket: PAY-7\n---\n# My title")
    assert kept.name in Opened(session.hook("UserPromptSubmit", prompt="Go on.")).message


@pytest.mark.parametrize("arguments", ["", "--project"])
def test_the_prompt_hook_applies_off_with_no_model_and_no_transcript_record(team, arguments):
    ada = team.member()
    work(ada, ada.shop)
    session = salary(begin(ada, ada.shop))
    shown = Opened(session.hook("UserPromptSubmit", prompt=f" /vault:off {arguments}")).message
    assert "off the record" in shown
    assert ada.files_with("salary") == []
    salary(session).end()
    assert not team.got("salary")
    assert ada.json("status", cwd=ada.shop)["off"] == bool(arguments)


@pytest.mark.parametrize("arguments", ["", "--project"])
def test_off_holds_by_the_transcript_when_the_prompt_hook_never_ran(machine, shop, arguments):
    session = salary(begin(machine, shop))
    session.transcript.slash("/vault:off", arguments).api_error("Overloaded")
    salary(session).end()
    assert machine.files_with("salary") == []


def test_the_word_project_after_off_is_not_the_flag(machine, shop):
    begin(machine, shop).typed("off", "this is not about the project")
    assert not machine.json("status", cwd=shop)["off"]


def test_off_follows_a_note_that_has_just_been_moved_or_deleted(team):
    ada = team.member()
    deleted, moved = work(ada, ada.shop), salary(begin(ada, ada.shop))
    kept = work(ada, ada.shop, "tax").note(ada.team_vault)
    deleted.start("resume")
    deleted.note(ada.team_vault).unlink()
    moved.note(ada.team_vault).rename(ada.team_vault / "permanent/Pay.md")
    for session in (deleted, moved):
        session.typed("off")
    assert team.notes() == [f"chats/shop/{kept.name}"]
    assert ada.files_with("salary") + ada.files_with("cart total") == []


@pytest.mark.parametrize("command", [["off"], ["forget", "--yes"]])
def test_what_is_taken_back_while_the_teams_disk_is_away_stays_back(team, command):
    ada = team.member()
    team.go_offline()
    session = salary(begin(ada, ada.shop)).end()
    away = ada.team_vault.rename(ada.home / "unplugged")
    session.start("resume")
    session.slash(*command)
    away.rename(ada.team_vault)
    team.come_back()
    work(ada, ada.shop)
    assert not team.got("salary")
    assert ada.files_with("salary") == []


def test_a_prompt_that_only_mentions_off_changes_nothing(machine, shop):
    session = begin(machine, shop)
    assert session.hook("UserPromptSubmit", prompt="What does /vault:off do?") == ""
    assert session.turn("Fix the cart.", "The cart is fixed.").note().exists()


@pytest.mark.parametrize("arguments", ["", "--project"])
def test_on_counts_only_when_a_human_typed_it(machine, shop, arguments):
    session = begin(machine, shop)
    session.typed("off", arguments)
    session.hook("UserPromptSubmit", prompt=f"/vault:on {arguments}")
    session.transcript.user(f"/vault:on {arguments}", origin={"kind": "channel"})
    refused = machine.cli("on", *arguments.split(), cwd=shop, env=session.env, check=False)
    assert "only the user" in refused.stderr
    salary(session)
    assert machine.notes() == []
    session.typed("on", arguments)
    assert "salary" not in session.turn("Fix the cart.", "The cart is fixed.").note().read_text()
