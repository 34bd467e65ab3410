"""Where in running text a time phrase may be, and whether its setting shows that it is one."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from hitherto.timeline.dates import windows
from hitherto.timeline.dates.words import (
    DAY_PARTS,
    DECADES,
    MONTHS,
    PLURAL_UNITS,
    SEASONS,
    SPELLINGS,
    UNITS,
    WEEKDAYS,
    compiled,
    fold,
    normalise,
    tokens,
)

_MOST_TOKENS = 18
_TIME_WORDS = (
    f"{MONTHS}|{WEEKDAYS}|{SEASONS}|{UNITS}|{PLURAL_UNITS}|{DAY_PARTS}|today|tonight|yesterday"
    "|tomorrow|weekend|workweek|ago|christmas|easter|thanksgiving|halloween|nye"
)
_TIME_NUMBER = (
    r"(?:19|20)\d\d|'\d\d|\d[-/.]\d+[-/.]\d|\d/\d|\d0'?s\b|\b[qh][1-4]\b|\d(?:st|nd|rd|th)\b"
)
_NEVER_FIRST = frozenset(["and", "or", "-", ",", ".", "(", ")", "/", "'", "'s", "like", "some"])
_NEVER_LAST = frozenset("and or - , . ( / ' the a an in at of to from for".split())  # noqa: SIM905

_LEADS = (
    r"(?:in|on|at|since|ever since|from|until|up|by|during|before|after|between|through|throughout"
    r"|starting|beginning|effective|as|around|circa|back|way back|sometime|over|for|prior|pre|post"
    r"|no later|within|(?:the )?(?:early|mid|late|start|end|middle|beginning))\b"
)
# Phrases that are dates wherever they stand. Any other needs a word such as "in" before it.
_PLAINLY_A_DATE = (
    rf"\b(?:today|tonight|yesterday|tomorrow|ago|back|now|last|next|this|past|coming|{WEEKDAYS})\b"
    rf"|(?:{MONTHS}) (?:- |the |of )?'?\d|\d(?:th)? (?:of |- )?(?:{MONTHS})"
    rf"|(?:{MONTHS}) (?:-|to|until|through) (?:{MONTHS})|(?:{SEASONS}|[qh] \d) (?:of )?(?:'|\d{{4}})"
    r"|\d{4}[-/]\d\d?[-/]\d|\d[-/.]\d\d?[-/.]\d{4}|\d{4} (?:- )?[qh] \d"
    r"|^(?:19|20)\d\d (?:-|to|until|through) (?:(?:19|20)\d\d|present|current|[0-9]\d$)"
)
# Phrases that count from an earlier event in the story, or that are seldom about a date.
_NOT_FROM_TODAY = (
    rf"(?:\b(?:later|earlier|before|after|already)$(?<!or later)(?<!and later))|^after (?:\d+|an?) "
    rf"(?:{UNITS}|{PLURAL_UNITS})|\b(?:following|previous|same|preceding)\b|\b(?:last|next) day$"
    rf"|^(?:\w+ )?the (?:{UNITS})$|^the (?:next|last) (?:{UNITS}|{WEEKDAYS}|night)$|^within"
    rf"|(?:^|^\w+ )(?:the )?[1-4]th quarter$|week \d+$|(?:greater|less) than \d{{4}}|^[<>]|\b\d{{8}}\b"
    rf"|^(?:\w+ )?\d+\.\d+(?:\.\d\d?)?$|^(?:at|over|for|around|up to) \d+/\d+$|^(?:in|by|from) \d/\d$"
    rf"|^(?:at|over|for|up to|through|post) \d{{4}}$|^(?:at|on|for|over|around) (?:{MONTHS}|autumn)$"
    r"|^(?:in|at|for|from|over|around|by) (?:the )?\d+th$|\b(?:0\d|1[0-4]|2[2-9]|[3-9]\d)\d\d\b(?!:)"
    rf"|^(?:\w+ )?(?:the )?\d+th(?: day)?$(?<=day)|^(?:on|from|after|before|by) the (?:autumn|spring)$"
)
_HABIT_OR_OWNER = r"\b(?:every|each|other|per|my|your|his|her|our|their|its|whose|that|\w+'s) $"
_FUNCTION_WORD = (
    r"(?:and|but|or|so|then|when|while|because|as|at|in|on|to|for|with|from|after|before|by|until"
    r"|i|we|you|he|she|it|they|the|a|an|my|our|was|is|has|this|too|though|btw|lol|now|if|ish)\b"
)
_MEASURE = (
    r" ?(?:%|\+|(?:\w+ )?(?:users|people|customers|words|lines|steps|rows|points|dollars|euros|pounds"
    r"|miles|calories|pieces|characters|tokens|requests)\b|(?:k|m|km|kg|g|mg|ms|mb|gb|px|usd|eur|gbp"
    r"|kcal|rpm|hz|feet|ft|sq|degrees|percent|times|hours|minutes|seconds|days|years)\b)"
)


class Candidate(NamedTuple):
    start: int
    end: int


def candidates(text: str) -> Iterator[Candidate]:
    """Stretches of the grammar's words around a time word: leftmost first, then longest."""
    folded = fold(text)
    if not _has_time_word(folded):
        return
    for run in _runs(folded):
        timely = [
            _has_time_word(folded[token.start() : token.end() + 2], token[0]) for token in run
        ]
        for first, head in enumerate(run):
            if head[0] in _NEVER_FIRST or _is_glued(folded, head.start(), -1):
                continue
            for last in range(min(len(run), first + _MOST_TOKENS) - 1, first - 1, -1):
                if not any(timely[first : last + 1]):
                    break
                if run[last][0] not in _NEVER_LAST and not _is_glued(folded, run[last].end(), 1):
                    yield Candidate(head.start(), run[last].end())


