"""How the session ended: its status, where it left off, and what is in the way."""

import re

from vault_core.draft import cues, outcome, prose, requests
from vault_core.draft.prose import Sentence
from vault_core.draft.story import Exchange, Story
from vault_core.notes.draft import Status

_MESSAGE = re.compile(r'"message": ?"([^"]{1,300})"')
_LONGEST = 440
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
    parts = [] if last.ending == "replied" else _unfinished(last)
    recapped, recap, _ = fresh_recap(story)
    if recapped is last and not parts:
        return prose.joined([s.text for s in recap], _LONGEST)
    replied = [e for e in story.exchanges[-12:] if e.reply and outcome.report(e, is_latest=e is last)]
    if not replied or (last.worked and last.ending == "replied" and last is not replied[-1]):
        return prose.joined(parts or _bare_facts(last), _LONGEST)
    earlier = _last_work(story, replied, recap)
    if parts and earlier:
        earlier = [text.removeprefix("Before that: ") for text in earlier]
        earlier = (
            ["Before that: " * (not earlier[0].startswith("Last commit")) + earlier[0], *earlier[1:2]]
            if cues.specifics(earlier[0])
            else []
        )
    return prose.joined([*parts, *earlier], _LONGEST)


def _last_work(story: Story, replied: list[Exchange], recap: list[Sentence]) -> list[str]:
    """A last word such as "Pushed." or an answer in passing needs the work before it to mean anything."""
    latest = replied[-1]
    work = next((exchange for exchange in reversed(replied[-8:]) if exchange.edited), latest)
    said = outcome.report(latest, is_latest=latest is story.exchanges[-1])
    if work is latest or (latest.worked and len(latest.replies[-1]) > _FULL_REPORT):
        return _with_commit(story, latest, said)
    closing = outcome.opening([s for s in said if not s.is_item] or said, 45, 230)
    lasting = [s for s in recap if not s.cues & {"passing", "next"}]
    before = outcome.opening(lasting or outcome.report(work, is_latest=False), 110, 240)
    if cues.share(cues.terms(" ".join(before)), cues.terms(" ".join(closing))) >= 0.7:
        return closing
    # The work comes first, unless the last word was about shipping it or about something else.
    if latest.deeds & {"merge", "pull_request"}:
        return [*closing, *before]
    if not latest.worked:
        return [*closing, *(f"Before that: {text}" for text in before[:1])]
    return [*before[:1], *closing[:1], *before[1:]]


def _with_commit(story: Story, work: Exchange, said: list[Sentence]) -> list[str]:
    """The commit follows the reply's headline, or leads if there is none, so that the brief has it."""
    told = outcome.opening(said, 150, 300)
    has_headline = bool(said) and not said[0].is_item and not outcome.is_vague(said[0])
    if work.subjects and cues.share(cues.specifics(_subject(work)), cues.terms(" ".join(told))) < 0.5:
        sha = work.turn.commits[-1].sha
        commit = "Last commit" + f" `{sha}`" * bool(sha and sha not in " ".join(told)) + f": {_subject(work)}"
        told = [text for text in told if len(cues.specifics(text)) >= 2]
        told.insert(int(has_headline), commit)
    if told and (number := _pushed_to(story, work)) and number not in " ".join(told):
        told[0] = f"{told[0].rstrip('.。!')} (PR #{number})"
    checks = (s.text for s in said if "green" in s.cues and len(s.text) < 50 and s.text not in told)
    return [*told, next(checks, "")]


def _pushed_to(story: Story, work: Exchange) -> str:
    """The number of the pull request that the work went to, if it is known to be the session's latest."""
    number = story.pull_request().rpartition("/")[2]
    is_named = any(f"{mark}{number}" in text for mark in "#/" for text in (work.prompt, *work.replies))
    return number if number.isdigit() and (is_named or work.turn.pull_request) else ""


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


def _unfinished(last: Exchange) -> list[str]:
    """True of a turn that is still running as of one that was stopped. Next steps has its request."""
    plan = requests.heading_of("".join(last.texts("plan", "proposal")[-1:]))
    if last.texts("proposal") and not last.texts("plan"):
        return [f"A plan was written but not approved{': ' * bool(plan)}{plan}"]
    parts = []
    if last.files:
        parts.append(f"In mid-turn, after edits to {_named(last)}")
    elif last.turn.commits:
        parts.append(f"In mid-turn, after the commit “{_subject(last)}”")
    elif last.texts("plan"):
        parts.append(f"A plan was approved{': ' * bool(plan)}{plan}")
    elif last.turn.calls and last.by_user:
        parts.append("In mid-turn" + ", with no edits yet" * (not last.edited))
    remarks = [s for s in last.remarks[-6:] if outcome.is_statement(s) and cues.length(s.text) >= 6]
    remarks = [s for s in remarks if not s.is_item]
    return parts + [outcome.in_context(remark, 180) for remark in remarks[-1:]]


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
                text = outcome.in_context(sentence, 260)
                is_current = exchange is last or (
                    "passing" not in sentence.cues and cues.share(cues.terms(text), later) < 0.3
                )
                if text and is_current and outcome.is_statement(sentence):
                    found.append(text)
    return found[:3]
