"""A reading as the draft sees it: its turns, and every line that could go into a note."""

import re
from collections.abc import Iterator
from itertools import takewhile

from msgspec import Struct, field
from msgspec.structs import replace

from vault_core.draft import paths, phrases, prose, wording
from vault_core.draft.prose import Sentence
from vault_core.redact import redact
from vault_core.transcript import echoes
from vault_core.transcript.fold import FIRST_TURNS
from vault_core.transcript.turns import Commit, Reading, Turn

_HOME = re.compile(r"(?<![\w.~/])/(?:home|Users)/[\w.-]++/")
_WORK = frozenset({"push", "merge", "pull_request", "publish", "write"})
_CHORES = frozenset({"format", "change"})  # work too, but it says little about what a session was for
_MOST_OF_A_TEXT = {"prompt": 10, "plan": 14, "text": 6, "commit": 12, "reply": 48}  # sentences
_PROSE_READ = 12_000  # characters of replies and remarks, the latest first. Older turns give only a start


class Exchange:
    """One turn, with its paths made relative to the project."""

    def __init__(self, turn: Turn, root: str) -> None:
        self.turn, self._root = turn, root
        self.files = [
            (name, edits) for path, edits in turn.files.items() if (name := paths.in_project(path, root))
        ]
        elsewhere = (path for path in turn.files if not path.startswith(f"{root}/"))
        self.edited = bool(self.files) or "write" in turn.deeds or not all(map(paths.is_scratch, elsewhere))
        self.acted = not (_WORK | _CHORES).isdisjoint(turn.deeds)  # in a way that lists no file
        self.worked = self.edited or bool(turn.commits) or not _WORK.isdisjoint(turn.deeds)
        self.weight = sum(min(edits.count, 3) for _, edits in self.files) + self.edited + len(turn.commits)
        # After `vaultline resume` or a search, a turn that changes nothing only retells old notes.
        self.retells = "recall" in turn.deeds and not self.worked
        self.prompt = "".join(self.texts("prompt"))
        self.replies, self.ending = self.texts("reply"), turn.ending
        if (late := self.local(turn.late_reply)) and late not in self.texts("reply", "text"):
            self.replies = [*(reply for reply in self.replies if reply not in late), late]
            self.ending = "replied" if self.ending == "open" else self.ending
        # After answering a channel or another session, Claude often adds no more than "Sent."
        if len(sent := "".join(self.texts("sent"))) > len("".join(self.replies[-1:])):
            self.replies, self.ending = [sent], "replied" if self.ending == "open" else self.ending
        if self.ending == "open" and turn.commits and not self.edited:
            self.ending = "replied"  # it only had to commit, and it has
        self.is_request = wording.is_request(self.prompt) or bool(turn.command and turn.calls)

    def local(self, text: str) -> str:
        text = echoes.without_briefs(text)
        if len(self._root) > 1:
            text = text.replace(f"{self._root}/", "")
        return _HOME.sub("~/", text) if "/home/" in text or "/Users/" in text else text

    def texts(self, *kinds: str) -> list[str]:
        return [self.local(text) for text in self.turn.texts(*kinds)]


class Line(Struct, eq=False):
    """A sentence with the context that it needs, and where it came from."""

    text: str
    source: str  # a kind of `Words`, or `subject` for the first line of a commit
    turn: int  # its place in Story.exchanges
    sentence: Sentence
    place: int = 0  # among the sentences of its text
    following: int = 0  # how many come after it there
    terms: frozenset[str] = frozenset()
    scores: dict[str, float] = field(default_factory=dict)

    @property
    def tells_cause(self) -> bool:
        """It opens with a label such as "Root cause:", or follows one."""
        before = self.sentence.before.text if self.sentence.before else ""
        label = before if ":" in before[:20] else ""
        return any(map(phrases.CAUSE.match, (self.text, self.sentence.heading, label)))

    @property
    def tells_fault(self) -> bool:
        """What was wrong, as against the change that put it right."""
        is_change = phrases.ORDER.match(self.text) or phrases.CHANGE.search(self.text)
        return self.sentence.is_whole and not is_change and bool(phrases.FAULT.search(self.text))


