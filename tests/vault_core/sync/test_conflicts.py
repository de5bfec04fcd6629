import pytest

from vault_core.sync.run import Outcome

FIRST, PAGE = "chats/shop/first.md", "projects/shop.md"


def page(remote, body=""):
    return f"---\nremotes:\n- {remote}\n---\n# shop\n{body}"


def copies(member):
    return [text for path, text in member.files().items() if ".conflict-" in path]


@pytest.mark.parametrize("path", [FIRST, "chats/shop/new.md"])
def test_both_versions_of_a_note_are_kept_once(ada, bob, path):
    bob.share(path, "bob's")
    (copy,) = ada.share(path, "ada's").published
    assert copy.startswith(path.removesuffix(".md") + ".conflict-") and copy.endswith(".md")
    assert ada.sync() == Outcome(True)
    bob.sync()
    assert ada.files() == bob.files()
    assert (ada.read(path), copies(ada), ada.status()) == ("bob's", ["ada's"], [])


def test_an_edit_beats_a_deletion_from_either_side(team, ada, bob):
    bob.share(FIRST, "edited")
    ada.share(FIRST, None)
    assert ada.files() == {FIRST: "edited"}
    bob.share(FIRST, None)
    ada.share(FIRST, "edited again")
    assert team.git("show", f"main:{FIRST}") == "edited again"


@pytest.mark.parametrize(
    ("path", "ours", "theirs", "is_kept"),
    [
        (PAGE, page("a"), page("b", "Goal\n"), False),
        (PAGE, page("a", "Goal\n"), page("b", "More\nGoal\n"), False),
        (PAGE, page("a", "Typed by Ada\n"), page("b"), True),
        (".claude/vault-scope.json", '{"scope": "private"}', '{"scope": "shared"}', False),
        (".gitignore", ".trash/\n", ".trash/\n.obsidian/\n", False),
        ("CLAUDE.md", "# Vault\nAda's own rule\n", "# Vault\n", True),
    ],
)
def test_scaffolding_that_both_added_gives_way_unless_it_was_typed_into(
    ada, bob, path, ours, theirs, is_kept
):
    bob.share(path, theirs)
    ada.share(path, ours)
    assert (ada.read(path), copies(ada), ada.status()) == (theirs, [ours] * is_kept, [])


def test_an_uncommitted_blank_page_does_not_hold_up_the_teams(ada, bob):
    bob.share(PAGE, page("b"))
    ada.write(PAGE, page("a"))
    assert ada.sync() == Outcome(True, [], [PAGE])
    assert (ada.read(PAGE), ada.status()) == (page("b"), [])


def test_two_people_adding_a_remote_to_a_page_end_with_one_page(ada, bob):
    ada.share(PAGE, page("a"))
    bob.sync()
    bob.share(PAGE, page("a\n- b"))
    ada.share(PAGE, page("a\n- c"))
    assert (ada.read(PAGE), copies(ada)) == (page("a\n- b"), [])
