"""How the session ended: its status, where it left off, and what is in the way."""

import re

from vault_core.draft import cues, outcome, prose, requests
from vault_core.draft.model import Status
from vault_core.draft.prose import Sentence
from vault_core.draft.story import Exchange, Story

_MESSAGE = re.compile(r'"message": ?"([^"]{1,300})"')
_LONGEST = 520
_FULL_REPORT = 900  # characters of a reply that tells of more than a commit or a push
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
    recapped, recap, _ = fresh_recap(story)
    if recapped is last and not parts:
        return prose.joined([s.text for s in recap], _LONGEST)
    replied = [e for e in story.exchanges[-12:] if e.reply and outcome.report(e, is_latest=e is last)]
    if not replied or (last.worked and last.ending == "replied" and last is not replied[-1]):
        return prose.joined(parts or _bare_facts(last), _LONGEST)
    # A last word such as "Pushed." or an answer in passing needs the work before it to mean anything.
    latest = replied[-1]
    work = next((exchange for exchange in reversed(replied[-8:]) if exchange.edited), latest)
    said = outcome.report(latest, is_latest=latest is last)
    if work is latest or (latest.worked and len(latest.replies[-1]) > _FULL_REPORT):
        parts.append("Before that: " * bool(parts) + outcome.opening(said, 150 if parts else 170, 330))
        if latest.subjects and cues.share(cues.terms(_subject(latest)), cues.terms(parts[-1])) < 0.5:
            parts.append(f"Last commit: {_subject(latest)}")
        return prose.joined(parts, _LONGEST)
    closing = outcome.opening([s for s in said if not s.is_item] or said, 45, 170)
    lasting = [s for s in recap if not s.cues & {"passing", "next"}]
    before = outcome.opening(lasting or outcome.report(work, is_latest=False), 130, 260)
    if cues.share(cues.terms(before), cues.terms(closing)) >= 0.7:
        before = ""
    # The work comes first, unless the last word was itself about shipping it.
    ordered = (
        [closing, before]
        if latest.deeds & {"merge", "pull_request"} or not latest.worked
        else [before, closing]
    )
    ordered = [text for text in ordered if text]
    if parts:
        ordered[0] = f"Before that: {ordered[0]}"
    elif before and ordered[0] == closing:
        ordered[1] = f"Before that: {before}"
    return prose.joined([*parts, *ordered], _LONGEST)


def fresh_recap(story: Story) -> tuple[Exchange | None, list[Sentence], list[Sentence]]:
    """The client's latest recap, as its turn, the state and the next step; nothing if work has followed."""
    for exchange in reversed(story.exchanges[-4:]):
        if (
            (text := exchange.last_word("recap"))
            and not story.is_stale(exchange)
            and (said := exchange.parse(text))
        ):
            start = next((index for index, s in enumerate(said) if index and "next" in s.cues), len(said))
            return exchange, said[:start], said[start:]
    return None, [], []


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
    elif last.request and not last.turn.calls and len(story.exchanges) > 1:
        parts.append("The last request got no answer")  # Next steps has it
    elif request := story.episodes[-1].request if last.by_user else "":
        parts.append(f"Stopped while working on “{prose.fit(request, 110).rstrip('.')}”")
    return parts + [prose.fit(remark, 180) for remark in remarks[-1:]]


def _bare_facts(exchange: Exchange) -> list[str]:
    """For a reply as bare as "Done."."""
    edited = f"Edited {_named(exchange)}" if exchange.files else ""
    return [edited, f"Committed “{_subject(exchange)}”" if exchange.turn.commits else ""]


def _subject(exchange: Exchange) -> str:
    return prose.fit(exchange.subjects[-1], 100)


def _named(exchange: Exchange) -> str:
    names = sorted(exchange.files, key=lambda path: (-exchange.files[path], path))
    more = f" and {len(names) - 2} more" if len(names) > 2 else ""
    return ", ".join(f"`{name}`" for name in names[:2]) + more


def _readable(error: str) -> str:
    """An API error's body is JSON, of which only the message is for people."""
    start, brace, body = prose.plain(error).partition(" {")
    message = _MESSAGE.search(body)
    advice = body.rpartition("}")[2].strip(" ·") if brace else ""
    return prose.joined([start, message[1] if message else "", advice], 200)


def blockers(story: Story) -> list[str]:
    found = failing_checks(story)
    last = story.exchanges[-1]
    if last.ending == "error":
        found += [f"The last request failed. {_readable(error)}" for error in last.texts("error")]
    recent = [exchange for episode in story.episodes[-_RECENT:] for exchange in episode.exchanges][-6:]
    for exchange in recent:
        later = cues.terms(" ".join(text for e in story.after(exchange) for text in (e.prompt, *e.replies)))
        for sentence in exchange.reply:
            is_listed = not sentence.before and outcome.is_under(sentence, "blocked")
            if (is_listed or "blocked" in sentence.cues) and "negated" not in sentence.cues:
                text = outcome.in_context(sentence)
                is_current = exchange is last or (
                    "passing" not in sentence.cues and cues.share(cues.terms(text), later) < 0.3
                )
                if text and is_current and outcome.is_statement(sentence):
                    found.append(text)
    return found[:3]
