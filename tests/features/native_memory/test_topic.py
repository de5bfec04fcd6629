import json

import pytest

from support import secrets
from support.sessions import begin, note_text, write_note
from vault_features.native_memory.folder import slug
from vault_features.native_memory.topic import MAX_DECISIONS, NAME


def save(machine, folder, *decisions):
    text = "## Decisions\n" + "".join(f"- {decision}\n" for decision in decisions)
    return machine.json("save", cwd=folder, stdin=text)["path"]


def memory(machine, folder):
    return machine.claude / "projects" / slug(str(folder)) / "memory"


def settings(folder, name="settings.json", **values):
    (folder / ".claude").mkdir(exist_ok=True)
    (folder / ".claude" / name).write_text(json.dumps(values))


def topics(machine):
    return list(machine.home.rglob(NAME))


def test_slugs_count_utf_16_units():
    assert slug("/x/my.app_v2/é😀") == "-x-my-app-v2----"


def test_only_saved_decisions_are_kept_redacted_and_bounded(machine, shop):
    session = begin(machine, shop).turn("Fix the cart.", "I chose round() over Decimal because it is faster.")
    assert "Decimal" in session.end().note().read_text()
    assert topics(machine) == []
    save(machine, shop, f"Use the token {secrets.github_token()}")
    topic = memory(machine, shop) / NAME
    assert topic.read_text().endswith(": Use the token [redacted]\n")
    assert "Decimal" not in topic.read_text()
    save(machine, shop, *(f"Choice {number} " + "word " * 200 for number in range(50)))
    assert topic.read_text().count("\n- ") == MAX_DECISIONS
    assert topic.stat().st_size < 8000


@pytest.mark.parametrize("theirs", [b"", b"\xef\xbb\xbf- [A](a.md) \xe9\r\n\r\n- [B](b.md)\r\n"])
def test_the_index_gains_one_line_which_forget_takes_back(machine, shop, theirs):
    index = memory(machine, shop) / "MEMORY.md"
    index.parent.mkdir(parents=True)
    index.write_bytes(theirs)
    first = save(machine, shop, "Use Checkout")
    save(machine, shop, "Drop Redis")
    assert index.read_bytes().startswith(theirs)
    assert index.read_bytes().count(NAME.encode()) == 1
    machine.cli("forget", first, "--yes")
    topic = (index.parent / NAME).read_text()
    assert ("Redis" in topic, "Checkout" in topic) == (True, False)
    machine.cli("forget", "--project", "shop", "--yes")
    assert [path.read_bytes() for path in index.parent.iterdir()] == ([theirs] if theirs else [])


def test_a_worktree_shares_its_repositorys_memory(machine, shop):
    machine.git(shop, "worktree", "add", "-q", "../fix")
    save(machine, machine.home / "fix", "Use Checkout")
    assert topics(machine) == [memory(machine, shop) / NAME]


@pytest.mark.parametrize("bare", ["proj/.bare", "proj.git"])
def test_a_bare_repositorys_memory_is_named_after_its_git_folder(machine, shop, bare):
    machine.git(machine.home, "clone", "-q", "--bare", shop, bare)
    machine.git(machine.home / bare, "worktree", "add", "-q", machine.home / "proj/main", "main")
    note = save(machine, machine.home / "proj/main", "Use Checkout")
    assert memory(machine, machine.home / bare) / NAME in topics(machine)
    machine.cli("forget", note, "--yes")
    assert topics(machine) == []


def test_the_nearest_setting_decides_and_turning_it_off_removes_the_file(machine, shop):
    settings(machine.home, autoMemoryEnabled=False)
    save(machine, shop, "One")
    assert topics(machine) == []
    settings(shop, autoMemoryEnabled=True, autoMemoryDirectory="~/first")
    settings(shop, "settings.local.json", autoMemoryDirectory="~/second")
    save(machine, shop, "Two")
    assert topics(machine) == [machine.home / "second" / NAME]
    machine.config.parent.mkdir(parents=True)
    machine.config.write_text("native_memory = false")
    save(machine, shop, "Three")
    assert topics(machine) == []


@pytest.mark.parametrize("folder", ["~/shop/docs", "docs", "~/link/docs", "~/vault/inbox"])
def test_a_projects_settings_cannot_lead_into_a_repository(machine, shop, folder):
    (machine.home / "link").symlink_to(shop)
    settings(shop, autoMemoryDirectory=folder)
    save(machine, shop, "Use Checkout")
    assert topics(machine) == []


def test_a_folder_for_all_projects_is_skipped(machine, shop):
    settings(machine.home, autoMemoryDirectory="~/memory")
    save(machine, shop, "Use Checkout")
    assert topics(machine) == []


def test_a_repository_with_marked_subfolders_is_skipped(machine, shop):
    (shop / "api").mkdir()
    settings(shop / "api", "vault-scope.json", scope="private")
    for folder in (shop / "api", shop):
        save(machine, folder, "Use Checkout")
    assert (len(machine.json("list")), topics(machine)) == (2, [])


def test_a_shared_project_gets_no_private_sessions_decisions_and_no_teammates(team):
    ada = team.member(join=False)
    private = begin(ada, ada.shop).turn("Fix the cart.", "The cart is fixed.")
    team.join(ada)
    private.slash("save", stdin="## Decisions\n- Leave the company\n")
    assert topics(ada) == []
    for author in ("Bob", "Ada"):
        note = note_text("Here", author=author, body="## Decisions\n- Planted\n")
        write_note(ada.team_vault, f"{author}.md", note)
    save(ada, ada.shop, "Use Checkout")
    (topic,) = topics(ada)
    assert [line.partition(": ")[2] for line in topic.read_text().split("\n- ")[1:]] == ["Use Checkout\n"]


def test_an_index_that_cannot_be_edited_does_not_fail_the_save(machine, shop):
    memory(machine, shop).mkdir(parents=True)
    (memory(machine, shop) / "MEMORY.md").write_text("Mine", encoding="utf-16")
    assert "MEMORY.md is not UTF-8" in machine.cli("save", cwd=shop, stdin="## Decisions\n- One").stderr
    assert len(machine.notes()) == 1
