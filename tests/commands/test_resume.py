import json
from datetime import date

import pytest

from support.sessions import note_text, write_note
from vault_features.wiring import core


def test_open_steps_are_carried_forward_until_later_work_closes_them(machine, shop):
    steps = "## Next steps\n- Handle the refund webhook\n- Write the changelog\n- 決済テストを追加する\n"
    write_note(
        machine.vault, "1.md", note_text("One.", day=1, body=f"{steps}## Decisions\n- Cents: floats drift")
    )
    done = "## Done\n- Refund webhooks are handled\n- 決済テストを追加した\n## Next steps\n- Deploy"
    write_note(machine.vault, "2.md", note_text("Two.", day=2, body=done))
    text = machine.cli("resume", cwd=shop).stdout
    assert "Left off: Two." in text
    assert "Open steps:\n- 2026-03-02: Deploy\n- 2026-03-01: Write the changelog\n\n" in text
    assert "- 2026-03-01: Cents: floats drift" in text


def test_only_the_last_five_notes_count(machine, shop):
    for day in range(1, 8):
        write_note(machine.vault, f"{day}.md", note_text("Fine.", day=day))
    briefing = machine.json("resume", cwd=shop)
    assert (briefing["sessions"], [note["title"][-1] for note in briefing["notes"]]) == (7, list("76543"))


@pytest.fixture
def three(machine):
    for project in ("shop", "Shop-admin", "blog"):
        write_note(machine.vault, "1.md", note_text(f"In {project}."), project)


@pytest.mark.parametrize(
    ("wanted", "found"), [("SHOP", "shop"), ("b", "blog"), ("admin", "Shop-admin"), ("2", "shop")]
)
def test_a_project_is_found_by_name_or_number_from_anywhere(machine, three, wanted, found):
    assert machine.json("info", wanted)["left_off"] == f"In {found}."


def test_an_ambiguous_name_lists_the_candidates(machine, three):
    result = machine.cli("resume", "sho", check=False)
    assert result.returncode == 1
    assert "2 shop" in result.stderr
    assert "3 Shop-admin" in result.stderr


def test_the_list_is_alphabetical_and_plain_when_piped(machine, three):
    assert [(row["number"], row["project"], row["freshness"]) for row in machine.json("list")] == [
        (1, "blog", "older"), (2, "shop", "older"), (3, "Shop-admin", "older"),
    ]  # fmt: skip
    assert "\x1b" not in machine.cli("list").stdout


