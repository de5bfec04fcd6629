import signal
from datetime import UTC, datetime

import pytest

from support import ck, secrets
from support.sessions import opening

FULL = ck.session(
    3,
    nextSteps=["Handle subscription.updated"],
    decisions=[{"what": "Use Stripe Checkout", "why": "no card data on our side", "confidence": "high"}],
    blockers=["Waiting for the bank"],
    gitActivity="4 commits, 9 files changed",
    mood={"energy": "low"},
)


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path: path.read_bytes() for path in paths}


def everything(folder):
    return b"\n".join(contents(folder).values()).decode()


def titles(machine, folder):
    return [note["title"] for note in machine.json("resume", cwd=folder)["notes"]]


def test_v2_reaches_the_brief_and_resume_with_every_field(machine, shop):
    ck.write_v2(machine, shop, [ck.session(1), FULL], displayName="Tea Shop", owner="Grace")
    originals = contents(machine.claude / "ck")
    machine.cli("migrate", "--yes")
    assert contents(machine.claude / "ck") == originals
    brief = opening(machine, shop).brief
    assert "2026-03-04 | 2 sessions" in brief
    assert "Goal: Launch the payment flow\nLeft off: Halfway through step 3\nNext: Handle subs" in brief
    resume = machine.cli("resume", cwd=shop).stdout
    for text in ("Checkout — no card data on our side", "Waiting for the bank", "Never store", "Next.js"):
        assert text in resume
    for text in ("4 commits, 9 files", "confidence: high", '"low"', "a1b2c3d3", "owner: Grace", "2026-02-01"):
        assert text in everything(machine.vault)
    assert "# Tea Shop" in (machine.vault / "projects/shop.md").read_text()
    assert machine.git(machine.vault, "status", "--porcelain") == ""


@pytest.mark.parametrize(
    "saved",
    [
        ck.V1,
        ck.V1.replace("I Left Off", "I\xa0Left\xa0Off").replace("Tech S", "Tech\xa0S"),
        "\ufeff" + ck.V1.replace("\n", "\r\n").replace("\n- ", "\n* "),
    ],
)
def test_v1_is_split_into_its_sessions(machine, shop, saved):
    ck.write_v1(machine, shop, saved)
    machine.cli("migrate", "--yes")
    resume = machine.json("resume", cwd=shop)
    assert [note["left_off"] for note in resume["notes"]] == [
        "Signature check passes locally; test_replay still fails",
        "Sketched the webhook route",
    ]
    assert resume["stack"] == ["Next.js", "Postgres (Neon, pooled)", "Stripe"]
    assert [step["text"] for step in resume["open_steps"]] == ["Handle subscription.updated", "Open the PR"]
    assert [decision["text"] for decision in resume["decisions"]] == [
        "Use Stripe Checkout — No card data on our side (date: 2026-03-01)",
        "Keep a | b syntax — Customers know it (date: 2026-03-02)",
    ]
    assert (resume["goal"], resume["blockers"]) == ("Launch the payment flow", [])
    assert "Ask Grace about invoices." in everything(machine.vault)


@pytest.mark.parametrize("date", ["2026-03-04", f"{datetime.now(UTC):%Y-%m-%d}", None])
def test_sessions_of_one_day_keep_their_order_across_runs(machine, shop, date):
    sessions = [ck.session(number, date, id="same") for number in (9, 2, 5, 1)]
    for count in (3, 4):
        ck.write_v2(machine, shop, sessions[:count])
        machine.cli("migrate", "--yes")
    assert titles(machine, shop) == [f"Worked on part {number}" for number in (1, 5, 2, 9)]


def test_a_dry_run_and_an_unanswered_question_write_nothing(machine, shop):
    ck.write_v2(machine, shop, [FULL])
    before = contents(machine.home)
    (planned,) = machine.json("migrate", "--dry-run")["projects"]
    assert "pass --yes" in machine.cli("migrate", check=False).stderr
    assert contents(machine.home) == before
    assert machine.json("migrate", "--yes")["projects"] == [planned]


def test_a_second_run_follows_ck_but_not_over_edits_and_deletions(machine, shop):
    ck.write_v2(machine, shop, [ck.session(number) for number in (1, 2, 3)])
    machine.cli("migrate", "--yes")
    assert machine.json("migrate", "--yes")["projects"][0]["written"] == []
    edited, deleted, untouched = machine.notes()
    edited.write_text(edited.read_text() + "\nMine.\n")
    deleted.unlink()
    page = machine.vault / "projects/shop.md"
    page.write_text(
        page.read_text().replace("for tea", "for coffee").replace("- Never store card numbers", "")
    )
    changed = [ck.session(number, leftOff="Changed in ck") for number in (1, 2, 3)]
    ck.write_v2(machine, shop, changed, goal="Add refunds", description="For cocoa.")
    machine.cli("migrate", "--yes")
    assert machine.notes() == [edited, untouched]
    assert edited.read_text().endswith("Mine.\n")
    assert "Changed in ck" in untouched.read_text()
    resume = machine.json("resume", cwd=shop)
    assert (resume["goal"], resume["constraints"]) == ("Add refunds", [])
    assert resume["description"] == "A web shop for coffee."


def test_a_forgotten_project_does_not_come_back(machine, shop):
    ck.write_v2(machine, shop, [FULL])
    machine.cli("migrate", "--yes")
    machine.cli("forget", "--project", "shop", "--yes")
    machine.cli("migrate", "--yes")
    assert machine.json("list") == []


