"""Puts into words the difference between a command that failed and a later one that worked."""

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import product

from vault_core.transcript import shell
from vault_features.lessons import safety, traps
from vault_features.lessons.attempts import GIT_VIEWS, NAME, VIEWERS, Attempt, Step, head

_MANAGER = r"(?:npm|pnpm|yarn|bun)"
_FLAGS = r"(?: -[\w-]++(?:[ =](?!build|install|-)[\w@/.*-]++)?)*"
# Steps that any project of its kind has, so it does not matter who suggested them.
_USUAL_SETUP = re.compile(
    rf"(?:{_MANAGER} (?:install|ci|i)(?: --[\w-]+)*|yarn"
    rf"|{_MANAGER}(?: run)?{_FLAGS}(?: run)? (?:build|rebuild){_FLAGS}"
    r"|(?:uv sync|(?:poetry|pdm|pipenv|bundle|composer|pod|mise|asdf) install|dotnet (?:restore|build)"
    rf"|mix deps\.get|(?:flutter|dart) pub get|cargo build){_FLAGS}"
    r"|go mod (?:tidy|download|vendor)|go generate(?: \./\S*)?|git fetch(?: origin)?(?: main| master)?"
    r"|git submodule update(?: --init| --recursive)*|nvm use(?: v?[\d.]+)?|docker[ -]compose up -d"
    r"|(?:uv |\S*python[\d.]* -m )?\S*pip3? install(?: -q)?"
    r" (?:-e \.(?:\[\S+\])?|-r requirements[\w-]*\.txt)"
    r"|(?:source|\.) (?:\./)?\.?v?env/bin/activate)$"
)
# All that a fix may put before a program or a script.
_LAUNCHER = re.compile(
    r"(?:(?:(?:uv|poetry|pdm|pipenv|hatch|pixi|doppler|conda) run"
    r"(?: (?:-n|--extra|--group) [\w-]+| --all-extras)*"
    rf"|(?:bundle|pnpm|yarn|mise) exec|(?:\S*/bin/)?python[\d.]*(?: -m)?|{_MANAGER}(?: run)?|npx|bunx|node"
    r"|tsx|(?:ba)?sh|xvfb-run(?: -a)?|dotenv|fvm|corepack|uv(?= pip)|docker(?= compose)|nix develop -c|--)"
    r"(?: |$))*"
)
_USUAL_PATH = re.compile(r"(?:\./)?(?:(?:\.?venv/|vendor/|node_modules/\.)?bin/[\w.-]+|gradlew|mvnw)$")
_OTHER_NAMES = {
    "pip3": "pip",
    "gradlew": "gradle",
    "mvnw": "mvn",
    "gmake": "make",
    "docker-compose": "compose",
}
_FORMATTER = re.compile(
    r"(?:\S+ ){0,2}?(?:prettier --write|eslint --fix|biome \w+ --write|ruff format|ruff check --fix|black"
    r"|cargo fmt|gofmt -w|dotnet format|(?:run|pnpm|yarn|make|just) (?:format|fmt|lint:fix)(?::fix)?)(?!\S)"
)
_OWN_SETUP = re.compile(
    r"(?:make|just|task|npm|pnpm|yarn|bun|npx|mise|cargo|dotnet|sh|bash|node|python3?|\./)"
    r"(?!.* test ).*\b(?:build|(?:code)?gen|generate|setup|bootstrap|prepare|compile|deps|install\.sh)\b"
    r"|(?:source|\.) \S+$|docker[ -]compose up -d |(?:uv )?pip3? install -r \S+$|cmake .*-B "
)
_ABOUT_STYLE = re.compile(r"format|style|prettier|lint|fmt", re.IGNORECASE)
_IS_ABSENT = re.compile(
    r"not (?:found|installed|set|contain)|(?:not|n't) (?:find|read)|missing|locate|failed to spawn"
    r"|no (?:module|such|rule|targets|package\.json)",
    re.IGNORECASE,
)
# These change what is run, checked or printed, and mend nothing.
_NARROWS = re.compile(
    r"-(?:[hqkmtuxS-]|v+|run|short|-(?:verbose|quiet|silent|filter|grep|first-parent|lf|if-present|no-cov\w*)"
    r"|.*(?:only|update).*)(?:=|$)"
)
_NAMES_A_PATH = re.compile(r"no such file|pathspec|not open dir|path not in|not exist", re.IGNORECASE)
_IS_A_SYMPTOM = re.compile(r"unexpected|undefined", re.IGNORECASE)  # of too many causes to name one
_IN_THE_CODE = re.compile(r"\.\w+[:(]\d|\b(?:Type|Attribute|Key|Value|Name|Reference)Error\b")
_VARIABLE = re.compile(r"(?<![^\s;&(])[A-Z][A-Z0-9_]{1,40}=\"?[\w./:,=~${}-]{1,60}\"?(?=[\s;])")
_USUAL_VARIABLE = re.compile(r"(?:\w*PATH|\w+_HOME|TZ|LANG|LC_ALL|CI|NODE_OPTIONS|\w+_SETTINGS_MODULE)=")
_OWN_FOLDER = re.compile(r"(?!.*(?:vendor|node_modules|third.party|\.\.))\w[\w/.-]{0,60}")
_PLAIN_WORD = re.compile(r"(?:\$HOME/)?[\w@%+=:,./~-]+")


