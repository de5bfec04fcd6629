"""Next steps: what was still open when the session ended."""

import re
from itertools import takewhile
from textwrap import dedent

from vault_core.draft import cues, outcome, prose, requests, standing
from vault_core.draft.prose import Sentence
from vault_core.draft.story import Exchange, Story
from vault_core.transcript import echoes

_LONGEST = 200
_LABEL = re.compile(
    r"(?:next(?: steps?| action| up)?|still open|todo|remaining|note)(?: is to|:| [—–-]) ", re.I
)
_OFFER = re.compile(
    r"(?:or )?(?:(?:do you )?want me to|would you like(?: me)? to|shall i|should i|happy to"
    r"|if you(?:'d like| want| like),"
    r" i can|i can also|say the word (?:to|and i'll)|let me know if you(?:'d like"
    r"| want) me to)(?: also)?[ :]+",
    re.IGNORECASE,
)
_OFFER_TAIL = re.compile(r",? (?:or (?:would|do) you\b.*|if you(?:'d like| want| like)\b.*|next|now)$", re.I)
_VAGUE = cues.terms("offered proceed ahead continue start tackle apply fix implement next help prefer think")
_PROMISE = re.compile(r"I(?:'ll| will) .*\b(?:once|when|after|as soon as)\b")
_OF_THE_LIST = frozenset({"which", "any", "these", "those", "them", "one", "all", "either"})
_PLAN_STEP = re.compile(r"^(?:#{2,4} (?:(?:Step |Phase )?\d+[.:)]) |\d+\. )(.+)", re.MULTILINE)
_DETAIL = re.compile(" [—–-] ")
_PENDING = re.compile(r"Pending Tasks[:*]*+(.{3,1500}?)(?:\n\n|\n[#*]*+ ?\d\. |\Z)", re.DOTALL)
_NOTHING = re.compile(r"(?:None|No|Nothing|All)\b", re.IGNORECASE)
_IMPLIED = {
    "not pushed": "The commits are not pushed yet",
    "push offered": "The commits are not pushed yet",
    "not committed": "The changes are not committed yet",
}
# A step that names one of these is closed by the deed.
_CLOSED_BY = {
    "commit": r"commit(?!s)|コミット|提交",
    "push": r"push|プッシュ|推送",
    "merge": r"merg|マージ|合并",
    "pull_request": r"(?:open|create) (?:an?|the) (?:PR|pull request)",
}


def next_steps(story: Story) -> list[str]:
    found = [
        *_unfinished(story),
        *_open_tasks(story),
        *_recapped(story),
        *_left_in_replies(story),
        *_summarised(story),
    ]
    found = [_IMPLIED.get(" ".join(cues.words(step)).removesuffix(" yet"), step) for step in found]
    is_planned = any("test" in cues.terms(step) for step in found)
    return found if is_planned else found + _trial(story.exchanges[-1])


def _unfinished(story: Story) -> list[str]:
    last, episode = story.exchanges[-1], story.episodes[-1]
    if last.ending == "replied":
        return []
    if plan := "".join(last.texts("plan", "proposal")[-1:]):
        steps = [_DETAIL.split(prose.plain(step))[0].rstrip(":") for step in _plan_steps(plan)]
        lead = "Finish the plan" if last.texts("plan") else "Approve or revise the plan"
        steps = steps if all(cues.length(step) >= 3 for step in steps[:4]) else []
        return [prose.fit(f"{lead}: {'; '.join(steps[:4])}".rstrip(": "), 220)]
    asides = [requests.gist(aside, _LONGEST) for aside in last.texts("aside") if not cues.is_assent(aside)]
    if last.request or asides:
        unmet = [request for request in (last.request, *asides[-2:]) if request]
        questions = ("?", "？") if not last.edited else ()
        return [f"{'Answer' if request.endswith(questions) else 'Finish'}: {request}" for request in unmet]
    if last.by_user and len(episode.exchanges) > 1 and (offers := _open_in(episode.exchanges[-2])):
        offer = offers[-1]  # which the user had just agreed to
        if offer.endswith(" (offered)"):
            return [f"Finish: {offer.removesuffix(' (offered)')}"]
        return [
            f"{offer} → {prose.plain(last.prompt)}" if offer.endswith(("?", "？")) and last.prompt else offer
        ]
    return []


