"""The Done section: what each piece of work came to, or what was found out."""

from itertools import pairwise

from vault_core.draft import cues, outcome, prose
from vault_core.draft.prose import Sentence
from vault_core.draft.story import Exchange, Story, is_telling

_MILESTONES = {"merge", "pull_request", "publish"}
_MOST_PIECES, _MOST_DETAILS = 9, 3
_LONG_LOOK = 8  # tool calls


def pieces(story: Story) -> list[list[str]]:
    """In order, each a headline and then details."""
    return [*_changes(story), *_findings(story)]


def _changes(story: Story) -> list[list[str]]:
    """The weightiest and the latest."""
    found: list[tuple[float, list[str]]] = []
    worked = _pieces_of_work(story)[-20:]
    for position, exchange in enumerate(worked, 1):
        if lines := [line for line in _results(exchange) if not story.is_undone(line, exchange.turn.number)]:
            size = min(len(exchange.files), 4) + bool(exchange.turn.commits)
            found.append((size + 4 * bool(exchange.deeds & _MILESTONES) + 4 * position / len(worked), lines))
    best = sorted(found, key=lambda entry: -entry[0])[:_MOST_PIECES]
    return [entry[1] for entry in found if entry in best]


def _pieces_of_work(story: Story) -> list[Exchange]:
    """Of the turns in which background tasks report, only the last counts. Nor does a failed fix."""
    found = []
    for episode in story.episodes:
        worked = [exchange for exchange in episode.exchanges if exchange.worked]
        found += [
            e for e in worked if e.by_user or e is worked[-1] or e.turn.commits or e.deeds & _MILESTONES
        ]
    return [e for e in found if not any(later.complains for later in story.after(e)[:1]) or e.turn.commits]


def _results(exchange: Exchange) -> list[str]:
    made = [subject for subject in exchange.subjects if is_telling(subject)]
    if not exchange.edited and not exchange.deeds & _MILESTONES and not (made and exchange.turn.calls > 5):
        return []  # a commit or a push of earlier work, which Commits shows
    said = [s for s in outcome.report(exchange, is_latest=False) if _stands_alone(s)]
    if exchange.replies and cues.is_english(exchange.replies[-1]):
        said = [s for s in said if _is_result(s)]
    else:
        said = [s for s in said if s is said[0] or (not s.before and cues.length(s.text) >= 5)]
    lines: list[str] = []
    for before, sentence in pairwise([None, *said]):
        if (
            sentence
            and before
            and outcome.needs_heading(sentence)
            and outcome.needs_heading(before)
            and before.heading == sentence.heading
        ):
            longer = f"{lines[-1].rstrip('.')}; {sentence.text}"
            lines[-1] = longer if len(longer) <= outcome.LONGEST_LINE else lines[-1]
        elif sentence:
            lines.append(outcome.explained(sentence, exchange.reply))
    return [line for line in (*made, *lines) if not line.endswith("…")][: 1 + _MOST_DETAILS]


def _stands_alone(sentence: Sentence) -> bool:
    if sentence.is_nested or "leaning" in sentence.cues or "you" in cues.words(sentence.text)[:4]:
        return False
    is_check = "green" in sentence.cues and cues.length(sentence.text) < 10
    is_named = len(cues.specifics(sentence.text)) >= 2 or outcome.needs_heading(sentence)
    return is_named and not is_check and not outcome.is_vague(sentence) and cues.length(sentence.text) >= 3


def _is_result(sentence: Sentence) -> bool:
    """It tells what was changed, or what was wrong."""
    if outcome.needs_heading(sentence) or outcome.is_cause(sentence) or "cause" in sentence.cues:
        return True
    if sentence.block == 0 and not (sentence.is_item or sentence.introduces or sentence.before):
        return cues.length(sentence.text) >= 6 or outcome.reports_change(sentence)
    is_aside = (sentence.before and sentence.is_item) or (sentence.introduces and sentence.block > 0)
    return not is_aside and outcome.reports_change(sentence)


def _findings(story: Story) -> list[list[str]]:
    """The answers that no change has overtaken. After a long look, also the points that it listed."""
    found = []
    least = _LONG_LOOK if story.worked() else 1
    answered = [e for e in story.exchanges if e.turn.calls >= least and not e.worked]
    for exchange in answered[-5:]:
        if any(later.edited for later in story.after(exchange)):
            continue
        said = outcome.report(exchange, is_latest=False)
        lines = [prose.joined(outcome.opening(said, 60, 220), 220)]
        if exchange.turn.calls >= _LONG_LOOK:
            points = [
                s for s in said if (s.is_item and not s.before) or "cause" in s.cues or outcome.is_numbered(s)
            ]
            lines += [
                outcome.explained(s, said) for s in points if outcome.is_numbered(s) or _stands_alone(s)
            ][:4]
        found.append([line for line in lines if len(cues.terms(line)) >= 4])
    return [lines for lines in found if lines]
