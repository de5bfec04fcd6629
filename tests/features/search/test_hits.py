import sqlite3
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.sessions import note_text, write_note
from vault_features.search import hits, index, periods, query
from vault_features.search.filters import Filters

TODAY = date(2026, 3, 25)


def find(vault, text, **filters):
    found = hits.search({vault: Filters("shop", **filters)}, text and query.parse(text, TODAY), 5).hits
    return [hit.path.removeprefix("chats/shop/").removesuffix(".md") for hit in found]


@pytest.mark.parametrize(
    ("written", "asked"),
    [
        ("parseConfig", "parse_config"), ("parse_config", "parse config"), ("parse config", "parseConfig"),
        ("GitHub", "github"), ("github", "GitHub"), ("websocket", "web socket"), ("UTF-8", "utf8"),
        ("Café Zoë", "cafe"), ("Lodz", "Łódź"), ("deployment", "deploying"), ("we chose it", "choose"),
        ("authentication", "auth"), ("retries", "retried"), ("C++", "c++"), ("9fceb02", "9fceb02d0ae598"),
        ("決済テストを追加した", "決済"), ("データベースの移行", "データベースはどうなった"),
        ("결제를 수정했다", "결제"), ("修复了缓存问题", "为什么缓存"), ("黒猫", "猫"), ("परीक्षण", "परीक्षण"),
        ("redis", 'Why NOT "redis* OR (x:^y'), ("and", "AND"),
    ],
)  # fmt: skip
def test_spellings_find_each_other(machine, written, asked):
    write_note(machine.vault, "right.md", note_text(written))
    write_note(machine.vault, "other.md", note_text("Something unrelated."))
    assert find(machine.vault, asked) == ["right"]


@given(st.text(st.one_of(st.characters(), st.sampled_from('"*()^:-_ 年月0129'))))
def test_any_text_is_a_valid_query(text):
    with sqlite3.connect(":memory:") as database:
        database.execute("CREATE VIRTUAL TABLE t USING fts5(tokens, tokenize = ascii)")
        for term in query.parse(text, TODAY).terms:
            assert database.execute("SELECT * FROM t(?)", (term.match,)).fetchall() == []
    database.close()


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("last week", "03-16", "03-22"), ("in February", "02-01", "02-28"), ("3rd March", "03-03", "03-03"),
        ("March 4, 2026", "03-04", "03-04"), ("two days ago", "03-23", "03-23"), ("3月5日", "03-05", "03-05"),
        ("on Monday", "03-23", "03-23"), ("since 2026-03-02", "03-02", "03-25"),
        ("the last 3 days", "03-22", "03-25"), ("yesterday", "03-24", "03-24"),
    ],
)  # fmt: skip
def test_periods_are_understood(text, first, last):
    named, _ = periods.named(f"cache {text}", TODAY)
    assert tuple(map(str, named[0])) == (f"2026-{first}", f"2026-{last}")


def test_a_named_period_outranks_recency_and_alone_lists_its_notes(machine):
    for day in (2, 18, 24):
        write_note(machine.vault, f"{day}.md", note_text("The cache is warm.", day=day))
    assert find(machine.vault, "what may the cache be") == ["24", "18", "2"]
    assert find(machine.vault, "the cache last week")[0] == "18"
    assert find(machine.vault, "what did we do last week?") == ["18"]


def test_words_together_and_decisions_rank_higher(machine):
    write_note(machine.vault, "decided.md", note_text("Fine.", day=1, body="## Decisions\n- A rate limit"))
    write_note(machine.vault, "together.md", note_text("Fine.", day=2, body="## Done\n- A rate limit"))
    write_note(machine.vault, "apart.md", note_text("Rate.", day=3, body="## Done\n- A fine limit"))
    assert find(machine.vault, "rate limit") == ["decided", "together", "apart"]
    assert find(machine.vault, "limit", section="decisions") == ["decided"]


def test_a_session_is_one_hit_and_its_transcript_has_its_branch(machine):
    write_note(machine.vault, "1.md", note_text("Kafka.", session_id="s1", branch="fix"))
    write_note(machine.vault, "imported/1.md", note_text("Kafka and Pulsar.", session_id="s1"))
    assert find(machine.vault, "kafka") == ["1"]
    assert find(machine.vault, "pulsar", branch="fix") == ["imported/1"]


def test_edits_renames_deletions_and_damage_are_noticed(machine):
    note = write_note(machine.vault, "1.md", note_text("Kafka."))
    assert find(machine.vault, "kafka") == ["1"]
    note.write_text(note_text("Redis."))
    assert (find(machine.vault, "kafka"), find(machine.vault, "redis")) == ([], ["1"])
    note = note.rename(note.with_name("2.md"))
    assert find(machine.vault, "redis") == ["2"]
    with open(index.path(machine.vault), "r+b") as file:
        file.seek(4096)
        file.write(b"damage" * 20_000)
    assert find(machine.vault, "redis") == ["2"]
    note.unlink()
    assert find(machine.vault, "redis") == []


def test_each_project_is_brought_up_to_date_when_it_is_searched(machine):
    def count(project):
        return len(hits.search({machine.vault: Filters(project)}, query.parse("kafka", TODAY), 5).hits)

    write_note(machine.vault, "1.md", note_text("Kafka."))
    assert (count("shop"), count("blog")) == (1, 0)
    note = write_note(machine.vault, "2.md", note_text("Kafka."), "blog")
    assert (count("shop"), count("blog"), count(None)) == (1, 1, 2)
    note.unlink()
    assert (count("shop"), count(None), count("blog")) == (1, 1, 0)
