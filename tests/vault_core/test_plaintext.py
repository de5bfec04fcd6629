import pytest
from hypothesis import given
from hypothesis import strategies as st

from vault_core.base import plaintext


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\x1b[1;31mred\x1b[0m\tand\nplain\x07", "red and plain"),
        ("to\u200bk\u200den \u202egnp.exe", "token gnp.exe"),
        ("می\u200cخواهم 👩\u200d💻", "می\u200cخواهم 👩\u200d💻"),
    ],
)
def test_only_what_can_be_seen_stays(text, expected):
    assert plaintext.visible(text) == expected


def test_a_fence_closes_only_on_its_own_mark_and_a_code_span_opens_none():
    lines = ["```x``` here", "````md", "```", "~~~~", "````", "text", "  ~~~", "never closed"]
    assert plaintext.fences(lines) == {1: 4, 6: 8}
    assert plaintext.fenced(lines) == {1, 2, 3, 4}


@given(st.text(st.sampled_from("ab.!? 。\x1b[m\n\t\u200d")))
def test_sentences_join_up_again_and_cleaning_twice_changes_nothing(text):
    assert "".join(plaintext.sentences(text)) == text
    assert plaintext.visible(plaintext.visible(text)) == plaintext.visible(text)
