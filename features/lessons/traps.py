"""Common traps of shells and platforms. The retry looks nothing like the failure, so they cannot be mined."""

WRONG_FOLDER = (
    "If the path is relative, go to the project root by its full path first. "
    "The shell stays in the folder of the last `cd`."
)
_NO_PYTHON = "There is no `python` here. Run `python3`, or the project's own, as in `uv run pytest`."
_NO_TIMEOUT = "macOS has no `timeout`. Drop it, and set the Bash tool's own timeout instead."
_NO_RIPGREP = "The shell has no `rg`. Use `grep -rn`, or the Grep tool."
_IN_A_WORKTREE = (
    "Another worktree has that branch. Start from its remote, as in `git switch -c NAME origin/main`, "
    "and run `gh pr merge` without `--delete-branch`."
)
_BANG = (
    "The shell turned `!` into `\\!`. Put the code in a file or a quoted heredoc, "
    "or write it without `!`, as with jq's `| not`."
)

# A signature, and its fix. Where several fit one output, the first counts.
TRAPS = {
    "no matches found: --include": "zsh expands the pattern itself. Quote it: `--include='*.py'`.",
    "no matches found:": (
        "zsh stops at a `*`, `?` or `[` that matches no file. Quote the argument, "
        "or look for files with `find DIR -name 'PATTERN'`."
    ),
    "(eval): … == not found": "zsh takes a word that starts with `=` for a command. Quote it: `echo '==='`.",
    "read-only variable: status": "zsh reserves `status`. Give the variable another name.",
    "cd: … no such file or directory": WRONG_FOLDER,
    "cat: illegal option -- A": "macOS's `cat` has no `-A`. Use `cat -vet`.",
    "grep: invalid option -- P": "macOS's `grep` has no `-P`. Use `grep -E`, or `perl -ne`.",
    "date: illegal option -- d": "macOS's `date` has no `-d`. Use `date -v-1d`, or `date -j -f FORMAT`.",
    "stat: illegal option -- c": "macOS's `stat` has no `-c`. Use `stat -f`.",
    "head: illegal line count -- -": "macOS's `head` takes no negative count. Use `sed '$d'`.",
    "sed: 1: … command": "This is macOS's `sed`. Edit in place with `sed -i '' ...` or `perl -pi -e`.",
    "find: -printf: unknown primary": "macOS's `find` has no `-printf`. Use `-print`, or `-exec stat -f`.",
    "xargs: illegal option -- d": "macOS's `xargs` has no `-d`. Use `xargs -0`.",
    "command not found: mapfile": "zsh has no `mapfile`. Use a `while read` loop.",
    "command not found: rg": _NO_RIPGREP,
    "rg: command not found": _NO_RIPGREP,
    "declare: -A: invalid option": "macOS has bash 3, with no associative arrays. Use zsh or Python.",
    "command not found: timeout": _NO_TIMEOUT,
    "timeout: command not found": _NO_TIMEOUT,
    "command not found: python": _NO_PYTHON,
    "python: command not found": _NO_PYTHON,
    "externally-managed-environment": "The system's Python takes no packages. Use a venv or `uv`.",
    "sleep: invalid time interval": (
        "The lines after `&` were joined into one. Start the server with `run_in_background`, "
        "and wait for it in a separate command."
    ),
    "unexpected INVALID_CHARACTER": _BANG,
    "invalid escape sequence '\\!'": _BANG,
    "unexpected character after line continuation character": _BANG,
    "is already checked out at": _IN_A_WORKTREE,
    "is already used by worktree at": _IN_A_WORKTREE,
    "ambiguous argument 'main": (
        "There is no local `main`. Use `origin/main`, or `master` if `git branch -a` shows that."
    ),
    "the input device is not a TTY": "There is no terminal. Drop `-it`, or pass `-T` to `docker compose`.",
    "would reformat": "Format the changed files first, with the project's `ruff format` or `black`.",
    "Diff in … .rs": "Run `cargo fmt` first.",
    "must come before non-option arguments": "Put git's options first, as in `git diff --stat -- PATH`.",
    "index.lock': File exists": (
        "Another git process, often an editor's, holds the lock. Wait a moment and try again. "
        "Only if none is running is it a stale `index.lock`."
    ),
    "in prepare, no such column": "Read the table's columns with `.schema TABLE` before you write the query.",
    "Projects (classic) is being deprecated": (
        "This `gh` is too old for that query. Name the fields with `--json`, or use `gh api` instead."
    ),
}
