import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vault_core.base import posix
from vault_core.scope import checkout, enrol, naming, recognise, remotes
from vault_core.scope.resolve import Scope
from vault_core.state import registry

ORIGIN = "git@example.com:acme/shop.git"
FORMS = [
    [
        "git@github.com:a/shop.git",
        "ssh://git@ssh.github.com:443/A/Shop.git",
        "https://ada@www.github.com:443/a/shop/",
    ],
    ["https://gitlab.com/acme/shop", "ssh://git@altssh.gitlab.com:443/acme/shop.git"],
    ["https://gitlab.com/scm/acme/shop"],
    [
        "git@ssh.dev.azure.com:v3/acme/My%20Web/shop",
        "https://acme@dev.azure.com/acme/My%20Web/_git/shop",
        "https://acme.visualstudio.com/DefaultCollection/My Web/_git/shop",
        "acme@vs-ssh.visualstudio.com:v3/acme/My%20Web/shop",
        "ssh://acme@acme.visualstudio.com:22/My%20Web/_ssh/shop",
    ],
    ["https://dev.azure.com/acme/_git/shop", "git@ssh.dev.azure.com:v3/acme/shop/shop"],
    [
        "https://ada@git.example.com/scm/WEB/shop.git",
        "https://git.example.com/bitbucket/scm/web/shop.git",
        "ssh://git@git.example.com:7999/web/shop.git",
    ],
    ["https://review.example.com/a/shop", "ssh://ada@review.example.com:29418/shop"],
    [
        "https://gerrit.example.com/r/web/shop",
        "https://gerrit.example.com/r/a/web/shop",
        "ssh://ada@gerrit.example.com:29418/web/shop",
    ],
    ["git@git.sr.ht:~ada/shop", "https://git.sr.ht/~ada/shop"],
    ["git@gitlab.example.com:scm/acme/shop"],
    ["git@gitlab.example.com:acme/shop"],
    [
        "https://git-codecommit.eu-west-1.amazonaws.com/v1/repos/shop",
        "ssh://KEYID@git-codecommit.eu-west-1.amazonaws.com/v1/repos/shop",
    ],
]


def key(folder):
    return enrol.enrol(str(folder)).key


def share(machine, folder):
    (machine.home / "team").mkdir(exist_ok=True)
    (machine.home / "team/CLAUDE.md").write_text("")
    enrol.choose(enrol.enrol(str(folder)), str(machine.home / "team"), "shop", shared=True)
    assert Scope(str(folder)).shared


def unrelated(machine, path, origin=None):
    machine.git(machine.home, "init", "-q", path)
    machine.commit(machine.home / path, "app.py", f"Start {path}")
    if origin:
        machine.git(machine.home / path, "remote", "add", "origin", origin)
    return machine.home / path


def clone(machine, source, path, origin, *options):
    machine.git(machine.home, "clone", "-q", *options, f"file://{source}", path)
    change = ("set-url", "origin", origin) if origin else ("remove", "origin")
    machine.git(machine.home / path, "remote", *change)
    return machine.home / path


def as_the_first_release_stored_it():
    known = registry.load()
    del known["addresses"]
    for entry in known["projects"].values():
        for field in ("root", "remotes", "clones"):
            entry.pop(field, None)
    with open(registry.path(), "w") as file:
        json.dump(known, file)


@pytest.fixture
def shop(machine):
    return unrelated(machine, "shop", ORIGIN)


@pytest.fixture
def aliases(machine):
    machine.git(machine.home, "config", "--global", "url.git@Work:.insteadOf", "ex:")
    (machine.home / ".ssh").mkdir()
    (machine.home / ".ssh/hosts").write_text(
        "Host Work\n HostName example.com\nHost example.org\n HostName 192.0.2.1\n"
    )
    (machine.home / ".ssh/hosts").chmod(0o600)
    (machine.home / ".ssh/config").write_text(f"Include {machine.home}/.ssh/hosts\n")


def test_the_forms_of_one_address_agree_and_no_others():
    keys = [{remotes.key(checkout.normalise_remote(url)) for url in forms} for forms in FORMS]
    assert [len(found) for found in keys] == [1] * len(FORMS)
    assert len(set.union(*keys)) == len(FORMS)


@given(st.lists(st.sampled_from([*"/:@.a", "scm", "_git", "v3", "://", "dev.azure.com", ".git"])))
def test_any_address_has_a_key(parts):
    assert isinstance(remotes.key(checkout.normalise_remote("".join(parts))), str)


