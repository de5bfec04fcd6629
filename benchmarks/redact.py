"""Redaction's start-up cost, throughput, and scaling on hostile input: python benchmarks/redact.py

Times are CPU time. Exits 1 if some input takes more than linear time.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pydoc_data.topics import topics

from vault_core.redact import redact
from vault_core.redact.colleagues import for_colleagues
from vault_core.redact.hidden import Hidden

START = """
import time
start = time.process_time()
from vault_core.redact import redact
redact({text!r})
print(time.process_time() - start)
"""
FIRST_CALLS = {
    "plain text": "Fix the failing test in src/webhooks/route.ts",
    "a password": "Log in with admin / S3cret! at https://example.com, password: hunter2",
    "a vendor token": "glrt" + "-" + "a1B2c3D4" * 4,
}
BEGIN, END = (f"-----{edge} PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
# Units that are repeated, with | between them.
UNITS = (
    "a| |A1|=|\\|\ud800|パスワードは|<private>|<private a=|`<private>` |```|`|password|password="
    '|password is |password="|key:|token |--pass |eyJ|eyJ-|sk-|sk_a-|SG.|AKIA|-us1|glrt-|AKCp|1:AA|Q~|M.'
    "|://|://a:|://a:b@|cookie:a=|cookie: a=b; |login as |user: admin/|as the password "
    "|mysql |mysql -p|curl -u |curl -u a:|echo "
    '|seed |seed abc |wallet|password {|secret" "a" {|sensitive=true |connect('
    '|connect(a,|login("a",|jwt.sign({'
    "|a:5432:|$6$|kind: Secret\n|\ndata:\n a: b|net use |machine a |Private-Lines: 1 "
    "|a@|a.|1 |4111 |fuck |fuck, |aside, |a. |[[|/home/ann|Ann Lee |-p"
)
# An opening, then a unit that is repeated.
HOSTILE = [
    *(("", unit) for unit in (*UNITS.split("|"), "|\n|", "|a|\n|-", BEGIN, END)),
    *((opening, " ") for opening in ("password", "password:", "mysql", "login", "connect(", BEGIN)),
    ("password=", "a1"),
    ("password=", "a;"),
    ("<private>", "Ann b1 "),
    ("|password|\n|-|\n", "|abc123|\n"),
    ("kind: Secret\ndata:", "\n  a: abc123"),
    (BEGIN, "\nVersion: "),
]
PROSE = "\n".join(topics.values())  # Python's reference manual: technical English with some code.
SECRET = "The password is BlueFern42!x"
PRIVATE = "<private>Ann Lee is leaving the company in May, and her manager does not know that yet.</private>"


def seconds(work: Callable[[str], object], *texts: str) -> float:
    start = time.process_time()
    for text in texts:
        work(text)
    return time.process_time() - start


def all_three(text: str) -> None:
    hidden = Hidden()
    hidden.learn(PRIVATE)
    hidden.redact(text)
    for_colleagues(text, "/home/ann")


def start_up() -> None:
    with tempfile.TemporaryDirectory() as home:
        for name, text in FIRST_CALLS.items():
            command = [sys.executable, "-c", START.format(text=text)]
            runs = [float(subprocess.check_output(command, env={"HOME": home}, cwd=home)) for _ in range(7)]
            print(f"import and first call, {name}: {statistics.median(runs) * 1000:.0f} ms")


def throughput() -> None:
    paragraphs = PROSE.split("\n\n")
    for name, work, texts in (
        ("redact, whole", redact, [PROSE]),
        ("learn, by paragraph", Hidden().learn, paragraphs),
    ):
        print(f"{name}: {len(PROSE) / 1e6 / min(seconds(work, *texts) for _ in range(5)):.1f} MB/s")
    for name, learned in (("a password", SECRET), ("a private sentence", PRIVATE)):
        hidden = Hidden()
        hidden.learn(learned)
        for case, text in (("absent", PROSE[:50_000]), ("repeated", PROSE[:50_000] + learned)):
            took = min(seconds(hidden.remove, text) for _ in range(9))
            print(f"remove from 50 KB, {name}, {case}: {took * 1000:.1f} ms")


def scaling(size: int) -> bool:
    all_three(PROSE)  # Compiles the patterns.
    rows = []
    for opening, unit in HOSTILE:
        small, large = (
            seconds(all_three, opening + unit * (n // len(unit)) + " @") for n in (size // 4, size)
        )
        rows.append((large / size * 1e6, large / max(small, 0.005), opening + unit))
    print(f"hostile input, the slowest of {len(rows)} kinds at {size:,} characters:")
    for cost, growth, name in sorted(rows, reverse=True)[:5]:
        print(f"  {cost:5.2f} s per million characters, {growth:.1f}x the time for 4x the size: {name!a}")
    _, growth, name = max(rows, key=lambda row: row[1])
    print(f"worst growth: {growth:.1f}x (linear is 4, quadratic 16): {name!a}")
    return growth < 9


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=200_000, help="characters of hostile input")
    size = parser.parse_args().size
    start_up()
    throughput()
    sys.exit(0 if scaling(size) else 1)
