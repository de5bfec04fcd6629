"""Gathers what was said and done in a session, and weighs it. Memory is bounded: the least important goes."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from vault_core.redact.hidden import Hidden
from vault_core.transcript.events import Called, Event, Prompt, Ran, Said, Titled, UserRan
from vault_core.transcript.thinking import without_thinking
from vault_features.polish import facts, lines

MOST_KEPT, LONGEST_PASSAGE = 300_000, 24_000  # characters


class Kind(NamedTuple):
    heading: str
    weight: float


KINDS = {
    "note": Kind("Earlier note, on the turns before these", 20),
    "fact": Kind("Facts at the end, from the tools", 20),
    "title": Kind("Title", 20),
    "prompt": Kind("User", 8),
    "aside": Kind("User, while Claude worked", 8),
    "objection": Kind("User, refusing an action", 8),
    "answer": Kind("Claude's question and the user's answer", 8),
    "commit": Kind("Commit", 8.5),
    "pull_request": Kind("Pull request", 8.5),
    "recap": Kind("Recap", 8.5),
    "plan": Kind("Approved plan", 8),
    "proposal": Kind("Plan, not approved", 6),
    "reply": Kind("Claude", 8),
    "summary": Kind("Summary of the session so far", 7),
    "remark": Kind("Claude, while working", 6),
}


@dataclass
class Passage:
    kind: str
    text: str  # redacted only if it was too long to keep whole
    turn: int


class Session:
    """Passages in order, from the turns after `since`."""

    def __init__(self, hidden: Hidden, since: int) -> None:
        self.passages: list[Passage] = []
        self.last_turn = since
        self._hidden, self._since = hidden, since
        self._prompted: list[int] = []  # the first turn with a prompt, and the latest two
        self._size = 0

    def importance(self, passage: Passage) -> float:
        """The opening says what the work was for, and the end how it stands."""
        weight = KINDS[passage.kind].weight
        if not self._prompted or passage.turn >= self._prompted[-1]:
            weight += 3
        elif passage.turn in self._prompted:
            weight += 1.5
        # Among equals, whole turns are kept from all through the session.
        return weight + zlib.crc32(str(passage.turn).encode()) / 2**32 / 2

    def add(self, kind: str, text: str, turn: int) -> None:
        if turn <= self._since or kind not in KINDS or not text.strip():
            return
        if kind == "prompt":
            self._prompted = [*self._prompted[:1], *self._prompted[1:][-1:], turn]
        if len(text) > LONGEST_PASSAGE:
            text = _both_ends(lines.redacted(text, self._hidden))
        self.passages.append(Passage(kind, text, turn))
        self._size += _size(self.passages[-1])
        if self._size > 2 * MOST_KEPT:
            self._drop_least_important()

    def _drop_least_important(self) -> None:
        kept, self._size = set(), 0
        newest_first = self.passages[::-1]  # so that of one long turn it is the end that stays
        for passage in sorted(newest_first, key=self._worth_keeping, reverse=True):
            if self._size + _size(passage) <= MOST_KEPT:
                kept.add(id(passage))
                self._size += _size(passage)
        self.passages = [passage for passage in self.passages if id(passage) in kept]

    def _worth_keeping(self, passage: Passage) -> float:
        return self.importance(passage) - len(passage.text) / LONGEST_PASSAGE


def gather(events: Iterable[Event], end_facts: Iterable[str], hidden: Hidden, since: int) -> Session:
    """`hidden` learns from what a reading passes over, also in turns that are not sent."""
    session = Session(hidden, since)
    turn, title = 0, ""
    said = ""  # Claude's latest words: a reply, unless a tool call follows
    for event in events:
        if said and isinstance(event, Called | Prompt | Said):
            session.add("remark" if isinstance(event, Called) else "reply", said, turn)
            said = ""
        match event:
            case Prompt():
                turn = event.number
                session.add("prompt", f"/{event.command} {event.text}" if event.command else event.text, turn)
            case Said(kind="text"):
                said = without_thinking(event.text)
            case Said():
                session.add(event.kind, event.text, turn)
            case Titled():
                hidden.learn(event.text)
                title = event.text
            case Ran() | UserRan():
                hidden.learn(event.output)
                if isinstance(event, Ran) and event.by_subagent:
                    hidden.learn(event.command)
                for kind, text in facts.of_command(event):
                    session.add(kind, text, turn)
    session.add("reply", said, turn)
    if session.passages:
        session.last_turn = turn
        session.add("title", title, turn)
        for fact in end_facts:
            session.add("fact", fact, turn)
    return session


def _size(passage: Passage) -> int:
    return len(passage.text) + 100  # many tiny passages take memory too


def _both_ends(text: str) -> str:
    """Cut between words, so that a value that is hidden later is there whole or not at all."""
    if len(text) <= LONGEST_PASSAGE:
        return text
    start, end = text[: LONGEST_PASSAGE // 2], text[-LONGEST_PASSAGE // 4 :]
    start = start[:-200] + re.sub(r"[!-~]*\Z", "", start[-200:])
    end = re.sub(r"\A[!-~]{1,200}", "", end)
    return f"{start} …\n\n… {end}"
