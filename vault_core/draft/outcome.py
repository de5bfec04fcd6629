"""What a reply reports, and with that the Done section."""

from vault_core.draft import cues, prose
from vault_core.draft.prose import Sentence
from vault_core.draft.story import Exchange, Story

_NOT_A_REPORT = {"offer", "pleasantry", "narration"}
_MOST_DONE = 9


def is_statement(sentence: Sentence) -> bool:
    """It says something, and does not ask, promise or point at what follows."""
    if sentence.is_question() or sentence.cues & _NOT_A_REPORT or sentence.text.startswith("("):
        return False
    if "announcement" in sentence.cues and (sentence.introduces or cues.length(sentence.text) < 8):
        return False
    is_bare_lead_in = sentence.introduces and ": " not in sentence.text
    return cues.length(sentence.text) >= (5 if is_bare_lead_in else 3 if sentence.is_item else 1)


def is_planned(sentence: Sentence) -> bool:
    heading = cues.of_heading(sentence.heading)
    return sentence.is_unticked or (sentence.is_item and bool(heading & {"next_heading", "offer"}))


def report(exchange: Exchange, *, is_latest: bool) -> list[str]:
    """A reply's statements, in order. Of an earlier reply, only those that time does not undo."""
    kept: list[Sentence] = []
    for sentence in exchange.reply:
        if not is_statement(sentence) or is_planned(sentence):
            continue
        if not is_latest and ("passing" in sentence.cues or "next" in sentence.cues):
            continue
        follows_on = bool(kept) and kept[-1] is sentence.before
        if "leaning" in sentence.cues and sentence.before and not follows_on:
            continue
        if not any(told.introduces and sentence.text[:25].rstrip(".:") in told.text for told in kept):
            kept.append(sentence)
    return [sentence.text for sentence in kept]


def opening(statements: list[str], enough: int, limit: int) -> str:
    """The first statements, until they come to about `enough` characters."""
    count = next(
        (n for n in range(1, len(statements)) if sum(map(len, statements[:n])) >= enough), len(statements)
    )
    taken: list[str] = []
    for text in statements[:count]:
        room = limit - sum(len(earlier) + 2 for earlier in taken)
        if len(text) <= room or room >= 90:
            taken.append(prose.fit(text, room))
    return prose.joined(taken, limit)


def done(story: Story) -> list[list[str]]:
    """What each piece of work came to, the weightiest and latest first: a headline, then details."""
    found: list[tuple[float, list[str]]] = []
    worked = [exchange for exchange in story.exchanges if exchange.worked]
    for position, exchange in enumerate(worked[-24:], 1):
        if lines := [line for line in _results(exchange) if not _is_undone(line, story.after(exchange))]:
            weight = min(len(exchange.files), 4) + 2 * bool(
                exchange.deeds & {"commit", "merge", "pull_request"}
            )
            found.append((weight + 5 * position / len(worked[-24:]), lines))
    best = sorted(found, key=lambda entry: -entry[0])[:_MOST_DONE]
    return [entry[1] for entry in found if entry in best]


def _results(exchange: Exchange) -> list[str]:
    subjects = [commit.message.text.partition("\n")[0] for commit in exchange.turn.commits]
    subjects = [prose.capitalised(prose.without_commit_type(exchange.local(subject))) for subject in subjects]
    if not exchange.edited and not exchange.deeds & {"merge", "pull_request"} and exchange.turn.calls < 6:
        return subjects if exchange.turn.commits else report(exchange, is_latest=False)[:1]
    statements = [text for text in report(exchange, is_latest=False) if len(cues.terms(text)) >= 3]
    if not statements:
        return subjects
    details = [
        text for text in statements[1:] if "result" in (hints := cues.of(text)) and "leaning" not in hints
    ]
    if not details and cues.is_unspaced(statements[0]):
        details = statements[1:3]
    is_vague = len(cues.terms(statements[0])) < 5
    headline = opening(statements, 70 if is_vague else 1, 220)
    return [headline, *(text for text in details[:4] if text[:30] not in headline)]


def _is_undone(line: str, later: list[Exchange]) -> bool:
    """Later work says that it removed what this line is about."""
    about = cues.terms(line)
    for exchange in [exchange for exchange in later if exchange.worked][:6]:
        for sentence in exchange.reply:
            if "removal" in sentence.cues:
                shared = about & cues.terms(sentence.text)
                if len(shared) >= 3 and len(shared) >= len(about) / 3 and "removal" not in cues.of(line):
                    return True
    return False


def findings(story: Story) -> list[list[str]]:
    """For a session that changed nothing, the answers are the result."""
    answered = [exchange for exchange in story.exchanges[:-1] if exchange.turn.calls]
    return [
        [text] for exchange in answered[-5:] if (text := opening(report(exchange, is_latest=False), 80, 220))
    ]


def in_context(sentence: Sentence, limit: int = 240) -> str:
    """A sentence that leans on the one before it brings that one along, or is not used."""
    if "leaning" not in sentence.cues and cues.length(sentence.text) >= 4:
        return prose.fit(sentence.text, limit)
    before = sentence.before
    if before is None or not is_statement(before) or "leaning" in before.cues:
        return ""
    first = prose.finished(prose.fit(before.text, limit // 2))
    return f"{first} {prose.fit(sentence.text, limit - len(first) - 1)}"
