"""One stem for the forms of an English word.

SQLite's Porter stemmer parts "deploy" from "deployment" and "chose" from "choose", and cannot be called to
highlight a snippet. snowballstemmer takes longer to import than Python takes to start.
"""

import re

# Irregular forms and programmers' abbreviations. The first of each group stands for the rest.
_SAME = """
    choose chose chosen choice, decide decision, fail failure, run ran, break broke broken, write wrote
    written, rewrite rewrote rewritten, build built, rebuild rebuilt, keep kept, make made, take took taken,
    go went gone, give gave given, get got, find found, send sent, lose lost loss, throw threw thrown, catch
    caught, hang hung, hold held, freeze froze frozen, hide hid hidden, begin began begun, buy bought, sell
    sold, pay paid payment, spend spent, think thought, bring brought, speak spoke spoken, teach taught,
    meet met, grow grew grown growth, show shown, draw drew drawn, drive drove driven, fall fell fallen,
    stick stuck, speed sped, eat ate eaten, win won, fly flew flown, sleep slept, forget forgot forgotten,
    override overrode overridden, undo undid undone, use using used usage, try tried tries, child children,
    person people, index indices, analyse analysis analyze, slow slower slowest slowness slowly, fast faster
    fastest, large larger largest, small smaller smallest, big bigger biggest, store storage, solve
    solution, resolve resolution, convert conversion, describe description, subscribe subscription, expire
    expiry, verify verification, notify notification, divide division, colour color, behaviour behavior,
    licence license, auth authentication authenticate, database db, repository repo, dependency deps,
    documentation docs, environment env, directory dir, parameter param, argument arg, postgres postgresql,
    kubernetes k8s, javascript js, typescript ts, application app
"""
_INFLECTION = re.compile(r"(.*[aeiouy].*?)(?:(?<!e)ed|ing)")
# Without a final e, and with i for y, as both have been changed by then.
_DERIVATION = re.compile(
    r"(.{5,}?)(?:[ae]nci?|m?ent|ant|[ai]bil|[ai]bl|(?<=[st])ion|ness|iti|iv|i[sz]|at|ur|al|ic|er|or|ful|li)"
)
_NOT_INFLECTED = frozenset(
    ("string", "thing", "spring", "embed", "news", "redis", "alias", "canvas", "https")
)


def _regular(word: str) -> str:
    if word not in _NOT_INFLECTED and len(word) > 2:
        if word[-1] == "s" and word[-2] not in "su" and (len(word) > 3 or word[-2] not in "aeiow"):
            word = word[:-1]
        if word not in _NOT_INFLECTED and (found := _INFLECTION.fullmatch(word)) and len(found[1]) > 2:
            word = found[1]
            if len(word) > 3 and word[-1] == word[-2] and word[-1] not in "lsfz":
                word = word[:-1]
    if len(word) > 3:
        word = word[:-1] + "i" if word[-1] == "y" else word.removesuffix("e")
    while len(word) > 6 and (found := _DERIVATION.fullmatch(word)):
        word = found[1]
    if len(word) > 5 and word[-1] == word[-2]:
        word = word[:-1]
    return word[:-1] + "i" if len(word) > 3 and word[-1] == "y" else word


_FIRST = {word: group.split()[0] for group in _SAME.split(",") for word in group.split()}


def stem(word: str) -> str:
    """`word` is in lower case."""
    if not word.isascii():
        return word
    for form in (word, word.removesuffix("s"), word.removesuffix("d"), word.removesuffix("ing") + "e"):
        if form in _FIRST and (form == word or len(word) > 4 or word == f"{form}s"):
            return _regular(_FIRST[form])
    return _regular(word) if word.isalpha() else word