class Story:
    def __init__(self, reading: Reading, root: str) -> None:
        self.reading, root = reading, redact(root)  # as the paths in the reading are
        turns = [*reading.turns[:FIRST_TURNS], reading.earlier, *reading.turns[FIRST_TURNS:]]
        exchanges = (Exchange(turn, root) for turn in turns if _has_content(turn))
        self.exchanges = [exchange for exchange in exchanges if not exchange.retells]
        edited = [turn for turn, exchange in enumerate(self.exchanges) if exchange.edited]
        self.has_edits, self.last_edited = bool(edited), max(edited, default=0)
        # What was asked up to the first edit is what the session set out to do.
        self.first_edited = min(edited, default=len(self.exchanges))
        self.commits = self._commits()
        self.is_committed = bool(self.commits) and self.commits[-1][0] >= self.last_edited
        self.lines = [line for line in self._lines() if wording.is_quotable(line.text)]
        for line in self.lines:
            line.terms = wording.specifics(line.text)
        reports = self.of("reply", "subject", "commit", "pull_request")
        paths_edited = prose.terms(" ".join(path for e in self.exchanges for path, _ in e.files))
        self.terms_of_work = paths_edited.union(*(r.terms for r in reports if self.exchanges[r.turn].worked))

    def of(self, *sources: str, since: int = 0) -> list[Line]:
        return [line for line in self.lines if line.source in sources and line.turn >= since]

    def is_about_work(self, line: Line) -> bool:
        return not self.terms_of_work or prose.share(line.terms, self.terms_of_work) >= 0.4

    def names(self) -> list[Line]:
        """Commit subjects and the titles of pull requests, without chores."""
        named = self.of("subject", "pull_request")
        return [line for line in named if line.terms and not phrases.CHORE.search(line.sentence.text)]

    def body(self, name: Line) -> list[Line]:
        """Of the commit that has this subject, or that gave a pull request its title."""
        subject = next((line for line in self.of("subject") if line.text == name.text), None)
        after = self.lines[self.lines.index(subject) + 1 :] if subject else []
        return list(takewhile(lambda line: line.source == "commit", after))

    def _is_echo(self, sentence: Sentence, turn: int) -> bool:
        briefed = self.reading.briefed
        return bool(briefed) and echoes.is_echo(sentence.text, briefed, self.exchanges[turn].worked)

    def title(self, source: str) -> str:
        """One that came along from a fork's parent or a cleared session is no title."""
        titles = {source: prose.plain(words.text) for source, words in self.reading.titles.items()}
        title = titles.get(source, "")
        says_nothing = source == "client" and not wording.specifics(title)
        return "" if says_nothing or title == titles.get(f"{source} inherited") else title

    def _commits(self) -> list[tuple[int, Commit]]:
        """In order, each with its turn. One that was amended or reset is left out."""
        made = [(n, commit) for n, exchange in enumerate(self.exchanges) for commit in exchange.turn.commits]
        kept: list[tuple[int, Commit]] = []
        for turn, commit in sorted(made, key=lambda entry: entry[1].time):
            if commit.amends and kept:
                amended = kept.pop()[1]
                commit = commit if commit.message.text else replace(commit, message=amended.message)
            kept = [entry for entry in kept if entry[1].sha != commit.sha or not commit.sha]
            kept.append((turn, commit))
        for time in (e.turn.deeds["reset"] for e in self.exchanges if "reset" in e.turn.deeds):
            undone = [entry for entry in kept if entry[1].time < time][-1:]
            kept = [entry for entry in kept if entry not in undone]
        return kept[-30:]

    def _lines(self) -> list[Line]:
        lines = [_name(self.title("client"), "title", 0)]
        room = _PROSE_READ
        for turn, exchange in reversed(list(enumerate(self.exchanges))):
            lines[1:1] = self._of_turn(turn, exchange, in_full=room > 0)
            room -= sum(map(len, exchange.turn.texts("reply", "text")))
        for count, (turn, commit) in enumerate(self.commits):
            subject, _, body = self.exchanges[turn].local(commit.message.text).partition("\n")
            lines.append(_name(subject, "subject", turn))
            if len(self.commits) - count <= 8:
                lines += self._of_text(body, "commit", turn)
        return sorted(lines, key=lambda line: line.turn)

    def _of_turn(self, turn: int, exchange: Exchange, in_full: bool) -> Iterator[Line]:
        is_plan = len(exchange.prompt) > 400 and "\n# " in f"\n{exchange.prompt[:200]}"
        yield from self._of_text(exchange.prompt[:2500], "plan" if is_plan else "prompt", turn)
        for plan in exchange.texts("plan") or exchange.texts("proposal"):
            yield from self._of_text(plan[:2000], "plan", turn)
        for summary in exchange.texts("summary"):
            yield from self._of_text(wording.request_in(summary), "summary", turn)
        for answer in exchange.texts("answer"):
            yield _name(wording.as_choice(answer), "answer", turn)
        if in_full:
            for remark in exchange.texts("text") + exchange.replies[:-1]:
                if remark not in exchange.replies[-1:] and phrases.REASON.search(remark):
                    yield from self._of_text(remark, "text", turn)
        for reply in exchange.replies[-1:]:
            yield from self._of_text(
                reply if in_full else reply[:800].rpartition("\n")[0] or reply, "reply", turn
            )
        for recap in exchange.texts("recap"):
            yield from self._of_text(recap, "recap", turn)
        for title in exchange.texts("pull_request"):
            yield _name(title, "pull_request", turn)

    def _of_text(self, text: str, source: str, turn: int) -> Iterator[Line]:
        found = prose.sentences(text, wrapped=source in ("commit", "plan"))
        most = _MOST_OF_A_TEXT.get(source, 6)
        for place, sentence in enumerate(found):
            following = len(found) - place - 1
            if place >= most and (source == "plan" or following >= most // 4):
                continue
            said = _worded(sentence, source, len(found) == 1)
            if said and _could_last(said, source) and not self._is_echo(sentence, turn):
                yield Line(said, source, turn, sentence, place, following)


def _worded(sentence: Sentence, source: str, is_alone: bool) -> str:
    if source == "recap" or (source == "reply" and is_alone and phrases.POINTS_BACK.match(sentence.text)):
        return sentence.text  # a recap's sentences stay together, and a reply of one has no other context
    return wording.as_request(sentence) if source == "prompt" else wording.standing_alone(sentence)


def _could_last(said: str, source: str) -> bool:
    """Not Claude's word on what it is about to do. Of its remarks in mid-turn, only reasons."""
    if source in ("prompt", "plan"):
        return True
    return not phrases.NARRATION.match(said) and (source != "text" or bool(phrases.REASON.search(said)))


def _name(text: str, source: str, turn: int) -> Line:
    """A commit's type stands in the place of a heading."""
    sentence = Sentence(text, "paragraph", prose.commit_type(text), None)
    return Line(prose.without_commit_type(text), source, turn, sentence)


def _has_content(turn: Turn) -> bool:
    return any((turn.words, turn.late_reply, turn.calls, turn.files, turn.commits, turn.deeds, turn.checks))
