"""What is replaced for each test, both in its own process and in its forks."""

import os

from vault_core.base import posix
from vault_installer import hook_faults


def put_in(replace, home, spawn_detached):
    """`replace` is `setattr`, or pytest's undoable one."""
    replace(posix, "spawn_detached", spawn_detached)
    replace(os, "fsync", lambda descriptor: None)  # only a power cut could tell, and the disk is slow
    replace(hook_faults, "MANAGED", f"{home}/managed")
    replace(hook_faults, "PROFILES", f"{home}/profiles")
