from hypothesis import given
from hypothesis import strategies as st

from vault_core.base import files
from vault_features.lessons import lesson
from vault_features.lessons.lesson import Lesson

WORDS = st.text("ab -#*`_[]<>:'\"\\$%!é1.", min_size=1, max_size=30).map(lesson.one_line).filter(bool)


@given(WORDS, WORDS)
def test_any_words_come_back_from_their_file(text, error):
    written = Lesson(text, error, "session", "2027-01-02", sessions=["1234e56"])
    assert lesson.parse(lesson.render(written)) == written


def test_a_file_saved_by_another_editor_is_the_same_lesson():
    clean = Lesson("Run `make` first.", "no such file")
    saved = "\ufeff---\r\nError: no such file\r\n---\r\n\r\nRun `make`\r\nfirst.\r\n"
    assert lesson.parse(files.decode(saved.encode())).hash == clean.hash
