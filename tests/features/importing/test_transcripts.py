import yaml

from support import secrets
from support.past import full_transcripts, more, past, vault_text
from support.sessions import Session, work, write_note

PREDECESSORS_KEYS = "title tags source origin project cwd session_id created processed status type"


def front(path):
    return yaml.safe_load(path.read_text().split("---\n")[1])


def imported(machine, *flags):
    machine.cli("import", "--transcripts", *flags)
    (path,) = full_transcripts(machine.vault)
    return path


def turn_on(machine):
    machine.config.parent.mkdir(parents=True)
    machine.config.write_text("import_transcripts = true\n")


def test_it_holds_the_conversation_and_links_both_ways_with_the_note(machine, shop):
    session = Session(machine, shop)
    session.transcript.prompt('Why is "docker: build" slow?').bash("docker build .", "a long log")
    session.transcript.edit("app.py").reply("The cache was **cold**.")
    path, note = imported(machine), session.note()
    assert "## Claude\n\n- Bash `docker build .`\n- Edit `" in path.read_text()
    assert path.read_text().endswith("The cache was **cold**.\n")
    assert "a long log" not in path.read_text()
    assert set(front(path)) > {*PREDECESSORS_KEYS.split(), "author"}
    assert front(path)["tags"] == ["chat-import", "project-shop", "docker"]
    assert (front(path)["summary_note"], path.stem) == (f"[[{note.stem}]]", f"{note.stem}-transcript")
    assert front(note)["full_transcript"] == f"[[{path.stem}]]"


def test_secrets_are_gone_even_where_a_line_is_cut_and_the_file_is_committed(machine, shop):
    token, session = secrets.github_token(), past(machine, shop)
    session.transcript.prompt(f"password: {secrets.password()} <private>my salary</private>")
    session.transcript.bash(f"echo {'x' * 135} {token}").reply(f"**token**: `{token[:9]}\x1b[0m{token[9:]}`")
    text = imported(machine).read_text()
    assert not any(secret in text for secret in (token[:14], token[9:], secrets.password(), "salary", "\x1b"))
    assert machine.git(machine.vault, "status", "--porcelain") == ""


def test_a_secret_typed_into_one_is_not_given_to_the_team(team):
    ada = team.member()
    past(ada, ada.shop)
    path = imported(ada)
    path.write_text(path.read_text() + secrets.github_token())
    ada.cli("import", "--transcripts", "--share")
    assert "seems to hold a secret" in ada.cli("sync", check=False).stdout
    assert secrets.github_token() not in team.everything()


def test_a_renamed_one_grows_in_place_and_keeps_the_users_properties(machine, shop):
    session = past(machine, shop)
    path = imported(machine)
    path.write_text(path.read_text().replace("tags:\n", "rating: 5\ntags:\n  - mine\n"))
    renamed = path.rename(path.with_name("Rounding.md"))
    more(session, "the tax")
    assert imported(machine) == renamed
    assert "the tax" in renamed.read_text()
    assert front(renamed)["rating"] == 5
    assert "mine" in front(renamed)["tags"]


def test_an_edited_one_is_never_overwritten_and_a_deleted_one_needs_force(machine, shop):
    session = past(machine, shop)
    path = imported(machine)
    path.write_text(edited := path.read_text().replace("fixed", "mended"))
    more(session, "the tax")
    assert imported(machine, "--force").read_text() == edited
    path.unlink()
    machine.cli("import", "--transcripts")
    assert not path.exists()
    assert "the tax" in imported(machine, "--force").read_text()


def test_the_predecessors_import_is_not_doubled(machine, shop):
    session = past(machine, shop)
    text = f'---\ntitle: "a "b""\nsession_id: {session.id}\n---\nTheirs\n'
    write_note(machine.vault, "imported/old.md", text)
    assert imported(machine).read_text() == text


def test_wikilinks_name_only_notes_in_the_same_vault(team):
    ada = team.member()
    for vault, name in ((ada.vault, "Rounding"), (ada.team_vault, "cart total")):
        (vault / "permanent").mkdir(parents=True, exist_ok=True)
        (vault / f"permanent/{name}.md").touch()
    past(ada, ada.shop)
    assert "Fix the rounding of the cart total.\n" in imported(ada, "--no-wikilinks").read_text()
    assert (
        "Fix the [[Rounding|rounding]] of the cart total." in imported(ada, "--force", "--share").read_text()
    )
    ada.settle()
    assert "Fix the rounding of the [[cart total]]." in full_transcripts(ada.team_vault)[0].read_text()


def test_the_setting_imports_at_session_end_but_not_for_the_team(team):
    ada = team.member()
    work(ada, ada.shop)
    assert vault_text(ada.vault) == ""
    turn_on(ada)
    work(ada, ada.shop, "the tax")
    (path,) = full_transcripts(ada.vault)
    assert "Fix the rounding of the tax." in path.read_text()
    assert ada.git(ada.vault, "status", "--porcelain") == ""
    assert len(team.notes()) == 2
    assert "chat-import" not in vault_text(ada.team_vault)


def test_a_broken_config_is_reported_until_it_is_mended_and_notes_go_on(machine, shop):
    turn_on(machine)
    machine.config.write_text("import_transcripts = true\npolsh = true\n")
    assert work(machine, shop).note()
    assert not full_transcripts(machine.vault)
    assert "unknown key polsh" in machine.cli("status", cwd=shop).stdout
    machine.config.unlink()
    assert machine.cli("sync").returncode == 0
