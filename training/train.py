"""Trains the draft's scorer on model-labelled sessions, and writes its weights.

Train again after any change to the features, to the word lists that they use, or to the lines that a story
offers:

    .venv/bin/python -m pip install --editable '.[training]'
    .venv/bin/python training/train.py CORPUS --cross-validate   # measures on owners left out, writes nothing
    .venv/bin/python training/train.py CORPUS                    # writes vault_core/draft/weights.bin

CORPUS is a folder of transcripts, OWNER+REPOSITORY/NAME.jsonl, with a labels.jsonl. Each row of that lists
one session's sentences, and under each kind the places of the good ones. "1-2" is a pair that is good only
together.

    {"file": "ada+shop/1.jsonl",
     "lines": [{"text": "Add coupons"}, {"text": "Codes expire."}, {"text": "It is cheaper."}],
     "goal": [0], "left_off": [], "next": [], "done": [1], "decision": ["1-2"], "lesson": []}

A good line is true at the session's end, can be understood alone, is worth its space, and is of that kind.

The shipped weights come from 497 public, MIT-licensed sessions of 27 owners, model-labelled. Those sessions
are not part of this repository.
"""

import argparse
import json
import re
from array import array
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy
from scipy.sparse import csr_matrix, vstack
from sklearn.linear_model import LogisticRegression

from vault_core.draft import paths, scorer
from vault_core.draft.compose import compose
from vault_core.draft.story import Story
from vault_core.transcript.reading import catch_up

STRENGTH = 0.1  # scikit-learn's C: the higher, the closer the fit
FOLDS = 5
LISTS = {"next_steps": "next", "done": "done", "decisions": "decision", "dead_ends": "lesson"}
WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]|[^\W_\u3040-\u9fff\uac00-\ud7af]+")


class Session:
    def __init__(self, folder: Path, labels: dict[str, Any]) -> None:
        self.name: str = labels["file"]
        self.owner = self.name.partition("+")[0]
        self.reading = catch_up(folder / self.name)
        edited = (path for turn in self.reading.turns for path in turn.files)
        self.root = paths.likely_root(self.reading.cwd, edited)
        self.story = Story(self.reading, self.root)
        self.features = scorer.features(self.story)
        lines = [words(line["text"]) for line in labels["lines"]]
        self.good = {
            kind: [set().union(*(lines[int(n)] for n in str(label).split("-"))) for label in labels[kind]]
            for kind in scorer.KINDS
        }

    def is_good(self, text: str, kind: str) -> bool:
        """It holds most of a labelled line, and is mostly that line."""
        line = words(text)
        return any(len(line & good) >= max(0.7 * len(good), 0.5 * len(line)) for good in self.good[kind])

    def goodness(self, text: str, kind: str) -> float:
        """From 0 to 1. A line that is much like a labelled one is no example of a bad line."""
        if self.is_good(text, kind):
            return 1
        line = words(text)
        likeness = max((len(line & good) / len(line | good) for good in self.good[kind] if good), default=0)
        return min(max(2 * (likeness - 0.2), 0), 0.7)


def words(text: str) -> set[str]:
    return set(WORD.findall(text.lower()))


def load(folder: Path, labels: Path) -> list[Session]:
    with labels.open(encoding="utf-8") as rows:
        return [Session(folder, json.loads(row)) for row in rows if row.strip()]


def fit(sessions: list[Session], kind: str) -> "array[int]":
    columns, values, starts, answers = [], [], [0], []
    for session in sessions:
        for line, (facts, hashes) in zip(session.story.lines, session.features, strict=True):
            if line.source in scorer.SOURCES[kind]:
                columns += facts + hashes
                values += [1.0] * len(facts) + [scorer.word_value(hashes)] * len(hashes)
                starts.append(len(columns))
                answers.append(session.goodness(line.text, kind))
    table = csr_matrix((values, columns, starts), shape=(len(answers), scorer.BUCKETS))
    table.sum_duplicates()
    model = LogisticRegression(C=STRENGTH, solver="liblinear", fit_intercept=False, random_state=0)
    # Each line is given twice, as a good one and as a bad one, and each counts as far as it is true.
    good = numpy.array(answers)
    model.fit(vstack([table, table]), numpy.repeat([1, 0], len(good)), numpy.concatenate([good, 1 - good]))
    weights = model.coef_[0]
    return array("b", numpy.clip(numpy.round(weights / scorer.UNIT), -127, 127).astype(int))


def train(sessions: list[Session]) -> scorer.Weights:
    return {kind: fit(sessions, kind) for kind in scorer.KINDS}


def folds(sessions: list[Session]) -> Iterator[tuple[list[Session], scorer.Weights]]:
    """Groups of owners, each with weights that were trained on all the others."""
    owners = [owner for owner, _ in Counter(session.owner for session in sessions).most_common()]
    for fold in range(FOLDS):
        tested = [session for session in sessions if session.owner in owners[fold::FOLDS]]
        yield tested, train([session for session in sessions if session not in tested])


def cross_validate(sessions: list[Session]) -> None:
    good: Counter[str] = Counter()
    drafted: Counter[str] = Counter()
    for tested, weights in folds(sessions):
        for session in tested:
            draft = compose(session.reading, session.root, weights)
            for field, kind in LISTS.items():
                lines = getattr(draft, field, [])
                drafted[field] += len(lines)
                good[field] += sum(session.is_good(line, kind) for line in lines)
    for field in LISTS:
        print(f"{field}: {good[field]} of {drafted[field]} lines match a label")
    print(f"in all: {good.total() / drafted.total():.0%}, {good.total() / len(sessions):.1f} a note")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help="the folder of sessions")
    parser.add_argument("--labels", type=Path, help="default: labels.jsonl in that folder")
    parser.add_argument("--output", type=Path, default=scorer.WEIGHTS_FILE)
    parser.add_argument("--cross-validate", action="store_true", help="measure by owner, and write nothing")
    args = parser.parse_args()
    sessions = load(args.corpus, args.labels or args.corpus / "labels.jsonl")
    if args.cross_validate:
        cross_validate(sessions)
    else:
        args.output.write_bytes(b"".join(weights.tobytes() for weights in train(sessions).values()))
        print(f"Trained on {len(sessions)} sessions, and wrote {args.output}")


if __name__ == "__main__":
    main()