@pytest.mark.parametrize("command", ["resume", "info", "list"])
def test_warm_reads_import_no_heavy_library(machine, shop, three, command):
    machine.cli(command, cwd=shop)
    imports = machine.cli(command, cwd=shop, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "sqlite3" in imports
    assert not any(library in imports for library in ("pydantic", "dulwich", "yaml", "filelock"))


def test_it_follows_the_branch_and_falls_back_on_the_latest_work(here, machine, shop):
    for day, branch in enumerate(("main", "fix", "docs"), 1):
        write_note(machine.vault, f"{day}.md", note_text(f"On {branch}.", day=day, branch=branch))
    assert "Left off: On main." in here.cli("resume", cwd=shop)
    own, others = here.cli("resume", cwd=shop).split("Latest on other branches:")
    assert "Day 3" not in own and "Day 3 (2026-03-03, docs)" in others and "Day 1" not in others
    assert "Day 3" not in here.cli("resume", "--branch", "fix", cwd=shop)
    assert "Left off: On fix." in here.cli("resume", "--branch", "fix", cwd=shop)
    write_note(machine.vault, "0.md", note_text("By hand.", day=1, branch=""))
    assert "no note is from the branch" in here.cli("resume", "--branch", "nope", cwd=shop)
    machine.git(shop, "switch", "-qc", "new")
    assert "Left off: On docs." in here.cli("resume", cwd=shop)


def test_a_saved_step_stays_until_it_is_done_or_ticked(here, machine, shop):
    steps = ["Rotate the staging keys", "Write the changelog", "Renew the domain", "Archive the queue"]
    saved = core.save("## Next steps\n" + "".join(f"- [ ] {step}\n" for step in steps), "", str(shop))
    bodies = ["## Done\n- Rotated the keys on staging", "## Next steps\n- Write the changelog"]
    bodies += ["## Next steps\n- [x] Archive the queue", *[""] * 9]
    for day, body in enumerate(bodies, 1):
        write_note(machine.vault, f"{day}.md", note_text("Fine.", updated=f"2099-01-{day:02}", body=body))
    note, today = machine.vault / saved.note, date.today()
    assert f"Open steps:\n- {today}: {steps[1]}\n- {today}: {steps[2]}\n\n" in here.cli("resume", cwd=shop)
    note.write_text(note.read_text().replace("[ ] Renew", "[x] Renew"))
    machine.git(shop, "switch", "-qc", "new")
    assert f"Open steps:\n- {today}, main: {steps[1]}\n\n" in here.cli("resume", cwd=shop)


@pytest.mark.parametrize("later", ["## Done\n- {}", "## Next steps\n- [x] {}", "saved"])
def test_a_saved_step_is_not_closed_by_a_similar_one(here, machine, shop, later):
    step, other = (f"Add retry tests for the {name} API" for name in ("cart", "tax"))
    core.save(f"## Next steps\n- [ ] {step}\n", "", str(shop))
    if later == "saved":
        session = here.turn(here.begin(shop), "Fix it.", "Fixed.")
        core.save(f"## Next steps\n- [ ] {other}\n", session.id, str(shop))
    else:
        write_note(machine.vault, "1.md", note_text("Fine.", updated="2099-01-01", body=later.format(other)))
    assert step in [one["text"] for one in json.loads(here.cli("resume", "--json", cwd=shop))["open_steps"]]


def test_info_takes_its_steps_from_the_branch_that_it_names(here, machine, shop):
    for day, (branch, step) in enumerate((("tax", "Round the yen"), ("cart", "Stack coupons")), 1):
        body = f"## Next steps\n- {step}\n## Blockers\n- No {branch} data"
        write_note(machine.vault, f"{day}.md", note_text("Fine.", day=day, branch=branch, body=body))
    assert "| cart |" in (shown := here.cli("info", cwd=shop))
    assert "Next: Stack coupons\nBlocked: No cart data\n" in shown
    machine.git(shop, "switch", "-qc", "tax")
    assert "Next: Round the yen\nBlocked: No tax data\n" in here.cli("info", cwd=shop)


@pytest.mark.parametrize(
    ("status", "body", "is_open"),
    [
        ("finished", "## Files\n- `a.py`", False),
        ("finished", "", True),
        ("interrupted", "## Files\n- a", True),
    ],
)
def test_a_step_is_closed_by_finished_work_of_that_name(here, machine, shop, status, body, is_open):
    write_note(machine.vault, "1.md", note_text("One.", body="## Next steps\n- Convert refunds to cents"))
    later = note_text("Two.", day=2, status=status, body=body)
    write_note(machine.vault, "2.md", later.replace("Day 2", "Convert the refunds to cents"))
    assert ("Open steps" in here.cli("resume", cwd=shop)) == is_open


@pytest.mark.parametrize(("later", "stands"), [("", True), ("## Files\n- `a.py`", False)])
def test_a_failed_check_blocks_until_a_later_session_changes_the_code(here, machine, shop, later, stands):
    blockers = "## Blockers\n- `make test` failed on its last run\n- Waiting for Stripe"
    write_note(machine.vault, "1.md", note_text("One.", body=blockers))
    write_note(machine.vault, "2.md", note_text("Two.", day=2, body=later))
    shown = here.cli("resume", cwd=shop)
    assert "Waiting for Stripe" in shown and ("make test" in shown) == stands


def test_a_shared_project_is_listed_once_if_it_has_no_private_note(here, machine, team, shop):
    here.cli("scope", "shared", team.remote, "--yes", cwd=shop)
    here.work(shop)
    here.cli("import", "--transcripts", cwd=shop)
    assert list(machine.vault.glob("chats/shop/imported/*.md"))
    rows = json.loads(here.cli("list", "--json", cwd=shop))
    assert [(row["project"], row["scope"]) for row in rows] == [("shop", "shared")]


@pytest.mark.parametrize("command", ["status", "info", "resume"])
def test_a_folder_with_no_notes_points_to_the_projects_that_have_some(here, machine, three, command):
    assert "`vaultline list` shows" in here.cli(command, cwd=machine.home)


def test_a_busy_branch_does_not_crowd_out_the_others(here, machine, shop):
    for day, branch in enumerate(("tax", *["cart"] * 6, "main"), 1):
        write_note(machine.vault, f"{day}.md", note_text("Fine.", day=day, branch=branch))
    others = json.loads(here.cli("resume", "--json", cwd=shop))["other_branches"]
    assert [note["title"] for note in others] == ["Day 7", "Day 1"]


def test_a_step_that_a_teammate_saved_on_another_branch_has_their_name(here, machine, shop):
    write_note(machine.vault, "1.md", note_text("Fine.", branch="main", author="Ada"))
    machine.git(shop, "switch", "-qc", "tax")
    saved = machine.vault / core.save("## Next steps\n- Ask finance\n", "", str(shop)).note
    saved.write_text(saved.read_text().replace("author: Ada", "author: Bo"))
    machine.git(shop, "switch", "-q", "main")
    assert "Bo, tax: Ask finance" in here.cli("resume", cwd=shop)
    assert "Ask finance" not in here.cli("info", cwd=shop)