@dataclass(frozen=True)
class Remedy:
    text: str
    new_parts: tuple[str, ...] = ()  # what an output or a file must not have dictated


def between(failure: Attempt, others: list[Attempt], retry: Attempt) -> Remedy | None:
    """`others` ran between the two. Nothing is said if anything else may have made the difference."""
    if re.search(r"\b(?:sudo|doas)\b", retry.command):
        return None
    retry = _with_preparation(others[-1], retry) if others else retry
    done = [step for other in others if not other.failed for step in other.work]
    if (remedy := _step_first(failure, done, retry)) or safety.is_refusal(failure.output):
        return remedy
    is_comparable = failure.edits == retry.edits and not any(map(_is_risky, done))
    for old, new in product(failure.steps, retry.steps):
        if old in retry.steps or new in failure.steps or {"--help", "--version"} & {*old, *new}:
            continue
        remedy = _rejected_word(failure, old, new)
        if is_comparable and not remedy:
            remedy = _changed(failure, retry, old, new)
        if remedy:
            return None if _is_risky(new) else remedy
    return (_new_variables(failure, retry) or _other_folder(failure, retry)) if is_comparable else None


def _with_preparation(previous: Attempt, retry: Attempt) -> Attempt:
    """A `cd` or an `export` may have been a command of its own."""
    if previous.failed or not previous.steps or previous.steps[0][0] not in ("cd", "export") or previous.work:
        return retry
    if retry.command.startswith("cd ") or len(previous.steps) > 1:
        return retry
    return replace(
        retry, command=f"{previous.command} && {retry.command}", steps=previous.steps + retry.steps
    )


def _is_risky(step: Step) -> bool:
    line = " ".join(step)
    return not (_USUAL_SETUP.match(line) or safety.is_safe(line))


def _is_harmless(step: Step) -> bool:
    """It only checks or looks."""
    is_view = step[0] == "gh" and step[2:3] in (["view"], ["diff"], ["list"], ["checks"])
    return is_view or step[:2] in GIT_VIEWS or bool(shell.checks(" ".join(step)))


def _changed(failure: Attempt, retry: Attempt, old: Step, new: Step) -> Remedy | None:
    is_weakened = any(safety.protects(word) for word in old if word not in new)
    if is_weakened or (old[0] in VIEWERS and not failure.names(old[0])):
        return None
    if remedy := _other_launcher(failure, old, new) or _other_script(failure, old, new):
        return remedy
    is_only_change = [step for step in failure.work if step != old] == [s for s in retry.work if s != new]
    is_the_culprit = old in failure.work or not failure.work
    return _other_flags(failure, old, new) if is_only_change and is_the_culprit else None


def _rejected_word(failure: Attempt, old: Step, new: Step) -> Remedy | None:
    """The error names a flag or a field, so the other arguments may differ."""
    is_unknown = re.search("unknown|unrecogni[sz]ed", failure.error, re.IGNORECASE)
    if head(old) != head(new) and not (is_unknown and old[0] == new[0]):
        return None
    before, after = ([part for word in step[1:] for part in word.split(",")] for step in (old, new))
    dropped, added = [word for word in before if word not in after], [w for w in after if w not in before]
    is_field = re.search(r"(?:unknown|invalid) .*field", failure.error, re.IGNORECASE)
    options = (word for word in dropped if _is_flag(word) or (is_field and NAME.fullmatch(word)))
    word = next(filter(failure.names, options), "")
    if not word or safety.protects(word):
        return None
    text = f"Drop `{word.partition('=')[0]}` from `{head(old)}`."
    # The usage that came with the error may have suggested the new flag, so the command must be harmless.
    if len(dropped) == len(added) == 1 and _is_flag(added[0]) and _is_harmless(new):
        text += f" `{added[0]}` worked in its place."
    return Remedy(text)


