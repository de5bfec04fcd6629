from datetime import UTC, datetime

import pytest

from support.transcripts import Transcript


@pytest.fixture
def t(tmp_path):
    return Transcript(tmp_path / "sessions/first.jsonl", start=datetime(2027, 1, 2, 9, tzinfo=UTC))