def _plan_steps(plan: str) -> list[str]:
    found = list(_PLAN_STEP.finditer(plan))
    return [step[1] for step in found if step[0].startswith("#")] or [step[1] for step in found]


def _open_tasks(story: Story) -> list[str]:
    """A list that several later requests have passed by was abandoned."""
    tasks = story.reading.tasks.values()
    touched = max((task.turn for task in tasks), default=0)
    later = [episode for episode in story.episodes if episode.exchanges[0].turn.number > touched]
    if sum(any(exchange.edited for exchange in episode.exchanges) for episode in later) > 1:
        return []
    open_ = [task for task in tasks if task.status in ("in_progress", "pending")]
    open_.sort(key=lambda task: task.status != "in_progress")
    return [prose.fit(prose.plain(story.earlier.local(task.subject)), _LONGEST) for task in open_]


def _recapped(story: Story) -> list[str]:
    exchange, _, said = standing.fresh_recap(story)
    later = story.after(exchange) if exchange else []
    found = [
        _unlabelled(s.text) for s in said if "negated" not in s.cues and not (later and "offer" in s.cues)
    ]
    return [step for step in found if not (later and _is_closed(step, later, by_words=False))]


def _summarised(story: Story) -> list[str]:
    """A compaction summary's pending tasks, if no work has been done since."""
    for exchange in story.exchanges[-3:]:
        found = _PENDING.search(exchange.last_word("summary"))
        if found and not story.is_stale(exchange) and not story.reading.forked:
            said = [s for s in exchange.parse(dedent(found[1])) if not s.before and not s.is_nested]
            briefed = story.reading.briefed
            said = [s for s in said if not echoes.is_echo(s.text, briefed, after_work=False)]
            return [prose.fit(s.text, _LONGEST) for s in said if not _NOTHING.match(s.text)]
    return []


def _left_in_replies(story: Story) -> list[str]:
    """The last reply's open ends, and those of the replies before it that nothing has touched since."""
    found = _open_in(story.exchanges[-1])
    recent = [exchange for episode in story.episodes[-5:] for exchange in episode.exchanges]
    if found:  # they take the place of what was said earlier about the same request
        recent = [
            exchange for exchange in recent[:-1] if exchange not in story.episodes[-1].exchanges
        ] + recent[-1:]
    for exchange in reversed(recent[-7:-1]):
        later = story.after(exchange)
        if sum(e.edited for e in later) <= 3:
            found += [step for step in _open_in(exchange, later) if not _is_closed(step, later)][:3]
    return found


def _open_in(exchange: Exchange, later: list[Exchange] | None = None) -> list[str]:
    reply = exchange.reply
    found = []
    has_list = False
    for sentence in (s for s in reply if not s.is_row and not _is_trial(s)):
        is_closing = sentence.block >= reply[-1].block - 1 and not sentence.is_item
        if outcome.is_planned(sentence):
            is_offered = "offer" in cues.of_heading(sentence.heading)
            if not (sentence.before or sentence.is_nested or (later and is_offered)):
                found.append(prose.fit(sentence.text.rstrip("?"), _LONGEST))
                has_list = True
        elif sentence.introduces and sentence.cues & {"next_heading", "offer"} and "`" not in sentence.text:
            continue  # its items follow
        elif "pleasantry" in sentence.cues and not (
            _OFFER.match(sentence.text) or _LABEL.match(sentence.text)
        ):
            continue
        elif "offer" in sentence.cues or (sentence.is_question() and is_closing):
            if not later and not (has_list and _asks_about_list(sentence)):
                found.append(_offered(sentence, reply))
        elif is_closing and not later and _PROMISE.search(sentence.text):
            found.append(prose.fit(sentence.text, _LONGEST))
        elif _is_open_end(sentence, is_closing, bool(later)):
            is_whole = cues.specifics(sentence.text) and "leaning" not in sentence.cues
            step = "" if is_whole else outcome.in_context(sentence, _LONGEST)
            found.append(_unlabelled(step or sentence.text))
    return [step for step in found if step]