def _launch(step: Step) -> tuple[str, str]:
    """How its program or script is started, as in `uv run pytest`, and the usual name of that program."""
    found = _LAUNCHER.match(" ".join(step))
    size = len(found[0].split()) if found else 0
    name = os.path.basename(step[size]) if size < len(step) else ""
    is_program = size == 0 or NAME.fullmatch(name)  # and not a script or a flag, which differ each time
    return " ".join(step[: size + 1] if is_program else step[:size]), _OTHER_NAMES.get(name, name)


def _other_launcher(failure: Attempt, old: Step, new: Step) -> Remedy | None:
    """The same program or script, started in another way."""
    (was, name), (now, new_name) = _launch(old), _launch(new)
    if old[1:] == new and was == old[0] and NAME.fullmatch(was) and NAME.fullmatch(new[0]):
        return Remedy(f"Drop `{was}`, and run `{head(new)}` without it.")
    if not name or name != new_name or was == now or "script" in failure.error.lower().split():
        return None
    if new[0] in ("npx", "bunx") and re.match(rf"{_MANAGER} ", was):
        return None  # the project lacks that package, so it was downloaded
    is_named = failure.names(os.path.basename(old[0])) or failure.names(name)
    is_missing = "module" in failure.error.lower() or (is_named and _IS_ABSENT.search(failure.error))
    has_same_arguments = old[len(was.split()) :] == new[len(now.split()) :]
    unusual_paths = tuple(word for word in now.split() if "/" in word and not _USUAL_PATH.match(word))
    adds_a_launcher = not (unusual_paths or was.endswith(f" {now}"))
    if is_missing or (adds_a_launcher and has_same_arguments and not _IN_THE_CODE.search(failure.error)):
        return Remedy(f"Run `{now}` instead of `{was}`.", unusual_paths)
    return None


def _other_script(failure: Attempt, old: Step, new: Step) -> Remedy | None:
    """A runner's script that does not exist, or one that has a variant which supplies what was missing."""
    was, now = ([word for word in head(step).split() if word != "run"] for step in (old, new))
    if not (len(was) == len(now) == 2 and was[0] == now[0] and _IS_ABSENT.search(failure.error)):
        return None
    is_unknown = failure.names(was[1]) and re.search("script|task|recipe|target|command", failure.error, re.I)
    is_alike = now[1] == "check" or 0.7 < SequenceMatcher(None, was[1], now[1]).ratio() < 1
    if now[1].startswith(f"{was[1]}:") or (is_unknown and is_alike and _is_harmless(new)):
        return Remedy(f"Run `{head(new)}` instead of `{head(old)}`.", (head(new),))
    return None


def _other_flags(failure: Attempt, old: Step, new: Step) -> Remedy | None:
    """All else is the same, and a flag or two came or went."""
    added, dropped = _extra_words(new, old), _extra_words(old, new)
    if old[0] != new[0] or _IN_THE_CODE.search(failure.error) or any(map(_NARROWS.match, added + dropped)):
        return None
    # What a flag does cannot be told, so it is trusted only with a command that changes nothing.
    is_asked_for = re.search("specify", failure.error, re.IGNORECASE) and old[0] in ("dotnet", "cargo")
    if added and (is_asked_for or (_is_flag(added[0]) and _is_harmless(old))):
        return Remedy(f"Add `{' '.join(added)}` to `{head(old)}`.", (" ".join(added),))
    if dropped and all(map(_is_flag, dropped)) and _is_harmless(new):
        return Remedy(f"Drop `{' '.join(dropped)}` from `{head(new)}`.")
    return None


def _shared_start(first: Step, second: Step) -> int:
    pairs = zip(first, second, strict=False)
    return next((number for number, (a, b) in enumerate(pairs) if a != b), min(len(first), len(second)))


