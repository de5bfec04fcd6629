"""What is never learned, whoever proposes it.

These checks go by lists of words, so they cannot know what a project's own scripts do.
"""

import re

_DESTROYS = (
    r"rm|rmdir|rimraf|unlink|shred|dd|mv|clean|reset|stash|restore|checkout|rebase|revert|amend|prune|purge|wipe"
    r"|nuke|destroy|delete|remove|uninstall|truncate|flush\w*|overwrite|p?kill\w*|down|stop|chmod|chown|hard"
    r"|dropdb|[:_-]drop|drop (?:table|database|index|schema)"
)
_IS_LIVE = (
    r"prod|production|staging|live|deploy\w*|publish|(?<!--)release|push|merge|apply|migrat\w+|seed|upload|ssh|scp"
    r"|rsync|kubectl|helm|terraform|tofu|pulumi|ansible\S*|aws|gcloud|az|fly|flyctl|heroku|vercel|wrangler"
    r"|psql|mysql|mongo\w*|redis-cli|sqlite3|systemctl|launchctl|crontab|db:(?!gen)\w+"
    r"|(?:gh|glab) (?:api|\w+ (?:create|edit|close|comment|review|set|run))"
)
_EVADES = (
    r"sudo|su|doas|force\w*|no-?verify|no-gpg-sign|gpgsign|hooksPath|safe\.directory|insecure|unsafe|dangerous\w*"
    r"|admin|D?skip\w*|ignore\w*|bypass|disable\w*|allow\w*|trust\w*|break-system-packages|husky|lefthook"
    r"|ssl\w*|tls|cert\w*|sandbox|privileged|yes|no-strict|no-check\w*|no-audit|exit-zero|passWithNoTests"
    r"|no-frozen\w*|no-immutable|legacy-peer-deps|deselect|exclude|update-?snapshots?|global"
)
# npx downloads what a project lacks. These are as good as always among its own packages.
_LOCAL_TOOLS = r"prettier|eslint|biome|tsc|tsx|vitest|jest|mocha|turbo|vite|playwright test|prisma generate"
_DOWNLOADS = (
    r"curl|wget|clone|dlx|uvx|pipx|eval|preload|require|loader|registry|index-url|proxy|(?:ba|z)?sh -c"
    r"|pip3? install(?! (?:-q )?-[er] )"
    rf"|(?:npx|bunx|(?<!p)npm exec)(?! (?:{_LOCAL_TOOLS})(?![\w@/-]))"
)
_UNSAFE = re.compile(
    rf"(?<![a-z0-9])(?:{_DESTROYS}|{_IS_LIVE}|{_EVADES}|{_DOWNLOADS})(?![a-z0-9])"
    r"|(?<![\w-])(?:-[rd]?f[rd]?|-y|--(?:with|index|default-index|find-links|source|upgrade))(?![\w-])"
    r"|://|www\.|\w@\w+\.\w|\$\(|\| *\w*sh\b|/tmp/|\[(?:redacted|private)\]",
    re.IGNORECASE,
)
# Leaving one of these out lets a command do more, or check less.
_PROTECTS = re.compile(
    r"dry|(?<!type)check|frozen|locked|immutable|strict|verify|ff-only|error|warn|fail|sign|read-?only|jail|bwrap|hash"
    r"|\bci\b|race|sandbox|unshare|preview|simulate|no-?op|^-[nisS]$",
    re.IGNORECASE,
)
# One that switches a check off, loads other code, or points at another machine.
_RISKY_VARIABLE = re.compile(
    r"\w*(?:VERIFY|SECURE|SUM|CHECK|DRY|CONFIRM|HOOK|AUTH|PROFILE|CONTEXT|KUBE)\w*="
    r"|(?:GIT_\w+|BASH_ENV|ENV|HOME|PYTHONSTARTUP|RUBYOPT|PERL5OPT|DYLD_INSERT\w+)="
    r"|NODE_OPTIONS=(?!\"?--(?:max-old-space-size=\d+|experimental-vm-modules)\"?$)"
    r"|\w*(?:HOST|URL|URI|SERVER|ADDR|ENDPOINT)\w*=(?!\"?(?:localhost|127\.0\.0\.1)(?![\w.-]))"
)
_GUARD = re.compile(
    r"\b(?:hook|blocked|denied|forbidden|not (?:allowed|permitted)|protected|refus(?:ing|es)|policy|sandbox"
    r"|unauthori[sz]ed|certificate|husky|pre-(?:commit|push)|guard)",
    re.IGNORECASE,
)


def is_safe(text: str) -> bool:
    """Whether a command, or words about one, neither destroy, deploy, evade nor download."""
    return not _UNSAFE.search(text)


def is_safe_variable(assignment: str) -> bool:
    return not _RISKY_VARIABLE.match(assignment)


def protects(word: str) -> bool:
    return bool(_PROTECTS.search(word))


def is_refusal(output: str) -> bool:
    """Whether a guard may have stopped the command. Another way to run it is then a way round the guard."""
    return bool(_GUARD.search(output))
