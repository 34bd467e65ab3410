"""Which sentences are about the real world, going by the sentences and messages around them."""

from collections.abc import Sequence
from dataclasses import dataclass

from hitherto.extract.builtin.lexicon import (
    ends_with,
    is_a,
    length_at,
    occurs,
    position,
    without,
    words,
)
from hitherto.extract.builtin.memory import REACH
from hitherto.extract.builtin.tokens import Token, said
from hitherto.timeline.bounds import DAY

# A setting reaches past the other side's "go ahead" to the speaker's next message.
_SETTING_TURNS = 2
_SETTING_TIME = DAY // 24
_GAME_TIME = DAY // 4
# A remark that takes back what came before it is short.
_LONGEST_DISCLAIMER = 14


@dataclass(frozen=True)
class Mark:
    """Who said something, and when."""

    speaker: str
    turn: int
    moment: int

    def within(self, now: "Mark", turns: int, time: int) -> bool:
        return now.turn - self.turn <= turns and now.moment - self.moment < time


class Stance:
    """A game binds everyone for some turns. A setting (a dream, a draft) binds whoever named it."""

    def __init__(self) -> None:
        self._game: Mark | None = None
        self._setting: Mark | None = None

    def in_earnest(self, tokens: list[Token], now: Mark) -> list[Token]:
        """The part of a sentence that its speaker means as fact."""
        spoken = said(tokens)
        if occurs("game_over", spoken):
            self._game = self._setting = None
        elif length_at("aside", spoken, 0):
            self._setting = None
        if not occurs("game_over", spoken) and _proposes_a_game(spoken):
            self._game = now
        if self._is_bound(now) or occurs("joke", spoken):
            return []
        if _in_another_world(spoken) or length_at("supposing", spoken, 0):
            self._setting = now
            return []
        if (end := _setting_end(spoken)) is None or occurs("game_over", spoken):
            return tokens
        self._setting = now
        return _up_to_break(tokens, end)

    def _is_bound(self, now: Mark) -> bool:
        game, setting = self._game, self._setting
        if game and game.within(now, REACH, _GAME_TIME):
            return True
        if not setting or setting.speaker != now.speaker:
            return False
        return setting.within(now, _SETTING_TURNS, _SETTING_TIME)


def quotes_unmarked(spoken: Sequence[str]) -> bool:
    """In `how do you say I live in Madrid`, nothing shows which words are quoted."""
    at = position("mention", spoken)
    return at is not None and not occurs("not_asking", spoken[max(0, at - 3) : at])


def disclaims(tokens: Sequence[Token]) -> bool:
    """Whether a sentence takes back those before it: `then I woke up`, `that's the dream`."""
    spoken = said(tokens)
    if len(spoken) > _LONGEST_DISCLAIMER:
        return False
    bare = [token.word for token in tokens if token.is_word]
    if occurs("disclaimer", spoken) or ends_with("waking", without("admitting", bare)):
        return True
    at = position("that_is", spoken)
    if at is None or at > 3:
        return False
    named = spoken[at + 2 : at + 8]
    return "not" not in named and "true" not in named and occurs("figment", named)


def _proposes_a_game(spoken: Sequence[str]) -> bool:
    casts = occurs("cast_you", spoken) and occurs("cast_me", spoken)
    invites = "let" in spoken and "us" in spoken and occurs("casting", spoken)
    return occurs("game", spoken) or casts or invites


def _setting_end(spoken: Sequence[str]) -> int | None:
    """Where the words end that name a fiction, an exercise, a rumour or another's writing."""
    if (at := position("setting", spoken)) is not None:
        return at + length_at("setting", spoken, at)
    return next((at + 1 for at in range(len(spoken)) if _is_anothers(spoken, at)), None)


def _is_anothers(spoken: Sequence[str], at: int) -> bool:
    """`Her bio`, `a note from the landlord`, `here is the review`; but not `my bio`."""
    # What follows "a letter about the rent" is the speaker's side of it.
    if not is_a(spoken[at], "utterance") or "about" in spoken[at + 1 : at + 6]:
        return False
    before = spoken[max(0, at - 4) : at]
    if {"'s", "his", "her", "their"} & set(before[-2:]):
        return True
    if {"my", "our", "your"} & set(before[-2:]):
        return False
    return occurs("presenting", before) or list(spoken[at + 1 : at + 2]) in (["from"], ["by"])


def _in_another_world(spoken: Sequence[str]) -> bool:
    """`In that save`, `in our weekly campaign`."""
    for at, word in enumerate(spoken[:-2]):
        if word == "in" and spoken[at + 1] in words("determiner"):
            for end in range(at + 2, min(at + 5, len(spoken))):
                if spoken[end] in words("function"):
                    break
                compound = end + 1 < len(spoken) and spoken[end + 1] in words("real_field")
                if is_a(spoken[end], "world") and not compound:
                    return True
    return False


def _up_to_break(tokens: list[Token], start: int) -> list[Token]:
    """The words that name a setting are real. What follows them belongs to it."""
    for at in range(start, len(tokens) - 1):
        if tokens[at].word in (",", ":", ";", "-", "–", "—") or tokens[at].among("subject"):
            return tokens[:at] + [token for token in tokens[-1:] if token.word == "?"]
    return tokens