def _extra_words(longer: Step, shorter: Step) -> Step:
    start, size = _shared_start(longer, shorter), len(longer) - len(shorter)
    fits = 0 < size <= 4 and longer[:start] + longer[start + size :] == shorter
    return longer[start : start + size] if fits else []


def _new_variables(failure: Attempt, retry: Attempt) -> Remedy | None:
    heads = list(map(head, retry.work))
    added = [found for found in _VARIABLE.findall(retry.command) if found not in failure.command]
    if not (added and heads and heads == list(map(head, failure.work))):
        return None
    is_understood = all(map(_is_harmless, retry.work)) or all(
        _USUAL_VARIABLE.match(variable) or failure.names(variable) for variable in added
    )
    if is_understood and safety.is_safe(retry.command) and all(map(safety.is_safe_variable, added)):
        return Remedy(f"Set `{' '.join(added[:3])}` for `{heads[-1]}`.", tuple(added))
    return None


def _other_folder(failure: Attempt, retry: Attempt) -> Remedy | None:
    """The same steps after a `cd`. The project's root is written as a dot."""
    (program, *folder), *rest = retry.steps or [[""]]
    if program != "cd" or len(folder) != 1 or retry.steps[0] in failure.steps or not rest:
        return None
    if folder == ["."]:
        is_same = any(step in failure.steps or head(step) in map(head, failure.work) for step in rest[:1])
        return Remedy(traps.WRONG_FOLDER) if is_same and _NAMES_A_PATH.search(failure.error) else None
    is_inside = _OWN_FOLDER.fullmatch(folder[0]) and _IS_ABSENT.search(failure.error)
    if is_inside and retry.work and retry.work == failure.work and not any(map(_is_risky, rest)):
        return Remedy(f"Run `{head(retry.work[-1])}` in `{folder[0]}`.")
    return None


def _step_first(failure: Attempt, done: list[Step], retry: Attempt) -> Remedy | None:
    """Something was installed, built or formatted, and then the same command worked."""
    again = [number for number, step in enumerate(retry.work) if _repeats(step, failure)]
    is_whole = {step[0] for step in failure.work} <= {step[0] for step in retry.work}
    if not (again and is_whole) or _IS_A_SYMPTOM.search(failure.error):
        return None
    done = [step for step in [*done, *retry.work[: again[-1]]] if not _repeats(step, failure)]
    setup = dict(_setup_steps(failure, done))
    if not 0 < len(setup) <= 2 or any(map(_is_risky, done)):
        return None
    if failure.edits != retry.edits and not all(
        re.search("install|sync|fmt|format|prettier", s) for s in setup
    ):
        return None
    return Remedy(f"Run {', then '.join(setup)} first.", tuple(filter(None, setup.values())))


def _repeats(step: Step, failure: Attempt) -> bool:
    """Other tests may be run the second time, but a build of something else is another step."""
    alike = [old for old in failure.work if head(old) == head(step)]
    if not _OWN_SETUP.match(" ".join(step)):
        return bool(alike)
    return any(_targets(old) == _targets(step) for old in alike)


def _targets(step: Step) -> Step:
    return [word for word in step if "/" in word or "." in word]


def _setup_steps(failure: Attempt, steps: list[Step]) -> Iterator[tuple[str, str]]:
    """Each in words, with the part of it that is the project's own."""
    for step in steps:
        line = " ".join(step)
        quoted = " ".join(word if _PLAIN_WORD.fullmatch(word) else shlex.quote(word) for word in step)
        if (formatter := _FORMATTER.match(line)) and "--check" not in step:
            if _ABOUT_STYLE.search(failure.error):
                yield f"`{formatter[0]}`" + (" on the changed files" if formatter[0] != line else ""), ""
        elif _USUAL_SETUP.match(line):
            yield f"`{quoted}`", ""
        elif (
            _OWN_SETUP.match(line)
            and len(step) <= 5
            and not re.search(r" (?:-[ce]|add|install(?! -r)|i) ", line)
        ):
            # A script is the same script whichever way it is started.
            yield f"`{quoted}`", next((word for word in step[:2] if "/" in word), line)


def _is_flag(word: str) -> bool:
    return bool(re.fullmatch(r"--?[A-Za-z][\w-]*(?:=[\w./,:@-]*)?|--", word))
