"""A reading as the rules see it: turns with their sentences, grouped by the request that they serve."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from vault_core.draft import cues, paths, prose, requests
from vault_core.draft.prose import Sentence
from vault_core.draft.removals import Removal, among
from vault_core.redact import redact
from vault_core.transcript import echoes
from vault_core.transcript.turns import Reading, Turn

_HOME = re.compile(r"(?<![\w.~/])/(?:home|Users)/[\w.-]++/")
_CHORE = re.compile(r"Merge |Initial commit|Wip\b|WIP\b|Address .*(?:review|feedback|comments)")
_ROUTINE_COMMANDS = ("commit", "push", "pr", "ship", "save", "compact", "clear", "exit")
_COMMITS = 24
_CHARACTERS = 70_000  # of replies and remarks that are searched for reasons, the latest first


class Exchange:
    """One turn. Its texts are parsed only when a rule asks for them."""

    def __init__(self, turn: Turn, root: str, briefed: list[str]) -> None:
        self.turn, self._root, self._briefed = turn, root, briefed
        self.files = paths.in_project(turn.files, root)
        self.deeds = set(turn.deeds) | ({"commit"} if turn.commits else set())
        elsewhere = (path for path in turn.files if not path.startswith(f"{root}/"))
        self.edited = bool(self.files) or "write" in self.deeds or not all(map(paths.is_scratch, elsewhere))
        self.worked = self.edited or bool(self.deeds - {"recall"})
        self.prompt = "".join(self.texts("prompt"))
        self.by_user = bool(self.prompt or turn.command)
        # After `vaultline resume` or a search, a turn that changes nothing only retells old notes.
        self.retells = "recall" in self.deeds and not self.worked
        self.replies, self.ending = self.texts("reply"), turn.ending
        if (late := self.local(turn.late_reply)) and late not in self.texts("reply", "text"):
            self.replies = [*(reply for reply in self.replies if reply not in late), late]
            self.ending = "replied" if self.ending == "open" else self.ending

    def local(self, text: str) -> str:
        text = echoes.without_briefs(text)
        if len(self._root) > 1:
            text = text.replace(f"{self._root}/", "")
        return _HOME.sub("~/", text) if "/home/" in text or "/Users/" in text else text

    def texts(self, *kinds: str) -> list[str]:
        return [self.local(text) for text in self.turn.texts(*kinds)]

    def parse(self, text: str) -> list[Sentence]:
        if self.retells:
            return []
        found = prose.sentences(text)
        return (
            [s for s in found if not echoes.is_echo(s.text, self._briefed, self.worked)]
            if self._briefed
            else found
        )

    @cached_property
    def reply(self) -> list[Sentence]:
        return self.parse(self.replies[-1]) if self.replies else []

    def last_word(self, kind: str) -> str:
        """A recap or a summary, if nothing more was said in its turn."""
        spoken = [words for words in self.turn.words if words.kind in (kind, "text", "reply")]
        return self.local(spoken[-1].text) if spoken and spoken[-1].kind == kind else ""

    @cached_property
    def remarks(self) -> list[Sentence]:
        """What Claude said on the way, earlier closing replies included."""
        texts = [text for text in self.texts("text") if text not in self.replies] + self.replies[:-1]
        return [sentence for text in texts for sentence in self.parse(text)]

    @cached_property
    def removals(self) -> list[Removal]:
        said = (
            [s.text for s in self.reply if "removal" in s.cues and not s.is_question()] if self.edited else []
        )
        return among([*self.subjects[-4:], *said[:6]])

    @cached_property
    def subjects(self) -> list[str]:
        """Of its commits, as prose."""
        lines = (commit.message.text.partition("\n")[0] for commit in self.turn.commits)
        return [prose.capitalised(prose.without_commit_type(self.local(line))) for line in lines]

    @cached_property
    def pasted_plan(self) -> str:
        """The client starts a fresh session with an approved plan as its prompt."""
        return self.prompt if len(self.prompt) > 400 and requests.heading_of(self.prompt) else ""

    @cached_property
    def complains(self) -> bool:
        """The user says that the last change did not work."""
        return any("complaint" in sentence.cues for sentence in self.asked[:3])

    @cached_property
    def asked(self) -> list[Sentence]:
        return [sentence for text in self.texts("prompt", "aside") for sentence in requests.sentences(text)]

    @cached_property
    def request(self) -> str:
        """What the user asked for; nothing when they only agreed, or ran a routine command."""
        if command := self.turn.command:
            if not self.prompt and command.rpartition(":")[2].partition("-")[0] in _ROUTINE_COMMANDS:
                return ""
            return f"Run `/{command}`" + (
                f": {requests.gist(self.prompt, 170) or self.prompt[:80]}" if self.prompt else "."
            )
        return "" if cues.is_assent(self.prompt) else requests.gist(self.prompt, 200)


@dataclass
class Episode:
    """A request, and the turns that followed until the next one."""

    exchanges: list[Exchange] = field(default_factory=list)

    @property
    def request(self) -> str:
        return self.exchanges[0].request

    def effort(self) -> float:
        files = {path for exchange in self.exchanges for path in exchange.files}
        commits = sum(len(exchange.turn.commits) for exchange in self.exchanges)
        calls = sum(exchange.turn.calls for exchange in self.exchanges)
        return min(len(files), 8) + min(commits, 3) + min(calls, 60) / 10

    def worked(self) -> bool:
        return any(exchange.worked for exchange in self.exchanges)

    def names(self) -> list[str]:
        """What the work was called, the best first: by a pull request, a plan or a commit."""
        pulls = [title for e in self.exchanges for title in e.texts("pull_request")]
        plans = [plan for e in self.exchanges for plan in e.texts("plan", "proposal")]
        plans.insert(0, self.exchanges[0].pasted_plan)
        subjects = [subject for e in self.exchanges for subject in e.subjects]
        asked = cues.terms(self.request)
        names = [
            *(prose.capitalised(prose.without_commit_type(title)) for title in reversed(pulls)),
            *map(requests.heading_of, reversed(plans)),
            *sorted(subjects, key=lambda subject: -len(cues.specifics(subject) & asked)),
        ]
        return [name for name in names if is_telling(name)]


class Story:
    def __init__(self, reading: Reading, root: str) -> None:
        self.reading, root = reading, redact(root)  # as the paths in the reading are
        self.earlier = Exchange(reading.earlier, root, [])
        turns = (turn for turn in reading.turns if _has_content(turn))
        self.exchanges = [Exchange(turn, root, reading.briefed) for turn in turns]
        self.episodes: list[Episode] = []
        for exchange in self.exchanges:
            if not self.episodes or exchange.request:
                self.episodes.append(Episode())
            self.episodes[-1].exchanges.append(exchange)

    def after(self, exchange: Exchange) -> list[Exchange]:
        return self.exchanges[self.exchanges.index(exchange) + 1 :]

    def is_undone(self, line: str, turn: int) -> bool:
        later = [exchange for exchange in self.exchanges if exchange.turn.number > turn and exchange.worked]
        return any(removal.undoes(line) for exchange in later[:8] for removal in exchange.removals)

    def names(self, episode: Episode) -> list[str]:
        """Those of its names that still hold."""
        return [
            name for name in episode.names() if not self.is_undone(name, episode.exchanges[0].turn.number)
        ]

    def pull_request(self) -> str:
        return next((e.turn.pull_request for e in reversed(self.exchanges) if e.turn.pull_request), "")

    def is_stale(self, exchange: Exchange) -> bool:
        """Whether the work has moved on since."""
        return any(later.edited or later.ending != "replied" for later in self.after(exchange))

    def worked(self) -> bool:
        return any(exchange.worked for exchange in (self.earlier, *self.exchanges))

    @cached_property
    def commits(self) -> list[tuple[Exchange, str]]:
        """The latest messages, each with its turn."""
        made = (
            (e, commit.message.text) for e in (self.earlier, *self.exchanges) for commit in e.turn.commits
        )
        return list(made)[-_COMMITS:]

    @cached_property
    def searched(self) -> list[Exchange]:
        """The latest turns, as far back as there is time to read."""
        room, found = _CHARACTERS, []
        for exchange in reversed(self.exchanges):
            if room > 0:
                found.append(exchange)
                room -= sum(map(len, exchange.turn.texts("reply", "text")))
        return found[::-1]


def is_telling(name: str) -> bool:
    """A merge or a round of review says nothing of what the work was."""
    return len(cues.specifics(name)) >= 2 and not _CHORE.match(name)


def _has_content(turn: Turn) -> bool:
    return bool(turn.words or turn.late_reply or turn.calls or turn.files or turn.commits)
