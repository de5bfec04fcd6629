"""ck's files, in both of its formats."""

import json

V1 = """\
# Project Context: Shop
> Path: /somewhere/shop

## What This Is
A web shop for tea.

## Tech Stack
Next.js, Postgres (Neon, pooled), Stripe

## Current Goal
Launch the payment flow

## Where I Left Off
Session 2 (2026-03-04):
- Signature check passes locally
- test_replay still fails

Session 1 (2026-03-04):
- Sketched the webhook route

## Next Steps
1. Handle subscription.updated
2. Open the PR

## Blockers
- None

## Decisions Made
| Decision | Why | Date |
|----------|-----|------|
| Use Stripe Checkout | No card data on our side | 2026-03-01 |
| Keep a \\| b syntax | Customers know it | 2026-03-02 |

## Do Not Do
- Never store card numbers

## Contacts
Ask Grace about invoices.
"""


def session(number, date="2026-03-04", **fields):
    return {
        "id": f"a1b2c3d{number}",
        "date": date,
        "summary": f"Worked on part {number}",
        "leftOff": f"Halfway through step {number}",
        "nextSteps": [],
        "decisions": [],
        "blockers": [],
    } | fields


def context(folder, sessions, **fields):
    return {
        "version": 2,
        "name": folder.name,
        "path": str(folder),
        "description": "A web shop for tea.",
        "stack": ["Next.js", "Stripe"],
        "goal": "Launch the payment flow",
        "constraints": ["Never store card numbers"],
        "repo": None,
        "createdAt": "2026-02-01",
        "sessions": sessions,
    } | fields


def _register(machine, folder, key):
    index = machine.claude / "ck/projects.json"
    home = machine.claude / "ck/contexts" / key
    home.mkdir(parents=True, exist_ok=True)
    entry = {"name": folder.name, "contextDir": key, "lastUpdated": "2026-03-04"}
    index.write_text(
        json.dumps((json.loads(index.read_text()) if index.exists() else {}) | {str(folder): entry})
    )
    return home


def write_v2(machine, folder, sessions, *, key=None, **fields):
    path = _register(machine, folder, key or folder.name) / "context.json"
    path.write_text(json.dumps(context(folder, sessions, **fields), indent=2))
    return path


def write_v1(machine, folder, text=V1):
    home = _register(machine, folder, folder.name)
    meta = {"path": str(folder), "name": "Shop", "lastUpdated": "2026-03-04", "sessionCount": 2}
    (home / "meta.json").write_text(json.dumps(meta | {"lastSessionSummary": "Verified signatures"}))
    (home / "CONTEXT.md").write_bytes(text.encode())
    return home
