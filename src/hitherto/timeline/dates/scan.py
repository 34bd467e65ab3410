"""Where in running text a time phrase may be."""

import re
from collections.abc import Iterator
from functools import cache

from hitherto.timeline.dates import windows
from hitherto.timeline.dates.words import (
    DECADES,
    MONTHS,
    SPELLINGS,
    TIME_WORDS,
    WEEKDAYS,
    compiled,
    fold,
    tokens,
)

Run = list[re.Match[str]]

_MOST_TOKENS = 18
# A longer run of the grammar's words is a table or a list, and costly to search.
_LONGEST_RUN = 40
_TIME_NUMBER = (
    r"(?:1[5-9]|20)\d\d|'\d\d|\d[-.]\d+[-.]\d|\d/\d|\d0'?s\b|\b[qh][1-4]\b|\d(?:st|nd|rd|th)\b"
)
_BAD_START = (
    r"[-,.()/]|'\D|(?:and|or|like|some)\b|back (?!in|on|during|around)"
    # The first word belongs to the verb: "we moved in last month".
    r"|(?:in|on|at|over) (?:yesterday|today|tonight|tomorrow|last|next|this (?!time))"
    r"|(?:in|on|at) (?:\w+ ){2,4}ago"
)
_BAD_END = r"[-,.(/']|and|or|the|a|an|in|at|of|to|from|for"


def candidates(text: str) -> Iterator[tuple[int, int]]:
    """Offsets of stretches of the grammar's words with a time word: leftmost, then longest."""
    folded = fold(text)
    words = compiled("[a-z]+").findall(folded)
    if _time_words().isdisjoint(words) and not compiled(_TIME_NUMBER).search(folded):
        return
    for run in _runs(folded):
        if len(run) <= _LONGEST_RUN:
            yield from _stretches(folded, run)


def _stretches(folded: str, run: Run) -> Iterator[tuple[int, int]]:
    timely = [_is_timely(folded, token) for token in run]
    if not any(timely):
        return
    for first, head in enumerate(run):
        start = head.start()
        if compiled(_BAD_START).match(folded, start) or _is_glued(folded, start, -1):
            continue
        for last in reversed(range(first, min(len(run), first + _MOST_TOKENS))):
            if not any(timely[first : last + 1]):
                break
            if _may_end(folded, start, run[last]):
                yield start, run[last].end()


def _is_timely(folded: str, token: re.Match[str]) -> bool:
    if token[0].isalpha() and token[0] not in ("q", "h"):
        return token[0] in _time_words()
    return compiled(_TIME_NUMBER).search(folded[token.start() : token.end() + 2]) is not None


def _may_end(folded: str, start: int, token: re.Match[str]) -> bool:
    end = token.end()
    if compiled(_BAD_END).fullmatch(token[0]) or _is_glued(folded, end, 1):
        return False
    if token[0] == "on" and compiled(r" \w").match(folded, end):
        return False
    return folded.count("(", start, end) == folded.count(")", start, end)


def _runs(folded: str) -> Iterator[Run]:
    run: Run = []
    for token in tokens(folded):
        known = _continues(run[-1][0] if run else "", token[0])
        if run and (not known or "\n" in folded[run[-1].end() : token.start()]):
            yield run
            run = []
        if known:
            run.append(token)
    if run:
        yield run


def _continues(previous: str, word: str) -> bool:
    """A full stop or a comma ends a phrase, except as in "Dec. 31, 1994" and "Friday, May 1"."""
    if word not in (".", ","):
        return word in _vocabulary() or word.lstrip("'")[:1].isdigit()
    is_name = SPELLINGS.get(previous, previous) in f"{MONTHS}|{WEEKDAYS}".split("|")
    if word == ".":
        return is_name and SPELLINGS.get(previous, previous) != previous
    return is_name or compiled(r"\d\d?(?:st|nd|rd|th)?").fullmatch(previous) is not None


def _is_glued(folded: str, edge: int, side: int) -> bool:
    """Whether the token is a piece of a name, a path or a longer number: `v2019`, `a/2020/b`."""
    beside = folded[edge : edge + 2] if side > 0 else folded[max(0, edge - 2) : edge][::-1]
    return compiled(r"\w|[-/.:=]\w|,\d").match(beside) is not None


@cache
def _time_words() -> frozenset[str]:
    words = {*TIME_WORDS.split("|"), *DECADES.split("|")}
    return frozenset(words | {other for other, word in SPELLINGS.items() if word in words})


@cache
def _vocabulary() -> frozenset[str]:
    patterns = " ".join(pattern for pattern, _ in windows.periods.entries + windows.rules.entries)
    words = compiled(r"(?<![a-z\\])[a-z]+").findall(patterns)
    return frozenset([*words, *SPELLINGS, "-", "..", "'s", "am", "pm", "a.m.", "p.m.", "w/c"])
