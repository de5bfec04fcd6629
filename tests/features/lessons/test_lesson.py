import pytest
from hypothesis import given
from hypothesis import strategies as st

from vault_core.base import files
from vault_features.lessons import lesson
from vault_features.lessons.lesson import Lesson
from vault_features.lessons.traps import TRAPS

WORDS = st.text("ab -#*`_[]<>:'\"\\$%!é1.•–~", min_size=1, max_size=30).map(lesson.one_line).filter(bool)


@given(WORDS, WORDS)
def test_any_words_come_back_from_their_file(text, error):
    written = Lesson(text, error, "session", "2027-01-02", sessions=["1234e56"])
    assert lesson.parse(lesson.render(written)) == written


def test_a_file_saved_by_another_editor_is_the_same_lesson():
    clean = Lesson("Run `make` first.", "no such file")
    saved = "\ufeff---\r\nError:\xa0no such file\r\n---\r\n\r\nRun `make`\r\nfirst.\r\n"
    assert lesson.parse(files.decode(saved.encode())).hash == clean.hash


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("- Use tabs\n", "Use tabs"),
        ("# Style\n\nUse tabs\n", "Use tabs"),
        ("# Use tabs\n", "Use tabs"),
        ("1. Use tabs\n2. Never push.\n3. Be brief\n", "Use tabs; Never push. Be brief"),
        ("Log in as <private>Zanzibar\nZed</private>\n", "Log in as [private]"),
    ],
)
def test_a_file_typed_by_hand_gives_its_words(typed, text):
    assert lesson.parse(typed).text == text


def test_every_trap_comes_back_from_its_file():
    for error, text in TRAPS.items():
        assert lesson.parse(lesson.render(Lesson(text, error))) == Lesson(text, error)
