import sys

# Prints how many patterns had to be compiled, and what they matched.
PROGRAM = """
import re, sys
from vault_core.base.regex_cache import RegexCache

compiled, parse = [], re._parser.parse
re._parser.parse = lambda source, *rest: compiled.append(source) or parse(source, *rest)
cache = RegexCache()
from vault_core.redact import redact

print(redact("Log in with password=Tr0ub4dor&3 today"))
print(re.match(r"(?P<word>[à-ÿa-z]+) (\\d)", "Été 4", re.IGNORECASE).groupdict())
print(re.findall(rb"\\d+", b"a 12"))
print(len(compiled))
re.search("commit " + re.escape(sys.argv[1]), "")
cache.save()
"""
MATCHED = ["Log in with password=[redacted] today", "{'word': 'Été'}", "[b'12']"]


def run(machine):
    *matched, compiled = machine.run(sys.executable, "-I", "-c", PROGRAM, "zebra").stdout.splitlines()
    assert matched == MATCHED
    return int(compiled)


def test_a_second_process_compiles_nothing_and_matches_the_same(machine):
    assert run(machine) > 5
    assert run(machine) == 0


def test_a_pattern_made_from_a_users_text_is_not_stored(machine):
    run(machine)
    assert machine.files_with("Tr0ub4dor") == machine.files_with("zebra") == []
    assert machine.files_with("(?P<word>") == [machine.cache / "regexes"]


def test_a_damaged_or_outdated_cache_is_made_again(machine):
    afresh, file = run(machine), machine.cache / "regexes"
    data = file.read_bytes()
    one_bit_off = data[:-40] + bytes([data[-40] ^ 1]) + data[-39:]
    for damaged in (b"", data[:-1], one_bit_off, data.replace(sys.version.encode(), b"3.0.0")):
        file.write_bytes(damaged)
        assert run(machine) == afresh
    assert run(machine) == 0