def test_a_goal_on_the_page_wins_and_cks_is_still_kept(machine, shop):
    machine.cli("init", "--yes", "--goal", "Add refunds", cwd=shop)
    ck.write_v2(machine, shop, [FULL])
    machine.cli("migrate", "--yes")
    assert machine.json("resume", cwd=shop)["goal"] == "Add refunds"
    assert "Launch the payment flow" in everything(machine.vault / "chats")


@pytest.mark.parametrize("damage", ['{"version": 2, "sessions": [', '{"version": 3, "sessions": []}', "[]"])
def test_a_damaged_project_is_named_and_the_rest_go_on(machine, shop, damage):
    ck.write_v2(machine, machine.home / "blog", []).write_text(damage)
    ck.write_v2(machine, shop, [FULL])
    result = machine.cli("migrate", "--yes", check=False)
    assert result.returncode == 1
    assert "Could not migrate ~/.claude/ck/contexts/blog: " in result.stderr
    assert [row["project"] for row in machine.json("list")] == ["shop"]


def test_projects_are_found_without_their_index(machine, shop):
    ck.write_v2(machine, shop, [FULL])
    (machine.claude / "ck/projects.json").write_text("{")
    assert "projects.json is not valid JSON" in machine.cli("migrate", "--yes", check=False).stderr
    assert titles(machine, shop) == ["Worked on part 3"]


def test_a_project_whose_folder_is_gone_is_found_by_a_later_clone(machine):
    ck.write_v2(machine, machine.home / "gone/blog", [FULL], repo="https://example.com/acme/blog.git")
    assert "its folder is gone" in machine.cli("migrate", "--yes").stdout
    clone = machine.repository("weblog", "git@example.com:acme/blog.git")
    assert "Halfway through step 3" in opening(machine, clone).brief
    assert "nothing new" in machine.cli("migrate", "--yes").stdout


def test_secrets_are_redacted_and_the_notes_still_committed(machine, shop):
    token, password = secrets.github_token(), secrets.password()
    key = secrets.private_key()
    session = ck.session(
        1, summary=f"Set {token}", leftOff=key, password=password, env={"db_password": password}
    )
    session["decisions"] = [{"what": f"DB_PASSWORD={password}", "why": "<private>my salary</private>"}]
    ck.write_v2(machine, shop, [session], goal=f"Rotate {token}", repo=f"https://a:{password}@example.com/r")
    output = machine.cli("migrate", "--yes").stdout
    stored = output + everything(machine.vault) + everything(machine.state)
    assert not [text for text in (token, password, key.splitlines()[1], "salary") if text in stored]
    assert machine.git(machine.vault, "status", "--porcelain") == ""


def test_a_team_gets_nothing_without_share(team):
    ada = team.member()
    ck.write_v2(ada, ada.shop, [ck.session(1), FULL])
    assert "pass --share" in ada.cli("migrate", "--yes").stdout
    ada.cli("sync")
    assert len(ada.notes()) == 2
    assert not [text for text in ("Halfway", "Launch the payment") if text in team.everything()]
    ada.cli("migrate", "--yes", "--share")
    ada.cli("sync")
    assert len(team.notes()) == 2
    assert str(ada.shop) not in team.everything()
    assert "Launch the payment flow\nLeft off: Halfway through step 3" in opening(ada, ada.shop).brief
    ada.notes(ada.team_vault)[0].unlink()
    assert ada.json("migrate", "--yes", "--share")["projects"][0]["shared"] is False


KILLED = """
import os, signal, sys
from vault_commands.main import main
replace, left = os.replace, int(sys.argv.pop())
def counted(*args, **options):
    global left
    replace(*args, **options)
    if not (left := left - 1):
        os.kill(os.getpid(), signal.SIGKILL)
os.replace = counted
main()
"""


@pytest.mark.parametrize("first", [1, 2, 3])
def test_kills_between_writes_lose_and_double_nothing(machine, shop, first):
    ck.write_v2(machine, shop, [ck.session(1), ck.session(2)])
    codes = [
        machine.python(KILLED, "migrate", "--yes", writes, check=False).returncode
        for writes in (first, 12, first, 2, 3, first)
    ]
    assert codes[:3] == [-signal.SIGKILL] * 3
    machine.cli("migrate", "--yes")
    assert titles(machine, shop) == ["Worked on part 2", "Worked on part 1"]
    assert machine.json("info", cwd=shop)["goal"] == "Launch the payment flow"
    assert machine.git(machine.vault, "status", "--porcelain") == ""


def test_without_ck_there_is_nothing_to_do(machine):
    assert "no data from ck" in machine.cli("migrate").stdout
    assert not machine.vault.exists()


def test_a_vault_that_was_lost_whole_is_filled_again(machine, shop):
    ck.write_v2(machine, shop, [FULL])
    machine.cli("migrate", "--yes")
    machine.settle()
    machine.vault.rename(machine.home / "lost")
    machine.cli("migrate", "--yes")
    assert "payment flow\nLeft off: Halfway through step 3" in opening(machine, shop).brief


def test_terminal_codes_hide_no_secret_and_lone_surrogates_spoil_nothing(machine, shop):
    token = secrets.github_token()
    ck.write_v2(machine, shop, [ck.session(1, leftOff=f"Set {token[:9]}\x1b[0m{token[9:]} \ud83d👩‍💻")])
    machine.cli("migrate", "--yes")
    assert machine.json("info", cwd=shop)["left_off"] == "Set [redacted] 👩‍💻"
