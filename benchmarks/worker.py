"""The worker's parts of budgets.py: the cost of a turn, and of reading a transcript."""

import json
import random
import shutil
import statistics
import time
from itertools import pairwise

import backfill
from bench import BARE, Bench, processor_time, show
from filelock import FileLock

from support.sessions import begin
from vault_core.base import files, posix

WORKER = posix.python_command("vault_hooks.worker", libraries=True)


def _add_a_turn(bench, chance):
    """A prompt, five reads, edits and commands, a commit and a reply of three parts. Returns Stop's input."""
    transcript = bench.session.transcript
    start = transcript.size
    backfill.fill(transcript, chance, start + 1)
    with transcript.path.open("rb") as file:
        file.seek(start)
        reply = json.loads(file.readlines()[-1])["message"]["content"][0]["text"]
    return bench.payload(bench.session, {"last_assistant_message": reply, "prompt_id": transcript.prompt_id})


def _queue(bench, payload):
    """Run the Stop hook, and return its processor time. Its own worker finds the lock taken, and leaves."""
    with FileLock(bench.machine.state / "locks/queue.lock"):
        seconds = bench.time(bench.lines["Stop"], payload, bench.session.env, processor_time)[0]
        bench.machine.settle()
    return seconds


def _cost_of_a_turn(bench, chance):
    ours, bare, env = [], [], bench.session.env
    for _ in range(bench.rounds):
        before = files.stamp(bench.note)
        hook = _queue(bench, _add_a_turn(bench, chance))
        bare.append(bench.time(BARE, clock=processor_time)[0])
        ours.append(hook + bench.time(WORKER, env=env, clock=processor_time)[0])
        assert files.stamp(bench.note) != before, "the turn did not reach the note"
    _queue(bench, _add_a_turn(bench, chance))
    show("Stop and its worker, processor time", ours, bare, bench.peak(WORKER, env=env), 15)


def _delay_of_the_note(bench, chance):
    delays = []
    for _ in range(7):
        before, payload = files.stamp(bench.note), _add_a_turn(bench, chance)
        started = time.perf_counter()
        bench.time(bench.lines["Stop"], payload, bench.session.env)
        while files.stamp(bench.note) == before:
            assert time.perf_counter() - started < 60, "the note never came"
            time.sleep(0.005)
        delays.append(time.perf_counter() - started)
        bench.machine.settle()
    print(f"  note on disk after Stop: {statistics.median(delays):.2f} s  budget 0.25 s")


def _time_turns(bench, chance):
    bench.session.hook("Stop")
    bench.note = bench.session.note(bench.vault)
    _cost_of_a_turn(bench, chance)
    _delay_of_the_note(bench, chance)
    shutil.rmtree(bench.machine.home)


def turns(folder, options):
    for notes in options.notes:
        for shared in (False, True):
            print(f"A turn, {notes:,} notes, {'shared and with polish on' if shared else 'private'}")
            bench, chance = Bench(folder, options.rounds, notes, shared=shared), random.Random(1)
            backfill.fill(bench.session.transcript, chance, 5e5)
            _time_turns(bench, chance)


def transcripts(folder, options):
    for megabytes in options.megabytes:
        print(f"A transcript of {megabytes} MB")
        bench, chance = Bench(folder, options.rounds, 10), random.Random(1)
        size = backfill.fill(bench.session.transcript, chance, megabytes * 1e6)

        def forget_the_reading(bench=bench):
            shutil.rmtree(bench.machine.cache / "readings", ignore_errors=True)
            _queue(bench, bench.payload(bench.session))

        forget_the_reading()
        seconds = bench.time(WORKER)[0]
        forget_the_reading()
        speed, peak = size / 1e6 / seconds, bench.peak(WORKER)
        print(f"  first read, whole worker: {seconds:.2f} s, {speed:.0f} MB/s, {peak:.0f} MB")
        bench.hook("Stop", 1.4, "Stop")
        _time_turns(bench, chance)


def _as_this_session(path, session):
    """A transcript's records, as if that session had made them, and the places of the user's prompts."""
    records = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
    for record in records:
        record |= {"sessionId": session.id, "cwd": str(session.folder)}
    prompts = [
        number
        for number, record in enumerate(records)
        if record.get("type") == "user" and "toolUseResult" not in record and not record.get("isMeta")
    ]
    return [json.dumps(record, separators=(",", ":")) + "\n" for record in records], prompts


def real_turns(folder, options):
    """One turn, picked at random, of each of 60 transcripts."""
    if not options.sessions:
        return
    bench, chance, ratios = Bench(folder, 1, 10), random.Random(1), []
    paths = sorted(options.sessions.glob("*/*.jsonl"))
    for path in chance.sample(paths, min(60, len(paths))):
        session = bench.session = begin(bench.machine, bench.shop)
        lines, prompts = _as_this_session(path, session)
        start, end = chance.choice(list(pairwise([0, *prompts[1:], len(lines)])))
        session.transcript.path.write_text("".join(lines[:start]))
        session.hook("Stop")
        session.transcript.path.write_text("".join(lines[:end]))
        hook = _queue(bench, bench.payload(session))
        worker = bench.time(WORKER, env=session.env, clock=processor_time)[0]
        bare = statistics.median(bench.time(BARE, clock=processor_time)[0] for _ in range(5))
        if any(session.id[:8] in note.name for note in bench.machine.notes()):
            ratios.append((hook + worker) / bare)
        session.end()
    median, high = statistics.median(ratios), statistics.quantiles(ratios, n=10)[-1]
    print(f"A turn of {len(ratios)} real sessions: median {median:.1f}x, 90% under {high:.1f}x  budget 15x")