@pytest.mark.parametrize("spelling", ["git@Work:acme/shop.git", "ssh://Work:22/acme/shop", "ex:acme/shop"])
def test_an_alias_is_the_same_project_and_then_costs_no_program(
    machine, shop, aliases, spelling, monkeypatch
):
    share(machine, shop)
    second = unrelated(machine, "second", spelling)
    assert key(second) == key(shop)
    machine.commit(second, "new.py", "More")
    monkeypatch.delattr(posix, "Capture")
    assert Scope(str(second)).shared
    assert Scope(str(second)).remotes == ["example.com/acme/shop"]


def test_a_host_that_ssh_reaches_by_another_name_keeps_its_own_too(machine, aliases):
    scope = enrol.enrol(str(unrelated(machine, "shop", "git@example.org:acme/shop")))
    assert "example.org/acme/shop" in scope.remotes


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        (FORMS[-1][0], "codecommit::eu-west-1://work@shop"),
        ("https://dev.azure.com/acme/web/_git/shop", "ssh://acme@vs-ssh.visualstudio.com:22/web/_ssh/shop"),
    ],
)
def test_an_address_with_part_of_the_name_before_the_host_is_the_same_repository(machine, usual, other):
    assert key(unrelated(machine, "one", usual)) == key(unrelated(machine, "two", other))


@pytest.mark.parametrize("rule", ["Host w*", "Match host work user git", "Match originalhost work"])
def test_ssh_is_asked_as_git_would_ask_it(machine, shop, rule):
    (machine.home / ".ssh").mkdir()
    (machine.home / ".ssh/config").write_text(f"{rule}\n HostName example.com\n")
    assert key(shop) == key(unrelated(machine, "second", "git@work:acme/shop"))


def test_a_teammates_page_is_found_under_another_form(machine):
    (machine.vault / "projects").mkdir(parents=True)
    (machine.vault / "projects/web.md").write_text(
        "---\nremotes: [ssh.dev.azure.com/v3/acme/shop/shop]\n---\n"
    )
    assert naming.listed_name(str(machine.vault), "dev.azure.com/acme/_git/shop") == "web"


def test_a_remote_need_not_be_called_origin(machine, shop):
    second = clone(machine, shop, "second", ORIGIN)
    machine.git(second, "remote", "rename", "origin", "github")
    assert key(shop) == key(second)


def test_a_remote_that_code_is_only_taken_from_brings_no_consent(machine, shop):
    share(machine, shop)
    diary = unrelated(machine, "diary")
    machine.git(diary, "remote", "add", "shop", ORIGIN)
    machine.git(diary, "config", "branch.vendor.remote", "shop")
    assert not enrol.enrol(str(diary)).shared


def test_without_gits_template_a_new_repository_in_the_same_folders_brings_no_consent(machine):
    """A disk may give new folders the numbers of those that were just removed. Here they simply stay."""
    machine.git(machine.home, "config", "--global", "init.templateDir", "")
    mount = unrelated(machine, "workspace")
    share(machine, mount)
    for entry in (mount / ".git").iterdir():
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    assert not enrol.enrol(str(unrelated(machine, "workspace", "git@example.com:ada/diary"))).shared


@pytest.mark.parametrize("how", ["in place", "cloned again"])
def test_a_repository_stays_off_after_its_project_has_gone_to_a_fork(machine, shop, how):
    enrol.set_off(enrol.enrol(str(shop)), True, 1)
    fork = clone(machine, shop, "fork", "git@example.com:ada/shop")
    if how == "in place":
        machine.git(fork := shop, "remote", "set-url", "origin", "git@example.com:ada/shop")
    else:
        shutil.rmtree(shop)
    assert enrol.enrol(str(fork)).off
    assert enrol.enrol(str(clone(machine, fork, "again", ORIGIN))).off


def test_sharing_a_fork_does_not_share_the_repository_that_it_was_taken_for(machine, shop):
    key(shop)
    fork = clone(machine, shop, "fork", "git@example.com:ada/shop")
    shutil.rmtree(shop)
    share(machine, fork)
    assert not enrol.enrol(str(clone(machine, fork, "again", ORIGIN))).shared


def test_a_clone_that_becomes_a_fork_keeps_its_private_vault(machine, shop):
    enrol.choose(enrol.enrol(str(shop)), vault := str(machine.home / "client"), "shop", shared=False)
    key(second := clone(machine, shop, "second", ORIGIN))
    machine.git(second, "remote", "set-url", "origin", "git@example.com:ada/shop")
    assert enrol.enrol(str(second)).vault == vault


def test_a_marker_that_needs_no_answer_does_not_share_a_likely_copy(machine, shop):
    key(shop)
    key(copy := clone(machine, shop, "copies/shop", None))
    share(machine, unrelated(machine, "other"))
    (machine.home / "team/projects").mkdir()
    (machine.home / "team/projects/web.md").write_text("---\nremotes: [example.com/acme/shop]\n---\n")
    (shop / ".claude").mkdir()
    (shop / ".claude/vault-scope.json").write_text('{"scope": "shared", "vault": "../team"}')
    assert enrol.enrol(str(shop)).shared
    assert not enrol.enrol(str(copy)).shared


