"""A home that a release made, kept in an archive, and unpacked as if that release had only just stopped.

Only its place and its clock change. The state holds byte offsets into transcripts that hold paths, so every
place has a path of the same length. Running sessions have process id 1, which is alive on every system.
"""

import io
import json
import os
import re
import tarfile
import tempfile
import time
import uuid
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

from support.machine import Machine
from support.sessions import Session
from support.team import Team

ARCHIVED_ROOT = "/frozen/home-of-a-release/of-any-version"
LIVE_PID = 1
_STATE, _TRANSCRIPTS = "home/.local/state/", "home/.claude/projects/"
_HASHED_PREFIXES = ("", "exchange ", "commit ")  # what the release puts before a path that it hashes
_EPOCH_SECONDS = re.compile(rb"(?<![\w.-])\d{10}(?=\.\d)")
_JOB_SECONDS = re.compile(r"(?<=/queue/)\d{10}")
_TIMESTAMP = re.compile(rb'(?<="timestamp":")[\dT:-]{19}')


@contextmanager
def new_root():
    """An empty folder whose path is as long as the archived one."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        root = Path(f"{os.path.realpath(folder)}/".ljust(len(ARCHIVED_ROOT), "x"))
        root.mkdir()
        yield root


def session(machine, folder, name):
    """The session of that name, ready for its next turn."""
    session_id = str(uuid.uuid5(uuid.NAMESPACE_OID, name))
    found = Session(machine, machine.home / "code" / folder, session_id=session_id, pid=LIVE_PID)
    if found.transcript.size:
        found.transcript._parent = json.loads(found.transcript.path.read_text().splitlines()[-1])["uuid"]
    return found


def _hash(text):
    """The release's own, repeated here so that a later change to the product's cannot pass unnoticed."""
    value = 0xCBF29CE484222325
    for byte in text.encode():
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return f"{value:016x}"


def _spellings(root, names):
    """Each way in which the root shows: as a path, in Claude Code's folder names, and inside hashes."""
    slug = re.sub(r"[^A-Za-z0-9]", "-", root)
    paths = [f"{root}/{name}" for name in names]
    return [root, slug, *(_hash(prefix + path) for path in paths for prefix in _HASHED_PREFIXES)]


def _moved(entries, old_root, new_root):
    """The entries, each a tar header and its content, as they would be if made at the new root."""
    old_names = [header.name for header, _ in entries]
    old_slug, new_slug = (_spellings(root, [])[1] for root in (old_root, new_root))
    new_names = [name.replace(old_slug, new_slug) for name in old_names]
    table = dict(zip(_spellings(old_root, old_names), _spellings(new_root, new_names), strict=True))
    pattern = re.compile(f"{re.escape(old_root)}|{old_slug}|(?<=-)[0-9a-f]{{16}}")

    def move(text):
        return pattern.sub(lambda found: table.get(found[0], found[0]), text)

    for header, data in entries:
        header.name = move(header.name)
        yield header, move(data.decode("latin-1")).encode("latin-1")


def _later(name, data, seconds):
    """The times that decide what is running and what is off. Notes and commits keep their dates."""

    def timestamp(found):
        return (datetime.fromisoformat(found[0].decode()) + timedelta(seconds=seconds)).isoformat().encode()

    if name.startswith(_TRANSCRIPTS):
        return name, _TIMESTAMP.sub(timestamp, data)
    if name.startswith(_STATE):
        name = _JOB_SECONDS.sub(lambda found: str(int(found[0]) + seconds), name)
        return name, _EPOCH_SECONDS.sub(lambda found: b"%d" % (int(found[0]) + seconds), data)
    return name, data


def pack(root, paths, archive):
    entries = []
    for path in sorted(paths):
        header, info = tarfile.TarInfo(str(path.relative_to(root))), path.stat()
        header.type = tarfile.DIRTYPE if path.is_dir() else tarfile.REGTYPE
        header.mode, header.mtime = info.st_mode & 0o777, info.st_mtime
        entries.append((header, b"" if path.is_dir() else path.read_bytes()))
    with tarfile.open(archive, "w:xz") as tar:
        for header, data in _moved(entries, str(root), ARCHIVED_ROOT):
            header.size = len(data)
            tar.addfile(header, io.BytesIO(data))


def _unpack(archive, root):
    with tarfile.open(archive) as tar:
        entries = [(header, tar.extractfile(header).read() if header.isfile() else b"") for header in tar]
    seconds = int(time.time() - max(header.mtime for header, _ in entries)) - 1
    for header, data in _moved(entries, ARCHIVED_ROOT, str(root)):
        name, data = _later(header.name, data, seconds)
        path = root / name
        if header.isdir():
            path.mkdir()
        else:
            path.write_bytes(data)
        path.chmod(header.mode)
        os.utime(path, (header.mtime + seconds,) * 2)


@contextmanager
def unpacked(archive):
    """The archive's machine, and its team."""
    with new_root() as root:
        _unpack(archive, root)
        machine = Machine(root / "home")
        machine.team_vault = machine.home / "code/team"
        try:
            yield machine, Team(machine, root)
        finally:
            machine.settle()
