import shutil

import pytest

from support.past import past
from vault_core.scope import enrol


@pytest.fixture
def shop(machine):
    machine.git(machine.home, "init", "-q", "code/shop")
    machine.commit(machine.home / "code/shop", "shop.py", "Start the shop")
    return machine.home / "code/shop"


def logged(session, *commits, command="git log --oneline"):
    session.transcript.prompt("What is new?")
    session.transcript.bash(command, "".join(f"{commit[:8]} Some work\n" for commit in commits))
    session.transcript.reply("Not much.")
    return session


def pushed(session, remote):
    session.transcript.prompt("Push it.")
    session.transcript.bash("git push", f"To example.com:{remote}.git\n")
    session.transcript.reply("It is pushed.")
    return session


def projects(here, *sessions):
    here.cli("import", cwd=here.machine.home)
    return [session.note().parent.name for session in sessions]


@pytest.mark.parametrize("is_known", [True, False])
@pytest.mark.parametrize(
    "place",
    [
        "container/workspaces/shop",
        "conductor/workspaces/shop/oslo",
        ".cursor/worktrees/shop/x7k",
        ".codex/worktrees/4f2a/shop",
        "code/shop.worktrees/tax/src",
    ],
)
def test_a_container_or_a_tools_worktree_is_its_repository(here, shop, place, is_known):
    if is_known:
        enrol.enrol(str(shop))
    session = past(here.machine, here.machine.home / place)
    assert projects(here, session) == ["shop"]
    assert enrol.enrol(str(shop)).name == "shop"


@pytest.mark.parametrize("is_known", [True, False])
def test_commits_tell_whatever_the_folder_was_called(here, shop, is_known):
    machine = here.machine
    if is_known:
        enrol.enrol(str(shop))
    head = machine.git(shop, "rev-parse", "HEAD")
    own = logged(past(machine, machine.home / "tmp/x1"), head)
    namesake = logged(past(machine, machine.home / "box/workspaces/shop"), "a" * 40)
    visitor = logged(past(machine, machine.home / "tmp/x2"), head, command=f"cd {shop} && git log")
    names = projects(here, own, namesake, visitor)
    assert [name == enrol.enrol(str(shop)).name for name in names] == [True, False, False]


def test_two_repositories_at_one_container_path_get_their_own_sessions(here, shop):
    machine, blog = here.machine, here.machine.repository("blog")
    sessions = []
    for folder in (shop, blog):
        enrol.enrol(str(folder))
        sessions.append(
            logged(past(machine, machine.home / "box/app"), machine.git(folder, "rev-parse", "HEAD"))
        )
    assert projects(here, *sessions) == ["shop", "blog"]


@pytest.mark.parametrize(("branch", "project"), [("fix/tax-rounding-error", "shop"), ("staging", "x1")])
def test_a_branch_tells_only_if_few_repositories_would_have_it(here, shop, branch, project):
    enrol.enrol(str(shop))
    here.machine.git(shop, "branch", branch)
    assert projects(here, past(here.machine, here.machine.home / "tmp/x1", branch=branch)) == [project]


def test_gone_folders_of_one_repository_are_one_project_also_in_a_later_import(here):
    def session(folder):
        return past(here.machine, here.machine.home / folder)

    first = logged(session("old/shop"), "a" * 40, "b" * 40)
    others = [logged(session("tmp/x1"), "b" * 40), session("conductor/workspaces/shop/oslo")]
    assert projects(here, first, *others) == ["shop"] * 3
    assert projects(here, logged(session("tmp/x2"), "a" * 40)) == ["shop"]


def test_two_products_of_one_template_stay_apart(here):
    sessions = [
        pushed(logged(past(here.machine, here.machine.home / "old" / name), "a" * 40), f"acme/{name}")
        for name in ("shop", "blog")
    ]
    assert projects(here, *sessions) == ["shop", "blog"]


def test_a_removed_worktree_of_a_project_that_is_off_is_not_imported(here, shop):
    here.cli("off", "--project", cwd=shop)
    past(here.machine, here.machine.home / "conductor/workspaces/shop/oslo")
    projects(here)
    assert here.machine.notes() == []


def test_a_project_that_is_off_is_known_by_its_remote_when_no_clone_is_left(here, machine):
    secret = machine.repository("code/secret", "git@example.com:acme/secret.git")
    here.cli("off", "--project", cwd=secret)
    shutil.rmtree(secret)
    pushed(past(machine, machine.home / "box/workspaces/app"), "acme/secret")
    control = pushed(past(machine, machine.home / "box/workspaces/web"), "acme/web")
    projects(here)
    assert machine.notes() == [control.note()]