@pytest.mark.parametrize("spelling", ["ex:acme/notes", "ssh://git@ssh.example.com:443/acme/notes"])
def test_a_teams_remote_is_never_a_personal_one_however_it_is_spelled(here, machine, shop, aliases, spelling):
    machine.git(machine.home, "config", "--global", "core.sshCommand", "false")  # nothing may connect
    unrelated(machine, "team", "git@example.com:acme/notes")
    share(machine, shop)
    assert "a team vault's" in here.cli("sync", "--personal-remote", spelling, "--yes", cwd=shop)


def test_a_new_spelling_in_place_keeps_consent_and_a_new_name_keeps_only_the_notes(machine, shop, aliases):
    share(machine, shop)
    before = key(shop)
    machine.git(shop, "remote", "set-url", "origin", "ex:acme/shop")
    assert (key(shop), Scope(str(shop)).shared) == (before, True)
    machine.git(shop, "remote", "set-url", "origin", "git@example.com:newco/store")
    assert (key(shop), Scope(str(shop)).shared) == (before, False)


def test_a_transferred_repository_is_found_by_a_new_shallow_clone(machine, shop):
    machine.commit(shop, "new.py", "More")
    before = key(shop)
    second = clone(machine, shop, "second", "git@example.com:newco/shop", "--depth=1")
    shutil.rmtree(shop)
    assert key(second) == before


@pytest.mark.parametrize("origin", ["git@example.com:bo/shop", None])
@pytest.mark.parametrize("place", ["beside", "instead", "in its place"])
def test_a_fork_inherits_no_consent_and_takes_none_away(machine, shop, origin, place):
    share(machine, shop)
    before, fork = key(shop), clone(machine, shop, "forks/shop", origin)
    if place != "beside":
        shop.rename(machine.home / "away")
    if place == "in its place":
        fork = fork.rename(shop)
    assert key(fork) != before
    assert not Scope(str(fork)).shared
    assert registry.load()["projects"][before]["choice"]["shared"]


def test_a_copy_with_no_remote_is_the_same_project_until_that_is_shared(machine, shop):
    before, copy = key(shop), clone(machine, shop, "container/shop", None)
    assert key(copy) == before
    assert key(clone(machine, shop, "made-from-it", None)) != before
    share(machine, shop)
    assert not enrol.enrol(str(copy)).shared


def test_a_clone_of_a_clone_is_the_same_project_and_lists_no_path(machine, shop):
    before = key(shop)
    scope = enrol.enrol(str(clone(machine, shop, "second", str(shop))))
    assert (scope.key, scope.remotes) == (before, ["example.com/acme/shop"])


def test_a_clone_of_a_clone_that_gets_a_remote_of_its_own_takes_no_consent_along(machine):
    share(machine, source := unrelated(machine, "source"))
    second = clone(machine, source, "second", str(source))
    assert key(second) == key(source)
    machine.git(second, "remote", "set-url", "origin", ORIGIN)
    assert [enrol.enrol(str(folder)).shared for folder in (second, source)] == [False, True]


@pytest.mark.parametrize("has_commits", [True, False])
def test_two_repositories_in_turn_at_one_path_are_two(machine, has_commits):
    mount, seen = machine.home / "workspace", []
    for name in ("first", "second"):
        unrelated(machine, name) if has_commits else machine.git(machine.home, "init", "-q", name)
    for name in ("first", "second", "first", "second"):
        (machine.home / name).rename(mount)
        at_a_glance = Scope(str(mount)).key
        seen.append(key(mount))
        assert at_a_glance == ("" if len(seen) < 3 else seen[-1])
        mount.rename(machine.home / name)
    assert seen[0] == seen[2] != seen[1] == seen[3]


def test_a_folder_keeps_its_project_through_git_init_and_a_rewritten_history(machine):
    (folder := machine.home / "essay").mkdir()
    before = key(folder)
    machine.git(folder, "init", "-q")
    assert key(folder) == before
    machine.commit(folder, "a.md", "Start")
    assert key(folder) == before
    machine.git(folder, "commit", "--amend", "-qm", "Another start")
    machine.git(folder, "reflog", "expire", "--expire=now", "--all")
    machine.git(folder, "prune")
    assert key(folder) == before


def test_off_outlasts_a_new_git_folder_but_is_not_passed_to_the_next_mount(machine):
    first, second = unrelated(machine, "workspace"), unrelated(machine, "second")
    enrol.set_off(enrol.enrol(str(first)), True, 1)
    shutil.rmtree(first / ".git")
    machine.git(first, "init", "-q")
    assert enrol.enrol(str(first)).off
    first.rename(machine.home / "away")
    assert not enrol.enrol(str(second.rename(first))).off


