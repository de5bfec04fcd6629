"""What a reply reports, and with that the Done section."""

from itertools import pairwise

from vault_core.draft import cues, prose
from vault_core.draft.prose import Sentence
from vault_core.draft.story import Exchange, Story

_NOT_A_REPORT = {"offer", "pleasantry", "narration"}
_MILESTONES = {"merge", "pull_request", "publish"}
_MOST_DONE, _MOST_DETAILS, _LONGEST_LINE = 9, 4, 190


def is_statement(sentence: Sentence) -> bool:
    """It says something, and does not ask, promise or point at what follows."""
    if sentence.is_question() or sentence.cues & _NOT_A_REPORT or sentence.text.startswith("("):
        return False
    if "announcement" in sentence.cues and (sentence.introduces or cues.length(sentence.text) < 8):
        return False
    is_bare_lead_in = sentence.introduces and ": " not in sentence.text
    if is_bare_lead_in and cues.is_english(sentence.text) and "result" not in sentence.cues:
        return False
    return cues.length(sentence.text) >= (4 if is_bare_lead_in else 3 if sentence.is_item else 1)


def is_under(sentence: Sentence, cue: str) -> bool:
    """It is an item below a short heading that has the cue."""
    return (
        sentence.is_item and cue in cues.of_heading(sentence.heading) and cues.length(sentence.heading) <= 4
    )


def is_planned(sentence: Sentence) -> bool:
    heading = cues.of_heading(sentence.heading)
    return sentence.is_unticked or (sentence.is_item and bool(heading & {"next_heading", "offer"}))


def report(exchange: Exchange, *, is_latest: bool) -> list[Sentence]:
    """A reply's statements, in order. Of an earlier reply, only those that time does not undo."""
    kept: list[Sentence] = []
    for sentence in exchange.reply:
        if not is_statement(sentence) or is_planned(sentence) or sentence.is_row:
            continue
        if is_under(sentence, "dead_end_heading") or is_under(sentence, "blocked"):
            continue
        if not is_latest and ("passing" in sentence.cues or "next" in sentence.cues):
            continue
        follows_on = bool(kept) and kept[-1] is sentence.before
        if (
            "leaning" in sentence.cues
            and not follows_on
            and (sentence.before or _is_filler(sentence, exchange))
        ):
            continue
        if not sentence.is_folded:
            kept.append(sentence)
    telling = [sentence for sentence in kept if cues.terms(sentence.text)]
    return telling if telling or exchange.files else kept


def _is_filler(sentence: Sentence, exchange: Exchange) -> bool:
    return cues.length(sentence.text) < 5 and len(exchange.reply) > 2


def opening(said: list[Sentence], enough: int, limit: int) -> str:
    """The first statements, until they come to about `enough` characters."""
    taken: list[str] = []
    for before, sentence in zip([None, *said], said, strict=False):
        room = limit - (length := sum(len(text) + 2 for text in taken))
        text = prose.impersonal(sentence.text)
        if sentence.is_item and (before is None or before.heading != sentence.heading):
            text = under_heading(sentence)
        if length > enough or (len(text) > room and room < 90):
            break
        taken.append(prose.fit(text, room))
    return prose.joined(taken, limit)


def under_heading(item: Sentence) -> str:
    """An item with no verb needs its heading, as in "Removed: the old parser"."""
    return f"{item.heading}: {item.text}" if _needs_heading(item) else prose.impersonal(item.text)


def _needs_heading(item: Sentence) -> bool:
    hints = cues.of_heading(item.heading)
    is_verb = "result" in hints and "announcement" not in hints and cues.length(item.heading) <= 3
    return item.is_item and is_verb and "result" not in item.cues


def done(story: Story) -> list[list[str]]:
    """What the weightiest and latest pieces of work came to, in order: each a headline, then details."""
    found: list[tuple[float, list[str]]] = []
    worked = _pieces_of_work(story)[-20:]
    for position, exchange in enumerate(worked, 1):
        if lines := [line for line in _results(exchange) if not story.is_undone(line, exchange.turn.number)]:
            weight = (
                min(len(exchange.files), 4)
                + bool(exchange.turn.commits)
                + 4 * bool(exchange.deeds & _MILESTONES)
            )
            found.append((weight + 4 * position / len(worked), lines))
    best = sorted(found, key=lambda entry: -entry[0])[:_MOST_DONE]
    return [entry[1] for entry in found if entry in best]


