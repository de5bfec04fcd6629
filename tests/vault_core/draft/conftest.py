from datetime import UTC, datetime

import pytest

from support.transcripts import Transcript
from vault_core.draft import scorer


@pytest.fixture
def t(tmp_path):
    return Transcript(tmp_path / "sessions/first.jsonl", start=datetime(2027, 1, 2, 9, tzinfo=UTC))


@pytest.fixture
def work(t):
    return t.prompt("Add coupons").edit("coupon.py")


@pytest.fixture
def scored(t, monkeypatch):
    """Drafts with given chances for every line, so that a rule is tested and not the weights."""

    def draft(**chances):
        def score(story, weights):
            for line in story.lines:
                line.scores = dict.fromkeys(scorer.KINDS, 0.0) | chances

        monkeypatch.setattr(scorer, "score", score)
        return t.draft()

    return draft
