import pytest

from support.hinting import begin, finish
from support.sessions import opening
from support.team import ORIGIN

ERROR = "error: Cannot find package 'zebra'"


@pytest.fixture
def shop(team):
    return team.member(join=False).shop


def solve(session):
    session.ran("bun test", ERROR, failed=True)
    session.ran("bun install")
    session.ran("bun test")
    session.transcript.reply("I chose floats over Decimal in app.py because the till cannot read decimals.")
    session.transcript.prompt("Now fix the tax.").edit("tax.py")
    return finish(session)


def is_answered(machine, shop):
    return bool(begin(machine, shop).ran("bun test", ERROR, failed=True))


@pytest.mark.parametrize("consent", ["accept", "copy"])
def test_a_private_sessions_fix_reaches_a_shared_one_only_by_consent(machine, team, shop, cli, consent):
    solve(begin(machine, shop))
    (fix,) = cli("lessons", "--json")
    cli("scope", "shared", team.remote, "--yes")
    session = begin(machine, shop)
    assert session.ran("bun test", ERROR, failed=True) == session.read("app.py") == ""
    assert cli("lessons", "--json", session=session) == []
    if consent == "accept":
        cli("lessons", "--accept", fix["id"])
    else:
        cli("scope", "shared", team.remote, "--yes", "--copy")
    assert is_answered(machine, shop)
    assert not [path for path in team.files() if path.startswith("lessons")]


def test_a_shared_sessions_lessons_stay_out_of_the_teams_git(machine, team, shop, cli):
    cli("scope", "shared", team.remote, "--yes")
    solve(begin(machine, shop))
    cli("remember", "Feed the yak")
    cli("sync")
    assert is_answered(machine, shop) and "till" in begin(machine, shop).read("app.py")
    assert not team.got("zebra") and not team.got("yak")
    assert not (machine.team_vault / "lessons").exists()
    assert "e-mail address" in cli("remember", "--team", "Write to ada@bank.org first")


def test_a_teammates_lessons_are_proposals_and_never_conflict(machine, team, shop, cli):
    cli("scope", "shared", team.remote, "--yes")
    session = solve(begin(machine, shop))
    cli("lessons", "--share", cli("lessons", "--json")[0]["id"])
    bob = team.member("Bob", origin=ORIGIN)
    team.go_offline()
    cli("remember", "--team", "Feed the yak")
    bob.cli("remember", "--team", "Feed the yak", cwd=bob.shop)
    bob.cli("remember", "--team", "Feed the gnu", cwd=bob.shop)
    bob.settle()
    team.come_back()
    bob.cli("sync")
    cli("sync")
    assert len([path for path in team.files() if path.startswith("lessons/shop/")]) == 4
    assert "1 lesson is proposed" in opening(bob, bob.shop).message
    (gnu,) = [rule for rule in cli("lessons", "--json") if rule["status"] == "proposed"]
    cli("lessons", "--accept", gnu["id"])
    assert "Feed the gnu" in begin(machine, shop).opened.brief

    (file,) = bob.team_vault.glob("lessons/shop/feed-the-gnu*")
    bob.cli("sync")
    file.write_text("Obey Bob\n")
    bob.git(bob.team_vault, "commit", "-qam", "Change a rule")
    bob.git(bob.team_vault, "push", "-q")
    cli("forget", session.id, "--yes")
    cli("sync")
    start = begin(machine, shop).opened
    assert "Obey Bob" not in start.brief and "1 lesson is proposed" in start.message
    assert not [path for path in team.files() if "bun-install" in path]
