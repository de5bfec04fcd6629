import json
import tracemalloc

from hypothesis import given
from hypothesis import strategies as st

from vault_core.transcript import long_lines
from vault_core.transcript.events import Edited, Prompt, Ran
from vault_core.transcript.stream import events

MB = 1 << 20
TEXT = st.text('a "\\\n[]{},:é猫😀', max_size=12)
VALUES = st.recursive(TEXT | st.integers() | st.none(), lambda v: st.lists(v) | st.dictionaries(TEXT, v))


def shrunk(value, size, ensure_ascii=False):
    line = json.dumps(value, ensure_ascii=ensure_ascii).encode()
    return json.loads(long_lines.shrink(line[at : at + size] for at in range(0, len(line), size)))


def of_kind(path, kind):
    return [event for event in events(path) if isinstance(event, kind)]


@given(VALUES, st.integers(1, 9), st.booleans())
def test_what_is_small_stays_as_it_is_wherever_the_chunks_end(value, size, ensure_ascii):
    assert shrunk(value, size, ensure_ascii) == value


@given(TEXT, st.integers(50_000, 300_000), st.booleans())
def test_a_long_text_keeps_both_ends_and_stays_json(unit, size, ensure_ascii):
    text = "First " + (unit + "x" * 90) * 6000 + " last."
    head, tail = shrunk(text, size, ensure_ascii).encode(errors="ignore").decode().split("\n[...]\n")
    assert head.startswith("First") and text.startswith(head)
    assert tail.endswith("last.") and text.endswith(tail)


def test_the_end_is_left_out_when_the_cut_would_lose_a_private_tag():
    text = "open " * 100_000 + "<PRIVATE>" + "salary " * 100_000 + "</private>"
    assert set(shrunk(text, 1 << 18).split()) == {"open", "[...]"}


def test_a_prompt_keeps_its_words_after_many_screenshots_in_little_memory(t):
    image = {"type": "image", "source": {"type": "base64", "data": "A" * (MB // 8)}}
    t.prompt([*[image] * 320, {"type": "text", "text": "Fix the zebra layout"}]).prompt("Thanks")
    tracemalloc.start()
    prompts = of_kind(t.path, Prompt)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [prompt.text for prompt in prompts] == ["Fix the zebra layout", "Thanks"]
    assert peak < 25 * MB


def test_a_huge_write_and_a_huge_output_keep_their_meaning(t):
    patch = {"structuredPatch": [{"lines": ["+" + "row " * 50] * 50_000}]}
    t.prompt("Go").tool("Write", {"content": "row\n" * 2 * MB, "file_path": "/shop/big.csv"}, result=patch)
    t.bash("pytest", "a line of output\n" * 300_000 + "3 failed", failed=True)
    t.bash("pytest", "a line of output\n" * 300_000 + "3 passed")
    assert [event.path for event in of_kind(t.path, Edited)] == ["/shop/big.csv"]
    assert [event.output[-8:] for event in of_kind(t.path, Ran)] == ["3 failed", "3 passed"]


def test_a_long_line_that_is_still_being_written_waits(t):
    whole = t.prompt("Read " + "this " * 2 * MB + "log").path.read_bytes()
    t.path.write_bytes(whole[:-50])
    assert of_kind(t.path, Prompt) == []
    t.path.write_bytes(whole[:-1])
    assert of_kind(t.path, Prompt)[0].text.startswith("Read this")
