"""Telling a line that opens a turn from one that only has a colon in it."""

import re
from functools import cache
from typing import NamedTuple

from hitherto.extract.readers.chat import ROLES
from hitherto.extract.readers.times import STAMP

_NAME = r"@?[^\W\d_][^:：\[\]()<>*\t]{0,48}?(?: ?\([^\d()]{1,30}\))?"
_WHEN = rf"(?P<at>{STAMP})"
_WHO = rf"(?:\*\*|__)?(?P<who>{_NAME})(?:\*\*|__)?"
_SAYS = r"(?:\*\*)? ?(?::(?:\*\*|__)?(?:\s+|$|(?=[^\W\d]))|：\s*)(?P<text>.*)"
_TIME_FIRST = (
    rf"(?:\*\*)?[\[(]?{_WHEN}[\])]?(?:\*\*)?(?:\s*[-–—|:,]\s*|\s+|(?<=\])){_WHO}{_SAYS}",
    rf"\[{_WHEN}\] (?P<who>[+\d][^:\[\]()]{{0,30}}): (?P<text>.*)",
    rf"[\[(]?{_WHEN}[\])]?\s+<(?P<who>[^<>\s]{{1,40}})>\s(?P<text>.*)",
)
_DOUBTFUL = (
    rf"{_WHO}(?:,| [-–—|@]| at| on)?\s+{_WHEN}(?:\*\*)?:(?:\*\*)?(?:\s+|$)(?P<text>.*)",
    rf"{_WHO}(?: [-–—] |\s\s+|\t){_WHEN}\s*(?P<text>)$",
)
_LAYOUTS = (
    *_TIME_FIRST,
    rf"{_WHO}\s*[\[(]{_WHEN}[\])](?:\*\*)?(?::(?:\*\*)?\s*|\s*$)(?P<text>.*)",
    *_DOUBTFUL,
    rf"{_WHO}:(?:\*\*)? \[{_WHEN}\]\s*(?P<text>.*)",
    # A time that cannot be read must be reported, not folded into the turn before.
    rf"\[(?P<at>[^\]]{{0,30}}\d\d:\d\d[^\]]{{0,20}}|\d{{4}}-[^\]]{{1,30}})\]\s*{_WHO}{_SAYS}",
)
_UNTIMED = re.compile(rf"\s*(?:[-*>] |#+ )?{_WHO}{_SAYS}")
# Chats with an assistant, as copied from a browser or saved as markdown.
_ROLE_HEADING = re.compile(
    r"(?:#+ (?:\*\*)?|\*\*)(?P<who>user|human|you|assistant|ai|chatgpt|claude|gemini)(?:\*\*)?\s*"
    r"|(?:#+ )?(?P<said>you|chatgpt|claude|gemini|copilot) said:?\s*",
    re.I,
)
_WEEKDAY = re.compile(r"(?:mon|tues|wednes|thurs|fri|satur|sun)day", re.I)
_HAS_TIME = re.compile(r"\d[:./-]\d|\d{4}|\d ?[ap]m", re.I)
_PARTICLES = frozenset(
    """
    al bin da de del della der di dos du el la le name van von y
    """.split()  # noqa: SIM905
)
# Words that head a remark or a field.
_LABELS = frozenset(
    """
    action actions address agenda also answer attendees author background btw caution cons
    conclusion context cost date deadline decision decisions description details due edit email
    error example examples fix from fyi goal goals http https idea important input issue link
    location mailto nb next note notes option output owner p.s. participants phone plan present
    price priority problem pros ps question re reason reminder result results solution source
    status step steps subject summary tags time tip title tl;dr to todo topic total type update
    url warning when where why
    """.split()  # noqa: SIM905
)


class Turn(NamedTuple):
    who: str
    at: str | None
    text: str
    doubtful: bool = False  # prose looks like this too: "Lunch at 12:30: yes?"


@cache
def _compiled(layout: str) -> re.Pattern[str]:
    return re.compile(rf"\s*(?:[-*>] )?{layout}", re.I)


def turn_in(line: str) -> Turn | None:
    """
    >>> turn_in("Ana (09:15): hello")[:3], turn_in("The plan is this: wait")
    (('Ana', '09:15', 'hello'), None)
    """
    if _HAS_TIME.search(line, 0, 100):
        for layout in _LAYOUTS:
            match = _compiled(layout).match(line)
            # After a leading time, even an odd name is a name.
            if match and (layout in _TIME_FIRST or _is_name(match["who"])):
                return Turn(match["who"].strip(), match["at"], match["text"], layout in _DOUBTFUL)
    if match := _ROLE_HEADING.fullmatch(line):
        return Turn(match["who"] or match["said"], None, "")
    if (match := _UNTIMED.match(line)) and _is_name(match["who"]):
        return Turn(match["who"].strip(), None, match["text"])
    return None


def speaker_fields(who: str) -> dict[str, str | None]:
    """`Assistant` is a role, `Ana` is a speaker, and `Ana (user)` is both."""
    name, _, remark = (part.strip(" @)") for part in who.partition("("))
    if role := ROLES.get(name.lower()):
        return {"role": role, "speaker": None}
    return {"role": ROLES.get(remark.lower(), "user"), "speaker": name}


def _is_name(who: str) -> bool:
    words = who.partition("(")[0].split()
    if len(words) > 4 or words[0].lower() in _LABELS or re.search(r"[!?=\"`{}/]", who):
        return False
    if _WEEKDAY.fullmatch(words[0]) and len(words) == 1:
        return False
    if len(words) == 1 or who.lower() in ROLES:
        return True
    return all(not word[0].islower() or word in _PARTICLES for word in words)