def is_a_date(text: str, found: Candidate, *, future: bool) -> bool:
    """Whether words that read as a date are one here."""
    said = text[found.start : found.end]
    phrase = normalise(said)
    before = fold(text[max(0, found.start - 24) : found.start])
    after = text[found.end : found.end + 32].replace("\u2019", "'")
    has_lead = compiled(_LEADS).match(phrase) is not None
    if not (has_lead or compiled(_PLAINLY_A_DATE).search(phrase)):
        return False
    if compiled(_NOT_FROM_TODAY).search(phrase) or compiled(r"'s\b").match(after):
        return False
    if not has_lead and compiled(_HABIT_OR_OWNER).search(before) and _takes_an_owner(phrase):
        return False
    return not (
        _is_another_word(said, before, after, future)
        or _is_a_quantity(phrase, before, after)
        or _is_part_of_a_noun(phrase, after)
    )


def _takes_an_owner(phrase: str) -> bool:
    """As in "every Friday" and "my last year", but not "I told her yesterday"."""
    return compiled(rf"(?:{WEEKDAYS})$|(?:last|next) (?:{UNITS}|night)$").match(phrase) is not None


def _ends_a_clause(after: str) -> bool:
    return compiled(rf" *(?:$|[^\w ]|{_FUNCTION_WORD})").match(after.lower()) is not None


def _is_another_word(said: str, before: str, after: str, future: bool) -> bool:
    """The verbs "may", "march" and "sat", the sun, and people called April or Jan."""
    words = fold(said)
    if compiled(r"(?:sat|sun|wed|mon)$|(?:in|at|for|from|by|over) (?:sat|sun|wed)$").match(words):
        return True
    if compiled(r"(?:this|last|next|\d+) (?:may|march|mar|sat|sun|wed)$").search(said.lower()):
        return said.split()[-1].islower() and not _ends_a_clause(after)
    if compiled(r"(?:may|march|sat|sun|wed)\b").match(said):
        is_verb = compiled(r"\b(?:i|you|we|they|he|she|it|to|the) $").search(before)
        return bool(is_verb) and not compiled(r"\d{4}|\d(?:st|nd|rd|th)").search(said)
    if compiled(r"(?:by|from) (?:april|may|june|august|jan|summer|autumn)$").match(words):
        is_agent = words.startswith("by") and compiled(r"\b(?:led|run|owned|managed) $").search(
            before
        )
        return bool(is_agent) or not future
    return False


