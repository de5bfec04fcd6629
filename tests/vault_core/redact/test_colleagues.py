import random

import pytest

from vault_core.redact.colleagues import for_colleagues, masked

HOME = "/home/zoë o_b"
VISA = "4" + "1" * 15
AMEX = "3782" + "822463" + "10005"


def grouped(digits, gap, sizes=(4, 4, 4, 4)):
    starts = [sum(sizes[:n]) for n in range(len(sizes))]
    return gap.join(digits[at : at + size] for at, size in zip(starts, sizes, strict=True))


MASKED = [
    ("Ask maria.g+shop@big-client.co.uk.", "Ask [e-mail]."),
    ("<ann\\_lee@example.com>, **bob@example.org**", "<[e-mail]>, **[e-mail]**"),
    ("_o'brien@example.com_ wrote", "_[e-mail]_ wrote"),
    ("[ann@example.com](mailto:ann@example.com)", "[[e-mail]](mailto:[e-mail])"),
    ("jörg@müller.de: no reply", "[e-mail]: no reply"),
    ("連絡はann@example.jpまで", "連絡は[e-mail]まで"),
    ("https://example.com/u?mail=ann%40example.com&a=1", "https://example.com/u?mail=[e-mail]&a=1"),
    ("Fix ssh for ann@example.com", "Fix ssh for [e-mail]"),
    (f"card {VISA}.", "card [card]."),
    (f"card #{VISA}, No.{VISA}", "card #[card], No.[card]"),
    *((f"({grouped(VISA, gap)})", "([card])") for gap in (" ", "-", ".", "\xa0", " - ")),
    (grouped(AMEX, " ", (4, 6, 5)), "[card]"),
    (f"order 12 {grouped(VISA, ' ')} 12/29", "order 12 [card] 12/29"),
    (f"カード{VISA}で", "カード[card]で"),
    (f"Wrote {HOME}/out.log, in `{HOME}`.", "Wrote ~/out.log, in `~`."),
    ("cd /home/zoë\\ o\\_b/shop", "cd ~/shop"),
    ("/home/zoe\u0308 o_b/a file:///home/zo%C3%AB%20o_b/b", "~/a file://~/b"),
]
WORDED = [
    ("Fix the fucking export", "Fix the export"),
    ("Fix the f***ing export, it is a damn error", "Fix the export, it is an error"),
    ("Fix the f\\*\\*\\*ing export and the **fucking** import", "Fix the export and the import"),
    ("Shit, the build is fucked.", "The build is broken."),
    ("What the fuck is wrong, ffs?", "What is wrong?"),
    ("wtf is this shit", "what is this stuff"),
    ("I fucked up the shitty parser", "I messed up the bad parser"),
    ("It is a pain in the ass to run", "It is a pain to run"),
    ("Der verdammte Export geht nicht", "Der Export geht nicht"),
    ("Répare ce putain de test", "Répare ce test"),
    ("Arregla el puto informe de mierda", "Arregla el informe"),
    ("Почини, блять, экспорт", "Почини, экспорт"),
    ("修复这个他妈的导出", "修复这个导出"),
    ("Remove the false crap and rerun", "Remove the false stuff and rerun"),
    ("FUCK!!!", ""),
    ("aside: the layoffs are on my mind", ""),
    ("Fix the export. Off topic, my cat is ill. Then deploy.", "Fix the export. Then deploy."),
    ("Unrelated, but I am quitting. Fix the export.", "Fix the export."),
    ("Fix the export, and between us, Bob is useless", "Fix the export."),
    ("Fix the export (off the record: Bob broke it) today", "Fix the export today"),
    ("I am leaving in May, but that's between us. Fix it.", "Fix it."),
    ("btw my wife is ill", ""),
    (
        "## Goal\r\n- **Aside:** I quit\r\n  - [ ] Fix the damn export\r\n",
        "## Goal\r\n  - [ ] Fix the export\r\n",
    ),
]
UNCHANGED = [
    "git@github.com:acme/shop.git and deploy@box.example.com:/srv and ssh://ann@example.com/a",
    "ssh -p 22 deploy@box.example.com",
    "react@18.2.0 @types/node@latest actions/checkout@v4 @pytest.mark.skip logo@2x.png",
    f"1700000000000 20270104113000 2027-01-04 11:30:00.123456 3f2a{VISA}9c 0.{VISA} id-{VISA}",
    "4111 1111 1111 1112 and 11111111-2222-3333-4444-555555555555",
    "- `.cache/` — unrelated, untracked",
    f"{HOME}2/a /mnt{HOME}/a",
    "Scunthorpe assesses the class in Shitake's cocktail; run fsck. ワークソース",
    "Run `fuck --alias` in src/shit/damn.py on fix-damn-thing",
    "```\necho shit\naside: x\n```",
    "btw can you add a test for the export?",
    "Set the old parser aside, then fix the <aside> element. Aside from that, it works.",
    "Two failures are unrelated, but both are flaky. The contract between us and the API holds.",
    "The session is off the record now.",
]


@pytest.mark.parametrize(("text", "expected"), MASKED)
def test_personal_data_is_masked(text, expected):
    assert masked(text, HOME) == for_colleagues(text, HOME) == expected


@pytest.mark.parametrize(("text", "expected"), WORDED)
def test_swearing_and_asides_go(text, expected):
    assert for_colleagues(text, HOME) == expected
    assert masked(text, HOME) == text


@pytest.mark.parametrize("text", UNCHANGED)
def test_work_is_left_alone(text):
    assert for_colleagues(text, HOME) == text


def test_the_real_path_of_the_home_folder_is_masked_too(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    assert masked(f"{tmp_path}/link/a {tmp_path}/real/b", f"{tmp_path}/link/") == "~/a ~/b"


@pytest.mark.parametrize("home", ["", "/"])
def test_a_home_that_is_no_folder_of_its_own_masks_nothing(home):
    assert masked("/etc/hosts", home) == "/etc/hosts"


@pytest.mark.parametrize("reword", [masked, for_colleagues])
def test_rewording_twice_changes_nothing(reword):
    words = " ".join([text for text, _ in MASKED + WORDED] + UNCHANGED).split(" ")
    chance = random.Random(1)
    for _ in range(1000):
        once = reword(chance.choice([" ", " ", "", "\n- "]).join(chance.choices(words, k=8)), HOME)
        assert reword(once, HOME) == once