def _asks_about_list(sentence: Sentence) -> bool:
    is_pointing = not _OF_THE_LIST.isdisjoint(cues.words(sentence.text)) or "alternatives" in sentence.cues
    return sentence.is_question() and (is_pointing or "offer" not in sentence.cues)


def _is_trial(sentence: Sentence) -> bool:
    return sentence.is_item and "trial_heading" in cues.of_heading(sentence.heading)


def _trial(last: Exchange) -> list[str]:
    """The clicks of a test by hand are one step, and are taken as made once the user has spoken again."""
    clicks = [s.text.rstrip(".。") for s in last.reply if _is_trial(s) and not (s.before or s.is_nested)]
    return [prose.fit(f"Test by hand: {'; '.join(clicks)}", _LONGEST)] if clicks else []


def _is_open_end(sentence: Sentence, is_closing: bool, is_earlier: bool) -> bool:
    if "negated" in sentence.cues and not _LABEL.match(sentence.text):
        return False
    if not sentence.before and not sentence.is_item and "next_heading" in cues.of_heading(sentence.heading):
        return not is_earlier and not sentence.introduces and cues.length(sentence.heading) < 4
    if not sentence.cues & ({"next"} if is_earlier else {"next", "try"}) or (
        is_earlier and "passing" in sentence.cues and not _LABEL.match(sentence.text)
    ):
        return False
    if "next" not in sentence.cues:
        return is_closing
    return is_closing or not sentence.is_item or bool(_LABEL.match(sentence.text))


def _offered(sentence: Sentence, reply: list[Sentence]) -> str:
    """ "Want me to add tests?" is the step "Add tests". One that points back brings its subject along."""
    text = sentence.text
    if opening := _OFFER.match(text):
        text = prose.capitalised(_OFFER_TAIL.sub("", text[opening.end() :].rstrip("?.!")))
        text = f"{prose.fit(text, _LONGEST)} (offered)"
    elif options := _options(sentence, reply):
        return prose.fit(f"{text} {options}", _LONGEST + 40)
    has_subject = bool(cues.terms(text) - _VAGUE)
    if has_subject and not (requests.points_back(text) and cues.length(text) < 7):
        return prose.fit(text, _LONGEST + 10)
    earlier = [s for s in reply[: reply.index(sentence)] if outcome.is_statement(s)]
    subject = sentence.before or next((s for s in reversed(earlier) if "advice" in s.cues), None)
    if subject and subject in earlier:
        return f"{prose.finished(prose.fit(subject.text, 160))} {text}"
    return text if has_subject else ""


def _options(question: Sentence, reply: list[Sentence]) -> str:
    """ "Which do you prefer?" means nothing without the list above it."""
    if "alternatives" not in question.cues or len(cues.specifics(question.text)) > 2:
        return ""
    above = takewhile(lambda s: s.is_item, reversed([s for s in reply if s.block < question.block]))
    options = [prose.fit(s.text, 70).rstrip(".。") for s in above if not (s.before or s.is_nested)]
    return " / ".join(reversed(options)) if 2 <= len(options) <= 4 else ""


def _unlabelled(step: str) -> str:
    label = _LABEL.match(step)
    return prose.capitalised(prose.fit(step[label.end() :] if label else step, _LONGEST))


def _is_closed(step: str, later: list[Exchange], *, by_words: bool = True) -> bool:
    """The user agreed to it and work followed, the deed was done, or later work was about it."""
    answer = next((exchange for exchange in later if exchange.by_user), None)
    if answer and answer.edited and not answer.request:
        return True
    deeds = {deed for exchange in later for deed in exchange.deeds}
    named = [deed for deed, forms in _CLOSED_BY.items() if re.search(forms, step, re.IGNORECASE)]
    if named:
        return all(deed in deeds for deed in named)
    since = " ".join(text for e in later if e.turn.calls for text in (e.prompt, *e.replies, *e.files))
    return by_words and cues.share(cues.terms(step), cues.terms(since)) >= 0.4
