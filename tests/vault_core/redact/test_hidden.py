import random
import re
import string
from urllib.parse import quote

import pytest

from support import secrets
from vault_core.redact import redact
from vault_core.redact.hidden import MOST_HASHES, Hidden

PLACES = [
    "I logged in with `{}` and it works",
    'Use "{}", then {}.',
    "**{}**",
    "https://app:{}@db/shop",
    "tool -p{} shop",
    "A={}&b=c",
    "feat: rotate {}",
    "値は{}です",
    '"x\\n{}"',
]
STORY = "Ann Lee owes us 85,000 for the invoice. Her husband Bill has leukemia, call 555-0142 after lunch."


def having_learned(text):
    hidden = Hidden(b"key")
    hidden.learn(text)
    return Hidden(b"key", hidden.hashes)  # As a later turn or a fork gets it.


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(
    "value", ["BlueFern42!x", "$ecret1!!", "swordfish", "a1.b2-c3_d4/e5+f6", "purple monkey dishwasher"]
)
def test_a_repeat_needs_no_label(value, place):
    hidden = having_learned(f'password: "{value}"' if value[0] != "$" else f"mysql -p{value}")
    for spelling in (value, re.sub(r"([^\w ]|_)", r"\\\1", value), quote(value, safe=""), value.upper()):
        assert hidden.remove(place.replace("{}", spelling)) == place.replace("{}", "[redacted]")


def test_no_piece_of_any_redacted_value_comes_back():
    chance = random.Random(1)
    for _ in range(500):
        value = "".join(chance.choices(secrets.ALNUM + "!#%&*+-./:=?@^_~", k=chance.randint(8, 40)))
        prompt = f"DB_PASSWORD='{value}'"
        if redact(prompt) == "DB_PASSWORD='[redacted]'":
            place = chance.choice(PLACES)
            reply = having_learned(prompt).remove(place.replace("{}", value))
            assert not any(value[at : at + 5] in reply for at in range(len(value) - 4)), value


def test_one_line_of_a_private_key_is_a_repeat_and_its_heading_is_not():
    key = secrets.private_key()
    line = key.splitlines()[2]
    assert (
        having_learned(key).remove(f"The RSA private key has {line}") == "The RSA private key has [redacted]"
    )


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (STORY, "[private]."),
        ("Wrote to ANN LEE.", "Wrote to [private]."),
        ("Lee's debt is $85000", "[private]'s debt is $[private]"),
        ("Told Bill about the bill", "Told [private] about the bill"),
        ("Leukemia is noted; dial 5550142", "[private] is noted; dial [private]"),
        ("I fixed the invoice, and the call works for her", None),
        ("Annual planning in Leeds", None),
    ],
)
def test_private_text_is_known_by_its_runs_and_its_telling_words(reply, expected):
    assert having_learned(f"Fix it: <private>{STORY}</private>").remove(reply) == (expected or reply)


@pytest.mark.parametrize(
    ("private", "reply", "expected"),
    [
        ("山田太郎", "山田さんと山に行く", "[private]さんと山に行く"),
        ("김민수", "김민수에게 보냄", "[private]에게 보냄"),
        ("Will", "Will says it will work", "[private] says it will work"),
        ("42", "Room 42, not 420", "Room [private], not 420"),
        ("Ann Lee", "See AnnLee.pdf and ann_lee.csv", "See [private].pdf and [private].csv"),
        ("Zoë Müller", "For Zoe\u0308 and Muller", "For [private] and [private]"),
    ],
)
def test_private_text_may_be_one_name_or_number(private, reply, expected):
    assert having_learned(f"<private>{private}</private>").remove(reply) == expected


def test_a_very_common_password_goes_only_in_quotes():
    hidden = having_learned("POSTGRES_PASSWORD=postgres")
    assert hidden.remove("Started postgres with `postgres`") == "Started postgres with `[redacted]`"


def test_redact_removes_a_repeat_in_the_same_text():
    assert (
        Hidden().redact("Try hunter2. The password is hunter2")
        == "Try [redacted]. The password is [redacted]"
    )


def test_text_with_nothing_hidden_teaches_nothing():
    assert having_learned("Fix the `<private>` tag and the password form").hashes == set()


def test_only_keyed_hashes_are_kept():
    hashes = having_learned("password: hunter2").hashes
    assert hashes
    assert all(re.fullmatch("[0-9a-f]{16}", each) for each in hashes)
    assert Hidden(b"other", hashes).remove("hunter2") == "hunter2"


def test_a_long_private_text_leaves_room_for_later_secrets():
    chance = random.Random(1)
    words = ("".join(chance.choices(string.ascii_lowercase, k=8)) for _ in range(MOST_HASHES))
    hidden = having_learned(f"<private>{' '.join(words)}")
    hidden.learn("password: hunter2 <private>Ann Lee</private>")
    assert len(hidden.hashes) <= MOST_HASHES
    assert hidden.remove("hunter2 for Ann Lee") == "[redacted] for [private]"


def test_removing_twice_changes_nothing():
    hidden = having_learned(f"<private>{STORY} It is private.</private> password: hunter2!")
    words = [*STORY.split(), "hunter2!", "[private]", "-p", "`", "\\n", "It is"]
    chance = random.Random(1)
    for _ in range(500):
        once = hidden.remove(chance.choice([" ", ""]).join(chance.choices(words, k=8)))
        assert hidden.remove(once) == once
