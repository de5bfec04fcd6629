"""Seeded vaults of any size, in the real note format, for the other benchmarks.

Words follow Zipf's law, as in real notes: a few are in nearly every note, and most are rare.
"""

import random
import uuid
from datetime import UTC, datetime, timedelta
from itertools import accumulate

from vault_core.notes import document, drafted, properties
from vault_core.notes.authors import Author
from vault_core.notes.draft import Draft
from vault_features.importing.rendering import Passage, render

AUTHORS = ("Ada", "Bo", "Chen", "Dara")
COMMON = (
    "cache test config request user error schema worker router login cart webhook invoice parser report "
    "upload queue token session migration index timeout retry payment email export search billing locale"
)
SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in ("a", "e", "i", "o", "u", "an", "or")]
NOUNS = COMMON.split() + random.Random(0).sample([a + b + "x" for a in SYLLABLES for b in SYLLABLES], 8000)
_WEIGHTS = list(accumulate(1 / (rank + 3) for rank in range(len(NOUNS))))
SENTENCES = {
    "title": ("Fix the {0} in the {1}", "Add {0} support to the {1}", "Speed up the {0} {1}"),
    "goal": ("Make the {0} work with the new {1}, without breaking the {2} for existing customers.",),
    "left_off": (
        "The {0} now handles the {1}, and all {n} tests pass. The {2} has not been tried on staging.",
        "`test_{0}_{1}` still fails: the {2} returns before the {0} is written.",
    ),
    "next_steps": ("Check the {0} against staging", "Write a migration for the {0} {1}", "Open the {0} PR"),
    "done": (
        "Moved the {0} logic into `load_{1}`, so that the {2} no longer repeats it",
        "Added {n} tests for the {0} and the {1}",
        "Renamed `{0}Handler` and updated the {1} that called it",
    ),
    "decisions": (
        "Keep the {0} in memory rather than in the {1}, because the {2} already bounds its size",
        "Chose {0} over {1}: it needs no change to the {2}",
    ),
    "dead_ends": ("Retrying the {0} did not work: the {1} still timed out after {n} seconds",),
    "blockers": ("Waiting for access to the {0} {1}",),
    "files": ("src/{0}/{1}.py", "tests/test_{0}.py", "src/{0}.py"),
    "commits": ("{hash} Fix the {0} {1}", "{hash} Test the {0}"),
}
COUNTS = {
    "next_steps": (1, 3), "done": (2, 6), "decisions": (0, 3), "dead_ends": (0, 2), "blockers": (0, 1),
    "files": (1, 6), "commits": (0, 3),
}  # fmt: skip


def _draft(chance, started):
    topics = chance.choices(NOUNS, cum_weights=_WEIGHTS, k=6)

    def sentence(key):
        nouns = chance.sample(topics + chance.choices(NOUNS, cum_weights=_WEIGHTS, k=3), 3)
        numbers = {"n": chance.randrange(2, 99), "hash": f"{chance.getrandbits(28):07x}"}
        return chance.choice(SENTENCES[key]).format(*nouns, **numbers)

    lists = {key: [sentence(key) for _ in range(chance.randint(*span))] for key, span in COUNTS.items()}
    return Draft(
        **{key: sentence(key) for key in ("title", "goal", "left_off")},
        **lists,
        branch=chance.choice(("main", f"fix/{topics[0]}")),
        started=started,
        updated=started + timedelta(minutes=chance.randrange(5, 120)),
        status="finished",
        substantial=True,
    )


def write(vault, count, projects=("shop",), seed=0):
    """Write `count` notes, dealt out among the projects and spread over 2024 and 2025."""
    chance = random.Random(seed)
    for project in projects:
        (vault / "chats" / project).mkdir(parents=True, exist_ok=True)
    for number in range(count):
        project = projects[number % len(projects)]
        session_id = str(uuid.UUID(int=chance.getrandbits(128), version=4))
        started = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(days=730 * number / count)
        note = drafted.blank(session_id, project)
        facts = {"author": Author(chance.choice(AUTHORS), ""), "commit": f"{chance.getrandbits(160):040x}"}
        draft = _draft(chance, started)
        draft.files += ["app.py"] * (number // len(projects) % 50 == 0)  # some in every project, for `why`
        drafted.merge(note, draft, drafted.Seen(), **facts)
        path = vault / "chats" / project / f"{started:%Y-%m-%d-%H-%M}-{session_id[:8]}.md"
        path.write_text(document.render(note), encoding="utf-8")


def write_conversations(vault, folder, count, seed=0):
    """About 15 KB for each of the newest `count` notes, as in real projects."""
    chance = random.Random(seed)
    folder.mkdir(parents=True, exist_ok=True)
    for note in sorted(vault.glob("chats/*/*.md"), key=lambda path: path.name)[::-1][:count]:
        session_id, passages = properties.read(document.parse(note.read_text()).front).session_id, []
        for _ in range(10):
            drafts = [_draft(chance, datetime(2025, 1, 1, tzinfo=UTC)) for _ in range(3)]
            replies = (" ".join([draft.left_off, *draft.done, *draft.decisions]) for draft in drafts)
            passages += [Passage("user", drafts[0].goal), *(Passage("claude", text) for text in replies)]
        text = f"---\nsession_id: {session_id}\n---\n{render('Conversation', passages)}"
        (folder / f"{session_id}.md").write_text(text, encoding="utf-8")
