"""Claude's closing statement. A reply opens with its own summary, which is quoted whole and in order."""

from collections.abc import Iterator
from itertools import dropwhile, takewhile

from vault_core.draft import phrases, picking, prose, wording
from vault_core.draft.prose import Sentence
from vault_core.draft.story import Story

_LONGEST, _LONGEST_WITH_LIST = 400, 560
# The terms that a statement needs to say something, to do without a list, and to need no second paragraph.
_TELLING, _WITHOUT_LIST, _ENOUGH = 2, 5, 9
_MORE_THAN_GIT = 12  # and to be more than word of a commit


def fresh_recap(story: Story) -> str:
    """The client's own summary, if nothing was said after it. It opens with the goal."""
    words = story.exchanges[-1].turn.words
    if not words or words[-1].kind != "recap":
        return ""
    recap = story.of("recap", since=len(story.exchanges) - 1)
    said = [line.text for line in recap if not phrases.STEP_LABEL.match(line.text)]
    return prose.joined(*(said[1:] or said))


def closing(story: Story, purpose: str, steps: list[str]) -> str:
    """From the latest reply about the work. After a bare "Pushed." that is the reply before it."""
    topic = prose.terms(purpose).union(*(name.terms for name in story.of("subject", "pull_request")))
    fallback, last = "", story.exchanges[-1]
    for turn, exchange in reversed(list(enumerate(story.exchanges))[story.last_edited :]):
        is_committed = any(later.turn.commits or later.turn.pull_request for later in story.exchanges[turn:])
        if not exchange.edited and any(later.turn.commits for later in story.exchanges[turn + 1 :]):
            continue  # an answer that the commit has outdated
        is_after_work = story.has_edits and turn > story.last_edited and not exchange.turn.commits
        reply = story.sentences("".join(exchange.replies[-1:]), turn)
        kept = [s for s in _opening(reply, exchange.edited) if not picking.is_in(s.text, " ".join(steps))]
        said = _quoted([s for s in kept if not (is_committed and _retells_commit(story, s.text))])
        if not is_committed and not is_after_work and len(wording.specifics(said)) < _WITHOUT_LIST:
            said = prose.joined(said, *_items(reply, said))
        # A remark about something else says less than a commit's subject, or than the work's own reply.
        least_shared = 4 if is_after_work else 2 if is_committed else 0
        is_last_word = exchange is last and exchange.prompt and not is_committed and len(reply) <= 2
        is_on_topic = len(wording.specifics(said) & topic) >= least_shared or phrases.STATE.search(said)
        if is_telling(said) and (is_on_topic or is_last_word):
            return said
        if not story.commits or not (is_telling(said) or is_committed):
            fallback = fallback or said
    return fallback


def is_telling(text: str) -> bool:
    return len(wording.specifics(text)) >= _TELLING


def _opening(reply: list[Sentence], has_edited: bool) -> Iterator[Sentence]:
    """The paragraphs above the first list. A cause alone reads as if the fault were still there."""
    below_title = dropwhile(lambda sentence: sentence.form == "heading", reply)
    kept = None
    for sentence in takewhile(lambda sentence: sentence.form == "paragraph", below_title):
        is_cause = has_edited and any(map(phrases.CAUSE.match, (sentence.text, sentence.heading)))
        is_orphan = not kept and sentence is not reply[0] and phrases.POINTS_BACK.match(sentence.text)
        if _is_statement(sentence) and not (is_cause or is_orphan) and sentence.before in (None, kept):
            kept = sentence
            yield sentence


def _quoted(sentences: list[Sentence]) -> str:
    """Whole paragraphs, until they say enough. A first "Perfect!" goes, unless it is all there is."""
    said = ""
    for sentence in sentences:
        longer = prose.joined(said, sentence.text if said else wording.without_filler(f"{sentence.text} "))
        is_enough = not sentence.before and len(wording.specifics(said)) >= _ENOUGH
        if said and (is_enough or len(longer) > _LONGEST):
            break
        said = longer
    return said or (sentences[0].text if sentences else "")


def _is_statement(sentence: Sentence) -> bool:
    others = (phrases.STEP_LABEL, phrases.INSTRUCTION, phrases.STATED_CHOICE, phrases.NARRATION, phrases.CHAT)
    text = wording.without_filler(sentence.text)
    return sentence.is_whole and not sentence.is_question and not any(kind.match(text) for kind in others)


def _retells_commit(story: Story, text: str) -> bool:
    """The facts tell of it better, though they miss a merge that was made elsewhere."""
    is_only_git = phrases.GIT.search(text) and len(wording.specifics(text)) < _MORE_THAN_GIT
    has_subject = any(subject.sentence.text in text for subject in story.of("subject"))
    return bool(is_only_git or has_subject) and "merged" not in text.lower()


def _items(reply: list[Sentence], said: str) -> list[str]:
    """For a reply that opens with little but "All done.": the start of each item, under its heading."""
    kept: list[str] = []
    heading = ""
    for item in reply:
        is_report = item.form == "item" and item.before is None and _is_statement(item)
        is_other_list = phrases.OPEN.search(item.heading) or phrases.CAUSE.match(item.heading)
        if not is_report or is_other_list or (item.heading and item.heading.rstrip(":") in said):
            continue
        has_label = item.heading != heading and wording.is_quotable(item.heading)
        text = f"{item.heading.rstrip(':：')}: {item.text}" if has_label else item.text
        if len(prose.joined(said, *kept, text)) > _LONGEST_WITH_LIST:
            break
        kept.append(text)
        heading = item.heading
    return kept