@pytest.mark.parametrize("origin", ["git@example.com:newco/shop", "git@example.com:acme/store", None])
def test_off_outlasts_a_new_clone_under_another_remote(machine, shop, origin):
    enrol.set_off(enrol.enrol(str(shop)), True, 1)
    second = clone(machine, shop, "second", origin)
    shop.rename(machine.home / "away")
    assert enrol.enrol(str(second.rename(shop))).off


def test_two_products_of_one_template_at_one_path_are_two(machine):
    template, mount = unrelated(machine, "template"), machine.home / "workspace"
    first, second = (clone(machine, template, name, None) for name in ("first", "second"))
    machine.commit(first, "first.py", "Add the first product")
    share(machine, first.rename(mount))
    mount.rename(first)
    assert not enrol.enrol(str(second.rename(mount))).shared
    assert enrol.enrol(str(first)).shared


def test_a_project_that_is_off_does_not_join_a_shared_one_by_gaining_its_remote(machine, shop):
    share(machine, shop)
    secret = unrelated(machine, "secret")
    enrol.set_off(enrol.enrol(str(secret)), True, 1)
    machine.git(secret, "remote", "add", "origin", ORIGIN)
    scope = enrol.enrol(str(secret))
    assert (scope.off, scope.shared) == (True, False)
    assert (Scope(str(shop)).off, Scope(str(shop)).shared) == (False, True)


def test_projects_that_were_split_keep_their_settings_and_a_new_clone_takes_the_stricter(
    machine, shop, request
):
    second = unrelated(machine, "second", "git@Work:acme/shop")
    share(machine, shop)
    enrol.set_off(enrol.enrol(str(second)), True, 1)
    as_the_first_release_stored_it()
    request.getfixturevalue("aliases")
    third = enrol.enrol(str(unrelated(machine, "third", "https://example.com/acme/shop")))
    assert (third.off, third.shared) == (True, False)
    assert [(s.off, s.shared) for s in map(enrol.enrol, map(str, (shop, second)))] == [
        (False, True),
        (True, False),
    ]


def test_a_marked_subfolder_that_is_off_is_off_in_a_clone_under_an_alias(machine, shop, aliases):
    second = unrelated(machine, "second", "ex:acme/shop")
    for folder in (shop, second):
        (folder / "billing/.claude").mkdir(parents=True)
        (folder / "billing/.claude/vault-scope.json").write_text('{"scope": "private"}')
    enrol.set_off(enrol.enrol(str(shop / "billing")), True, 1)
    assert recognise.scope_of(str(second / "billing")).off
    assert not recognise.scope_of(str(second)).off


@pytest.mark.parametrize("is_colocated", [True, False])
@pytest.mark.parametrize("is_relative", [True, False])
def test_jj_workspaces_are_one_project(machine, is_colocated, is_relative):
    first, second = unrelated(machine, "shop"), machine.home / "tax"
    store = first / ".jj/repo/store"
    store.mkdir(parents=True)
    (store / "git_target").write_text("../../../.git" if is_colocated else "git")
    if not is_colocated:
        (first / ".git").rename(store / "git")
    (second / ".jj").mkdir(parents=True)
    (second / "src").mkdir()
    (second / ".jj/repo").write_text("../../shop/.jj/repo" if is_relative else str(first / ".jj/repo"))
    assert key(second / "src") == key(first)
    assert Scope(str(second)).entry["commit"]


def test_a_jj_workspace_that_was_turned_off_as_a_plain_folder_stays_off(machine, shop):
    (second := machine.home / "tax").mkdir()
    enrol.set_off(enrol.enrol(str(second)), True, 1)
    as_the_first_release_stored_it()
    (shop / ".jj/repo/store").mkdir(parents=True)
    (shop / ".jj/repo/store/git_target").write_text("../../../.git")
    (second / ".jj").mkdir()
    (second / ".jj/repo").write_text(str(shop / ".jj/repo"))
    assert enrol.enrol(str(second)).off


@pytest.mark.parametrize("bare", ["proj/.bare", "proj.git"])
def test_the_worktrees_of_a_bare_repository_are_one_project(machine, bare):
    machine.git(machine.home, "clone", "-q", "--bare", unrelated(machine, "source"), bare)
    machine.git(machine.home / bare, "remote", "remove", "origin")
    for name in ("one", "two"):
        machine.git(machine.home / bare, "worktree", "add", "-qb", name, machine.home / "proj" / name)
    assert key(machine.home / "proj/one") == key(machine.home / "proj/two")
    assert Scope(str(machine.home / "proj/two")).name == "proj"
