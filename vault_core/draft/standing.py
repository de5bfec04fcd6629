"""How the session ended: its status, where it left off, and what is in the way."""

from vault_core.draft import cues, outcome, prose, requests
from vault_core.draft.model import Status
from vault_core.draft.story import Exchange, Story

_LONGEST = 520
_RECENT = 3  # requests, beyond which nothing is taken to be still in the way


def status(story: Story) -> Status:
    ending = story.exchanges[-1].ending
    if ending == "error":
        return "api-error"
    if ending != "replied":
        return "interrupted"
    return "failing" if failing_checks(story) else "finished"


def failing_checks(story: Story) -> list[str]:
    """A failure stands until the same check passes, or Claude reports that all is well."""
    failing: dict[str, str] = {}
    for episode in story.episodes[-_RECENT:]:
        for exchange in episode.exchanges:
            for name, check in exchange.turn.checks.items():
                failing = {chain: test for chain, test in failing.items() if name not in chain.split(" && ")}
                if check.failure:
                    failing[name] = check.failure.text
            if failing and any("green" in s.cues for s in exchange.reply):
                failing = failing if any("red" in s.cues for s in exchange.reply) else {}
    return [
        f"`{name}` failed on its last run" + (f", at `{test}`" if test else "")
        for name, test in failing.items()
    ]


def left_off(story: Story) -> str:
    last = story.exchanges[-1]
    parts = [] if last.ending == "replied" else _unfinished(story)
    if recap := fresh_recap(story)[0]:
        return prose.joined([*parts, recap], _LONGEST)
    replied = [e for e in story.exchanges[-12:] if e.reply and outcome.report(e, is_latest=e is last)]
    if not replied:
        return prose.joined(parts or _bare_facts(last), _LONGEST)
    # A last word such as "Pushed." or an answer in passing needs the work before it to mean anything.
    latest = replied[-1]
    work = next((exchange for exchange in reversed(replied) if exchange.edited), latest)
    is_enough = work is latest or len(replied) - replied.index(work) > 7
    statements = outcome.report(latest, is_latest=latest is last)
    earlier = "Before that: " if parts else ""
    parts.append(earlier + outcome.opening(statements, 200 if is_enough else 70, 330 if is_enough else 220))
    if not is_enough and len(" ".join(parts)) < 330:
        before = outcome.opening(
            outcome.report(work, is_latest=False), 110, _LONGEST - 20 - len(" ".join(parts))
        )
        if cues.share(cues.terms(before), cues.terms(parts[-1])) < 0.7:
            parts.append(before if earlier else f"Before that: {before}")
    return prose.joined(parts, _LONGEST)


def fresh_recap(story: Story) -> tuple[str, str]:
    """The client's recap of the state and of the next step, unless anything has happened since."""
    last = story.exchanges[-1]
    if not last.turn.words or last.turn.words[-1].kind != "recap" or last.retells:
        return "", ""
    said = last.parse(last.texts("recap")[-1])
    start = next((index for index, s in enumerate(said) if index and "next" in s.cues), len(said))
    return " ".join(s.text for s in said[:start]), " ".join(s.text for s in said[start:])


def _unfinished(story: Story) -> list[str]:
    last = story.exchanges[-1]
    if plan := "".join(last.texts("proposal")[-1:]):
        heading = requests.heading_of(plan)
        if not last.texts("plan"):
            return [f"A plan was written but not approved{': ' * bool(heading)}{heading}"]
    remarks = [s.text for s in last.remarks[-4:] if outcome.is_statement(s) and cues.length(s.text) >= 6]
    parts = []
    if last.files:
        parts.append(f"Stopped in mid-turn, after edits to {_named(last)}")
    elif last.turn.commits:
        parts.append(f"Stopped in mid-turn, after the commit “{_subject(last)}”")
    elif request := story.episodes[-1].request if last.by_user else "":
        parts.append(f"Stopped before finishing “{prose.fit(request, 110).rstrip('.')}”")
    return parts + [prose.fit(remark, 180) for remark in remarks[-1:]]


def _bare_facts(exchange: Exchange) -> list[str]:
    """For a reply as bare as "Done."."""
    edited = f"Edited {_named(exchange)}" if exchange.files else ""
    return [edited, f"Committed “{_subject(exchange)}”" if exchange.turn.commits else ""]


def _subject(exchange: Exchange) -> str:
    return prose.fit(prose.plain(exchange.turn.commits[-1].message.text.partition("\n")[0]), 100)


def _named(exchange: Exchange) -> str:
    names = sorted(exchange.files, key=lambda path: (-exchange.files[path], path))
    more = f" and {len(names) - 2} more" if len(names) > 2 else ""
    return ", ".join(f"`{name}`" for name in names[:2]) + more


def blockers(story: Story) -> list[str]:
    found = failing_checks(story)
    last = story.exchanges[-1]
    if last.ending == "error":
        error = prose.plain(last.texts("error")[-1]).partition(" {")[0] if last.texts("error") else ""
        found.append(f"The last request failed: {prose.fit(error, 140)}")
    recent = [exchange for episode in story.episodes[-_RECENT:] for exchange in episode.exchanges][-6:]
    for exchange in recent:
        later = cues.terms(" ".join(text for e in story.after(exchange) for text in (e.prompt, *e.replies)))
        for sentence in exchange.reply:
            is_listed = (
                sentence.is_item and not sentence.before and "blocked" in cues.of_heading(sentence.heading)
            )
            if (is_listed or "blocked" in sentence.cues) and "negated" not in sentence.cues:
                text = outcome.in_context(sentence)
                is_current = exchange is last or (
                    "passing" not in sentence.cues and cues.share(cues.terms(text), later) < 0.3
                )
                if text and is_current and outcome.is_statement(sentence):
                    found.append(text)
    return found[:3]
