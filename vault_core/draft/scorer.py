"""Gives each line its chance of being a good one under each heading, by logistic regression.

The weights come from training/train.py. Features are hashed, so the file holds no text. A change to the
features, to the word lists that they use, or to the lines that a story offers, calls for training again.
"""

import math
import re
from array import array
from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from operator import itemgetter
from pathlib import Path
from zlib import crc32

from vault_core.draft import phrases, prose
from vault_core.draft.story import Line, Story

Weights = Mapping[str, "array[int]"]

KINDS = ("goal", "left_off", "next", "done", "decision", "lesson")
SOURCES = {
    "goal": ("prompt", "plan", "recap", "summary", "title", "subject", "pull_request"),
    "left_off": ("reply",),
    "next": ("reply", "recap"),
    "done": ("reply", "commit", "subject", "pull_request"),
    "decision": ("reply", "text", "commit", "answer"),
    "lesson": ("reply", "text", "commit"),
}
WEIGHTS_FILE = Path(__file__).with_name("weights.bin")  # for each kind, BUCKETS signed bytes
BUCKETS = 1 << 15
UNIT = 1 / 48  # of a stored weight
WORDS_COUNT_FOR = 4.0  # all of a line's words together, against one fact about its place

_MASKED = re.compile(r"(`[^`]*+`)|(https?://\S++)|(\b(?=[a-f]*\d)[0-9a-f]{7,40}\b)|(\d++)")
_MASKS = ("", " CODE ", " LINK ", " HASH ", " 0 ")
_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]|[^\W\u3040-\u9fff\uac00-\ud7af]++(?:'\w++)?|[?:;—→(=？：]")
# Ways of saying one thing share a weight, as each alone is too rare in the labels to be learned.
# They are matched against lower-case text, which is twice as fast as ignoring case.
_CUES = [
    re.compile(cue.pattern)
    for cue in (phrases.OPEN, phrases.CAUSE, phrases.FAULT, phrases.CHOICE, phrases.GIT)
]


@cache
def shipped_weights() -> Weights:
    stored = array("b", WEIGHTS_FILE.read_bytes())
    return {kind: stored[n * BUCKETS : (n + 1) * BUCKETS] for n, kind in enumerate(KINDS)}


def score(story: Story, weights: Weights) -> None:
    for line, (facts, words) in zip(story.lines, features(story), strict=True):
        of_facts, of_words = itemgetter(*facts), itemgetter(*words)
        for kind in KINDS:
            if line.source in SOURCES[kind]:
                total = sum(of_facts(weights[kind])) + sum(of_words(weights[kind])) * word_value(words)
                line.scores[kind] = 1 / (1 + math.exp(-total * UNIT))


def word_value(words: list[int]) -> float:
    return WORDS_COUNT_FOR / math.sqrt(len(words) + 8)


def features(story: Story) -> list[tuple[list[int], list[int]]]:
    """For each line, the hashes of the facts about it, and of its words."""
    names = story.of("title", "subject", "pull_request")
    terms_of_names = {name.terms for name in names}
    named = frozenset().union(*terms_of_names)
    types = {line.turn: line.sentence.heading for line in story.of("subject")}
    counts = Counter(term for line in story.lines for term in line.terms)
    common = frozenset(term for term, count in counts.items() if count > 2)
    asked = {line.turn for line in story.of("prompt", "plan") if len(line.terms) >= 3}
    about_turn = cache(lambda turn: _about_turn(story, turn, asked))
    # Many lines share a turn or a heading, so those are hashed once.
    of_turn = cache(lambda source, turn: _hashed([f"{source} {fact}" for fact in about_turn(turn)]))
    of_heading = cache(_about_heading)
    firsts: dict[tuple[str, int], Line] = {}
    found = []
    for line in story.lines:
        # How a request was put, as in "can you", tells that it is one.
        words = _words(line.sentence.text[:400] if line.source == "prompt" else line.text)
        facts = _about_line(line, named) + _cues(line.text)
        first = firsts.setdefault((line.source, line.turn), line) if len(line.terms) >= 3 else None
        very_first = firsts.setdefault((line.source, -1), line) if first else None
        facts.append(f"{line.source} first {first is line} {very_first is line}")
        facts.append(f"{line.source} {line.sentence.form} {min(line.place, 2)} in {types.get(line.turn)}")
        if line in names:
            facts.append(f"chore {bool(phrases.CHORE.search(line.sentence.text))}")
        else:
            closest = max([prose.share(terms, line.terms) for terms in terms_of_names], default=-1)
            facts.append(f"{line.source} restates {int(closest * 4)}")
        facts.append(f"{line.source} of work {int(prose.share(line.terms, story.terms_of_work) * 4)}")
        if line.source == "subject":
            facts.append(f"body {_rough(len(story.body(line)))}")
        facts.append(f"{line.source} common {int(prose.share(line.terms, common) * 4)}")
        cues_above, words_above = of_heading(line.sentence.heading)
        hashed_facts = _hashed(facts) | of_turn(line.source, line.turn) | cues_above
        found.append((list(hashed_facts), list(_hashed(words) | words_above)))
    return found


def _about_heading(heading: str) -> tuple[set[int], set[int]]:
    cues, words = _cues(heading), _words(heading)[:8]
    return _hashed([f"under {cue}" for cue in cues]), _hashed([f"under {word}" for word in words])


def _about_turn(story: Story, turn: int, asked: set[int]) -> list[str]:
    exchange, later = story.exchanges[turn], story.exchanges[turn + 1 :]
    return [
        f"turn {_rough(turn)}",
        f"turns later {_rough(len(later))}",
        f"edits later {_rough(sum(other.edited for other in later))}",
        f"work {exchange.edited} {bool(exchange.turn.commits)} {any(other.worked for other in later)}",
        f"before edits {turn <= story.first_edited}",
        f"calls {_rough(exchange.turn.calls // 2)}",
        f"weight {_rough(exchange.weight)}",
        f"last edits {turn == story.last_edited} {turn > story.last_edited} {story.has_edits}",
        f"commits later {any(other.turn.commits for other in later)} {bool(story.commits)}",
        f"commits before {_rough(sum(made < turn for made, _ in story.commits))}",
        f"commits {_rough(len(story.commits))}",
        f"lines {_rough(len(story.lines) // 16)}",
        f"after {_rough(sum(other < turn for other in asked))} of {_rough(len(asked))}",
    ]


def _about_line(line: Line, named: frozenset[str]) -> list[str]:
    sentence, length = line.sentence, prose.length(line.text)
    opening = line.text.partition(" ")[0]
    return [
        "always",
        f"{line.source} {sentence.form} {sentence.before is None}",
        f"{line.source} place {_rough(line.place)}",
        f"{line.source} following {_rough(line.following)}",
        f"{line.source} length {_rough(length // 3)}",
        f"{line.source} through {4 * line.place // (line.place + line.following + 1)}",
        f"length {min(length // 4, 10)}",
        f"terms {min(len(line.terms) // 2, 10)}",
        f"ends {sentence.is_question} {sentence.is_lead_in}",
        f"order {line.source == 'prompt' and bool(phrases.ORDER.search(line.text))}",
        f"opens with {opening.lower()}",
        f"opens with -{opening[-2:]}",
        f"{line.source} {sentence.form} past {opening.endswith('ed')} now {' now ' in line.text}",
        f"{line.source} path {'/' in opening or '.' in opening}",
        f"form {sentence.form} {bool(sentence.heading)}",
        f"code {min(line.text.count('`') // 2, 4)} {line.text[0] == '`'}",
        f"{line.source} named {int(prose.share(line.terms, named) * 4)}",
    ]


def _cues(text: str) -> list[str]:
    lower_case = text.lower()
    return [f"cue {kind}" for kind, cue in enumerate(_CUES) if cue.search(lower_case)]


def _words(text: str) -> list[str]:
    """And pairs of words, with code, links, hashes and numbers masked."""
    words = _WORD.findall(_MASKED.sub(lambda found: _MASKS[found.lastindex or 0], text.lower()))
    return words + [f"{first} {second}" for first, second in pairwise(["START", *words, "END"])]


def _rough(count: int) -> int:
    """0, 1, 2 to 3, 4 to 7, and so on."""
    return min(count.bit_length(), 5)


def _hashed(names: list[str]) -> set[int]:
    return {number % BUCKETS for number in map(crc32, map(str.encode, names))}