def _pieces_of_work(story: Story) -> list[Exchange]:
    """Of the turns in which background tasks report, only the last says how it came out."""
    pieces = []
    for episode in story.episodes:
        worked = [exchange for exchange in episode.exchanges if exchange.worked]
        pieces += [
            e for e in worked if e.by_user or e is worked[-1] or e.turn.commits or e.deeds & _MILESTONES
        ]
    return pieces


def _results(exchange: Exchange) -> list[str]:
    made = exchange.subjects
    if not exchange.edited and not exchange.deeds & _MILESTONES and not (made and exchange.turn.calls > 5):
        return []  # a commit or a push of earlier work, which Commits shows
    said = [s for s in report(exchange, is_latest=False) if not s.is_nested and "leaning" not in s.cues]
    said = [s for s in said if len(cues.terms(s.text)) >= 2 and cues.length(s.text) >= 3]
    lead = [s for s in said[:1] if not s.is_item and ((s.block == 0 and not s.before) or "result" in s.cues)]
    if exchange.replies and cues.is_english(exchange.replies[-1]):
        lead = [s for s in lead if "result" in s.cues or not (made or "passing" in exchange.reply[-1].cues)]
        details = [s for s in said if _is_result(s) and s not in lead]
    else:
        details = [s for s in said if s not in lead and not s.before]
    lines: list[str] = []
    for before, sentence in pairwise([None, *lead, *details]):
        if sentence and before and _needs_heading(sentence) and before.heading == sentence.heading:
            longer = f"{lines[-1].rstrip('.')}; {sentence.text}"
            lines[-1] = longer if len(longer) <= _LONGEST_LINE else lines[-1]
        elif sentence:
            lines.append(explained(sentence, exchange.reply))
    if made and (
        not lines or (lead and not _names_something(lead[0]) and len(cues.terms(lead[0].text)) <= 6)
    ):
        lines = [*made, *lines[1:]]  # "All review comments addressed" says less than the commit does
    return lines[: 1 + _MOST_DETAILS]


def explained(sentence: Sentence, reply: list[Sentence]) -> str:
    """A few words that head an item say little without the sentence after them."""
    text = under_heading(sentence)
    following = next((s for s in reply if s.before is sentence and is_statement(s)), None)
    if following and len(text) < 60 and not following.cues & {"passing", "next"}:
        return f"{prose.finished(text)} {prose.fit(following.text, _LONGEST_LINE - len(text))}"
    return prose.fit(text, _LONGEST_LINE)


def _names_something(sentence: Sentence) -> bool:
    return "`" in sentence.text or any(map(str.isdigit, sentence.text))


def _is_result(sentence: Sentence) -> bool:
    """It reports a change, and names something: praise of the outcome is not a result."""
    first = cues.words(prose.impersonal(sentence.text))[:1]
    if (
        sentence.before
        or "you" in cues.words(sentence.text)[:3]
        or (sentence.introduces and ": " not in sentence.text)
    ):
        return False
    is_specific = sentence.is_item or _names_something(sentence)
    return _needs_heading(sentence) or (
        "result" in sentence.cues and (is_specific or "".join(first).endswith("ed"))
    )


def findings(story: Story) -> list[list[str]]:
    """For a session that changed nothing, the answers are the result."""
    answered = [exchange for exchange in story.exchanges[:-1] if exchange.turn.calls]
    answers = (opening(report(exchange, is_latest=False), 80, 220) for exchange in answered[-5:])
    return [[answer] for answer in answers if len(cues.terms(answer)) >= 4]


def in_context(sentence: Sentence, limit: int = 240) -> str:
    """A sentence that leans on the one before it brings that one along, or is not used."""
    if "leaning" not in sentence.cues and cues.length(sentence.text) >= 4:
        return prose.fit(sentence.text, limit)
    before = sentence.before
    if before is None or not is_statement(before) or "leaning" in before.cues:
        return ""
    first = prose.finished(prose.fit(before.text, limit // 2))
    return f"{first} {prose.fit(sentence.text, limit - len(first) - 1)}"
