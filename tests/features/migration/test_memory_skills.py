"""A claude-memory-skills vault and marker, used as they are."""

import pytest

from support.sessions import opening, work, write_note

NOTES = {
    "as its skill words it": "---\nsession_id: 0a1b2c3d-1111\n---\n# Session 2026-03-04\n\n"
    "## What we did\n- Added the webhook route\n\n## Key decisions\n- Use Checkout\n\n"
    "## Open questions / next steps\n- Handle refunds\n",
    "no front matter, CRLF": "\ufeff# Session 2026-03-04\r\n## What We Did\r\n* Added the webhook route\r\n"
    "## Key Decisions Made\r\n* Use Checkout\r\n## Open Questions & Next Steps\r\n1. Handle refunds\r\n",
    "bold labels": "# Session 2026-03-04\n\n**What was done:**\n- Added the webhook route\n\n"
    "**Decisions:**\n- Use Checkout\n\n**Next steps:**\n- [x] Add the route\n- [ ] Handle refunds\n",
    "deeper, with emoji": "## Session 2026-03-04\n### ✅ Accomplished\n- Added the webhook route\n"
    "### 🧠 Decisions\n- **Use Checkout**\n### 📌 Open items\n- Handle refunds\n",
}
IMPORTED = """\
---
title: "Fix the "replay" test: again"
tags:
  - chat-import
  - project-shop
session_id: 0a1b2c3d-1111
created: 2026-03-05
status: imported
type: chat
summary_note: "[[2026-03-04-10-30]]"
---
## Next steps
- Words from a transcript
"""


def marker(folder, text):
    (folder / ".claude").mkdir()
    (folder / ".claude/vault-scope.json").write_text(text)


@pytest.mark.parametrize("text", NOTES.values(), ids=NOTES)
def test_its_notes_feed_the_brief_resume_and_list(machine, shop, text):
    marker(shop, '{"scope": "private", "vault": "~/vault", "graphify": false}')
    write_note(machine.vault, "2026-03-04-10-30.md", text)
    write_note(machine.vault, "2026-03-01-09-00.md", "# Session 2026-03-01\n## What we did\n- Started\n")
    write_note(machine.vault, "imported/fix-the-replay-test.md", IMPORTED)
    opened = opening(machine, shop)
    assert "2 sessions\nLeft off: Added the webhook route\nNext: Handle refunds\n" in opened.brief
    assert opened.message == opened.brief
    assert [item["text"] for item in machine.json("resume", cwd=shop)["decisions"]] == ["Use Checkout"]
    assert [(row["project"], row["date"]) for row in machine.json("list")] == [("shop", "2026-03-04")]


def test_a_team_vault_goes_on_once_its_marker_is_accepted(machine):
    shop, vault = machine.repository("acme/shop"), machine.home / "acme/vault"
    old = write_note(vault, "2026-03-04-10-30.md", NOTES["as its skill words it"])
    marker(vault, '{"scope": "shared", "vault": "."}')
    marker(shop, '{"scope": "shared", "vault": "../vault", "graphify": true}')
    machine.git(vault, "init", "-q")
    machine.commit(vault, "CLAUDE.md", "The vault")
    assert "vaultline scope shared" in opening(machine, shop).message
    machine.cli("scope", "shared", "--yes", cwd=shop)
    assert "Handle refunds" in opening(machine, shop).brief
    assert work(machine, shop).note(vault).parent == old.parent
    assert old.read_text() == NOTES["as its skill words it"]
