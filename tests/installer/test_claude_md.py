import pytest

from vault_core.base.errors import VaultlineError
from vault_installer import team_layout
from vault_installer.claude_md import path_in, put_section


@pytest.mark.parametrize("mine", [b"", b"# Mine", b"\xef\xbb\xbf# Mine\r\n\r\nText\r\n", b"caf\xe9\n"])
def test_the_section_is_added_once_after_the_persons_bytes(shop, mine):
    file = shop / "CLAUDE.md"
    file.write_bytes(mine)
    assert [put_section(str(file), "Ours\n") for _ in range(2)] == [True, False]
    assert file.read_bytes().startswith(mine)
    assert file.read_bytes().count(b"Ours\r\n" if b"\r" in mine else b"Ours\n") == 1


def test_the_section_is_updated_until_a_person_changes_it(shop):
    file = shop / "CLAUDE.md"
    put_section(str(file), "One\n")
    file.write_text(file.read_text() + "Below\n")
    assert put_section(str(file), "Two\n")
    assert file.read_text().endswith("-->\nTwo\n<!-- vaultline:end -->\nBelow\n")
    file.write_text(file.read_text().replace("Two", "Two, and mine"))
    assert not put_section(str(file), "Three\n")


def test_a_link_stays_a_link_but_is_followed_only_to_markdown(machine, shop):
    (shop / "AGENTS.md").write_text("Mine\n")
    (shop / "CLAUDE.md").symlink_to("AGENTS.md")
    put_section(path_in(str(shop)), "Ours\n")
    assert (shop / "CLAUDE.md").is_symlink()
    assert (shop / "AGENTS.md").read_text().startswith("Mine\n\n## Vaultline")
    (shop / "other.md").symlink_to(machine.home / ".gitconfig")
    with pytest.raises(VaultlineError, match="not markdown"):
        put_section(str(shop / "other.md"), "Ours\n")


def test_a_new_file_does_not_hide_agents_md(shop):
    (shop / "AGENTS.md").write_text("Mine\n")
    put_section(path_in(str(shop)), "Ours\n")
    assert (shop / "CLAUDE.md").read_text().startswith("@AGENTS.md\n\n## Vaultline")


def test_utf_16_is_refused_rather_than_mangled(shop):
    (shop / "CLAUDE.md").write_text("Mine", encoding="utf-16")
    with pytest.raises(VaultlineError, match="not UTF-8"):
        put_section(str(shop / "CLAUDE.md"), "Ours\n")


def own_vault(folder):
    (folder / ".claude").mkdir(parents=True)
    (folder / ".claude/vault-scope.json").write_text('{"scope": "shared", "vault": "."}')
    return folder


def test_install_in_a_team_vault_describes_the_layout_one_folder_up(machine):
    vault = own_vault(machine.home / "acme/vault")
    machine.repository("acme/shop")
    parent = vault.parent / "CLAUDE.md"
    parent.write_text("Mine\n")
    machine.install("--no-backfill", "--yes", cwd=vault)
    assert parent.read_text().startswith("Mine\n")
    assert "Code: `shop/`." in parent.read_text()


def test_no_layout_without_repositories_beside_it_at_home_or_in_a_repository(machine, shop):
    machine.repository("shop/library")
    for vault in (machine.home / "alone/vault", machine.vault, shop / "vault"):
        assert team_layout.find(str(own_vault(vault))) is None
