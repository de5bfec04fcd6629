import json
import shutil

import pytest

from vault_core.scope import checkout, enrol
from vault_core.scope.resolve import Scope


def claim(folder):
    scope = enrol.enrol(str(folder))
    return enrol.claim_name(scope, scope.vault)


def mark(folder, content):
    (folder / ".claude").mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str) else json.dumps(content)
    (folder / ".claude/vault-scope.json").write_bytes(text.encode())


@pytest.mark.parametrize(
    "url",
    [
        "git@github.com:Acme/shop.git",
        "https://github.com/acme/shop",
        "https://ada:pass@word@github.com/acme/shop.git/",
        "ssh://git@github.com:22/acme/shop.git",
    ],
)
def test_spellings_of_one_remote_agree(url):
    assert checkout.normalise_remote(url) == "github.com/acme/shop"


def test_no_marker_means_the_private_vault(machine, shop):
    scope = Scope(str(shop))
    assert (scope.vault, scope.shared, scope.name, scope.problem) == (str(machine.vault), False, "shop", "")


def test_subfolders_and_worktrees_are_one_project(machine, shop):
    (shop / "src").mkdir()
    machine.git(shop, "worktree", "add", "-q", "../elsewhere")
    assert [claim(folder) for folder in (machine.home / "elsewhere", shop / "src", shop)] == ["shop"] * 3


def test_clones_are_one_project_whatever_they_are_called(machine):
    assert claim(machine.repository("shop", "git@example.com:acme/shop.git")) == "shop"
    assert claim(machine.repository("copy", "https://example.com/acme/shop")) == "shop"


def test_a_submodule_is_its_own_project(machine, shop):
    library = machine.repository("library")
    machine.git(shop, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "vendor/lib")
    assert (claim(shop), claim(shop / "vendor/lib")) == ("shop", "lib")


def test_same_named_repositories_are_kept_apart(machine):
    names = []
    for path in ("work/api", "play/API", "more/play/api"):
        machine.git(machine.home, "init", "-q", path)
        machine.commit(machine.home / path, "app.py", f"Start {path}")
        names.append(claim(machine.home / path))
    assert names[:2] == ["api", "API-play"]
    assert len({name.lower() for name in names}) == 3


def test_gaining_a_remote_keeps_the_project(machine, shop):
    claim(shop)
    machine.git(shop, "remote", "add", "origin", "git@example.com:acme/store.git")
    clone = machine.repository("store", "https://example.com/acme/store")
    assert (claim(clone), claim(shop)) == ("shop", "shop")


def test_a_moved_repository_keeps_its_project(machine, shop):
    claim(shop)
    assert claim(shop.rename(machine.home / "renamed")) == "shop"


def test_another_repository_in_the_same_place_is_another_project(machine):
    claim(machine.repository("shop", "git@example.com:acme/shop.git"))
    shutil.rmtree(machine.home / "shop")
    other = machine.repository("shop", "git@example.com:rival/shop.git")
    machine.git(other, "commit", "--amend", "-qm", "Another start")
    machine.git(other, "reflog", "expire", "--expire=now", "--all")
    machine.git(other, "prune")
    assert claim(other) == "shop-rival"


def test_a_dotfiles_repository_does_not_swallow_folders_without_git(machine):
    machine.git(machine.home, "init", "-q")
    (machine.home / "essay").mkdir()
    assert claim(machine.home / "essay") == "essay"


def test_head_is_read_from_loose_and_packed_refs_and_when_detached(machine, shop):
    commit = machine.git(shop, "rev-parse", "HEAD")
    assert checkout.find(str(shop)).head() == ("main", commit)
    machine.git(shop, "pack-refs", "--all")
    assert checkout.find(str(shop)).head() == ("main", commit)
    machine.git(shop, "checkout", "-q", "--detach")
    assert checkout.find(str(shop)).head() == ("", commit)


@pytest.mark.parametrize(
    ("marker", "cause"),
    [
        ({"scope": "shared", "vault": "../team", "project": "bank"}, "not accepted"),
        ({"scope": "private", "vault": "~/vault", "project": "bank"}, "not accepted"),
        ({"scope": "private", "vault": "../team"}, "not accepted"),
        ({"scope": "shared", "vault": "../nowhere"}, "missing"),
        ({"scope": "shared", "vault": "~/vault"}, "cannot share your private vault"),
        ({"scope": "shared"}, 'names no "vault"'),
        ({"scope": "shared", "vault": "a\0b"}, "not plain text"),
        ({"scope": 3}, "not plain text"),
        ('{"scope": "shared",', "not a JSON object"),
        ("[" * 50_000, "not a JSON object"),
    ],
    ids=lambda value: str(value)[:30].replace("\0", ""),
)
def test_a_strangers_or_broken_marker_is_ignored_whole(machine, shop, marker, cause):
    (machine.home / "team").mkdir()
    mark(shop, marker)
    scope = Scope(str(shop))
    assert (scope.vault, scope.shared, scope.name) == (str(machine.vault), False, "shop")
    assert cause in scope.problem
    assert "vaultline scope" in scope.problem


@pytest.mark.parametrize(
    "marker",
    [
        '{"scope": "private", "vault": "~/vault"}',
        '\ufeff{\r\n "Scope": "Private ", "graphify": true\r\n}\r\n',
    ],
)
def test_a_marker_that_restates_the_default_needs_no_answer(shop, marker):
    mark(shop, marker)
    assert Scope(str(shop)).problem == ""


def test_a_marked_subfolder_is_a_project(shop):
    mark(shop / "services/billing", {"scope": "private"})
    (shop / "services/billing/src").mkdir()
    assert (claim(shop / "services/billing/src"), claim(shop / "services")) == ("billing", "shop")


def test_the_search_for_a_marker_stops_at_the_git_root(machine):
    mark(machine.home / "code", {"scope": "shared", "vault": "team"})
    assert Scope(str(machine.repository("code/shop"))).marker is None


def test_in_a_worktree_a_relative_vault_resolves_from_the_main_checkout(machine, shop):
    machine.git(shop, "worktree", "add", "-q", ".claude/worktrees/x")
    mark(shop / ".claude/worktrees/x", {"scope": "shared", "vault": "../team"})
    assert Scope(str(shop / ".claude/worktrees/x")).marker.vault == str(machine.home / "team")
