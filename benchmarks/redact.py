"""Redaction's start-up cost, throughput, and scaling on hostile input: python benchmarks/redact.py

Times are CPU time. Exits 1 if some input takes more than linear time.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pydoc_data.topics import topics

from vault_core.redact import redact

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
    "a detect-secrets token": "glrt" + "-" + "a1B2c3D4" * 4,
}
BEGIN, END = (f"-----{edge} PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
# An opening, then a unit that is repeated.
HOSTILE = [
    *(
        ("", unit)
        for unit in ("a", " ", "A1", "=", "\\", "\ud800", "パスワードは", "<private>", "<private a=")
    ),
    *(
        ("", unit)
        for unit in ("password", "password=", "password is ", 'password="', "key:", "token ", "--pass ")
    ),
    *(
        ("", unit)
        for unit in (
            "eyJ",
            "eyJ-",
            "sk-",
            "sk_a-",
            "SG.",
            "AKIA",
            "-us1",
            "glrt-",
            "AKCp",
            "1:AA",
            "Q~",
            "M.",
        )
    ),
    *(
        ("", unit)
        for unit in ("://", "://a:", "://a:b@", "mysql ", "mysql -p", "curl -u ", "curl -u a:", "echo ")
    ),
    *(("", unit) for unit in ("cookie:a=", "cookie: a=b; ", "login as ", "user: admin/", "as the password ")),
    *(("", unit) for unit in ("|\n|", "|a|\n|-", BEGIN, END, "Private-Lines: 1 ")),
    *((opening, " ") for opening in ("password", "password:", "mysql", "login", BEGIN)),
    ("password=", "a1"),
    ("password=", "a;"),
    ("|password|\n|-|\n", "|abc123|\n"),
    (BEGIN, "\nVersion: "),
]


def seconds(*texts: str) -> float:
    start = time.process_time()
    for text in texts:
        redact(text)
    return time.process_time() - start


def start_up() -> None:
    with tempfile.TemporaryDirectory() as home:
        for name, text in FIRST_CALLS.items():
            command = [sys.executable, "-c", START.format(text=text)]
            runs = [float(subprocess.check_output(command, env={"HOME": home}, cwd=home)) for _ in range(7)]
            print(f"import and first call, {name}: {statistics.median(runs) * 1000:.0f} ms")


def throughput() -> None:
    prose = "\n".join(topics.values())  # Python's reference manual: technical English with some code.
    size = len(prose.encode()) / 1e6
    print(f"prose: {size / min(seconds(prose) for _ in range(5)):.1f} MB/s")
    lines = [line for line in prose.splitlines() if line]
    each = min(seconds(*lines) for _ in range(5)) / len(lines)
    print(f"short strings: {each * 1e6:.1f} µs each, at {len(prose) // len(lines)} characters")


def scaling(size: int) -> bool:
    rows = []
    for opening, unit in HOSTILE:
        small, large = (seconds(opening + unit * (n // len(unit)) + " @") for n in (size // 4, size))
        rows.append((large / size * 1e6, large / max(small, 0.005), opening + unit))
    print(f"hostile input, the slowest of {len(rows)} kinds at {size:,} characters:")
    for cost, growth, name in sorted(rows, reverse=True)[:5]:
        print(f"  {cost:5.2f} s per million characters, {growth:.1f}x the time for 4x the size: {name!a}")
    _, growth, name = max(rows, key=lambda row: row[1])
    print(f"worst growth: {growth:.1f}x (linear is 4, quadratic 16): {name!a}")
    return growth < 9


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=2_000_000, help="characters of hostile input")
    size = parser.parse_args().size
    start_up()
    throughput()
    sys.exit(0 if scaling(size) else 1)