def _is_a_quantity(phrase: str, before: str, after: str) -> bool:
    if compiled(r"(?:[$€£#]|\b(?:port|ports|version|room|page|pages|line|lines)) ?$").search(
        before
    ):
        return phrase[0].isdigit()
    if compiled(rf"in \w+ (?:{PLURAL_UNITS}|{UNITS})$").match(phrase):
        return (
            compiled(r"\b(?:time|once|twice|times|first|\w+est) (?:\w+ )?$").search(before)
            is not None
        )
    if not compiled(r"(?:\d|\d s)$").search(phrase):
        return False
    if compiled(_MEASURE).match(after.lower()):
        return True
    is_plural = compiled(r" [a-z]+s\b").match(after) and not _ends_a_clause(after)
    return bool(is_plural) and not phrase.startswith(("in ", "since ")) and _is_all_numbers(phrase)


def _is_all_numbers(phrase: str) -> bool:
    return compiled(_TIME_WORDS).search(phrase) is None


def _is_part_of_a_noun(phrase: str, after: str) -> bool:
    """As in "on the 3rd floor", "in the summer house" and "the last week of school"."""
    if compiled(rf"(?:last|next|the) (?:{UNITS}|weekend|night)$").search(phrase):
        return after.lower().startswith(" of ") and not after.lower().startswith(" of course")
    needs_an_end = (
        rf"^\w+ (?:the )?(?:\d+th|{SEASONS}|[qh] \d)$|^(?:for|on|at) (?:christmas|easter)$"
    )
    return compiled(needs_an_end).search(phrase) is not None and not _ends_a_clause(after)


def _has_time_word(folded: str, token: str | None = None) -> bool:
    words = [token] if token else compiled("[a-z]+").findall(folded)
    if not _time_words().isdisjoint(words):
        return True
    if token and token.isalpha() and token not in ("q", "h"):
        return False
    return compiled(_TIME_NUMBER).search(folded) is not None


def _runs(folded: str) -> Iterator[list[re.Match[str]]]:
    run: list[re.Match[str]] = []
    for token in tokens(folded):
        word = token[0]
        known = word in _vocabulary() or word.lstrip("'")[:1].isdigit()
        # A full stop ends the sentence unless it shortens a month or a weekday.
        if word == "." and not (run and run[-1][0].isalpha() and _is_short_name(run[-1][0])):
            known = False
        if run and (not known or "\n" in folded[run[-1].end() : token.start()]):
            yield run
            run = []
        if known:
            run.append(token)
    if run:
        yield run


def _is_short_name(word: str) -> bool:
    return SPELLINGS.get(word, word) != word and SPELLINGS[word] in f"{MONTHS}|{WEEKDAYS}"


def _is_glued(folded: str, edge: int, side: int) -> bool:
    """Whether the token is a piece of a name, a path or a longer number: `v2019`, `a/2020/b`."""
    beside = folded[edge : edge + 2] if side > 0 else folded[max(0, edge - 2) : edge][::-1]
    return compiled(r"\w|[-/.:=]\w|,\d").match(beside) is not None


@cache
def _time_words() -> frozenset[str]:
    words = {*_TIME_WORDS.split("|"), *DECADES.split("|")}
    return frozenset(words | {other for other, word in SPELLINGS.items() if word in words})


@cache
def _vocabulary() -> frozenset[str]:
    patterns = " ".join(pattern for pattern, _ in windows.periods.entries + windows.rules.entries)
    words = compiled("(?<![a-z\\\\])[a-z]+").findall(patterns)
    return frozenset([*words, *SPELLINGS, "-", "..", "'s", "am", "pm", "a.m.", "p.m.", "w/c"])
