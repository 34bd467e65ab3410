"""Whether a phrase is understood: every word of it is known, and none names a text or an idea."""

from collections.abc import Sequence

from hitherto.extract.builtin.lexicon import is_a, is_common, verb_forms, words
from hitherto.extract.builtin.scene import Scene
from hitherto.extract.builtin.sorts import sorts
from hitherto.extract.builtin.tokens import Token

_OF_THE_WORLD = {"place", "company", "host", "tool", "project", "school", "calendar", "language"}


def _is_everyday(token: Token) -> bool:
    word = token.word
    if is_a(word, "wording"):
        return False
    stem = word.removesuffix("ing").removesuffix("ed")
    return (
        not word[0].isalpha()
        or len(word) <= 2
        or is_common(word)
        or any(is_a(each, "everyday") for each in (word, stem, f"{stem}e"))
        or word in words("proper")
    )


def is_plain(tokens: Sequence[Token]) -> bool:
    """`Rough week`, `thanks Ben`."""
    return (len(tokens) == 1 and not is_a(tokens[0].word, "wording")) or all(
        _is_everyday(token) or (token.name and _is_whole_name(tokens[at:]))
        for at, token in enumerate(tokens)
    )


def _is_whole_name(tokens: Sequence[Token]) -> bool:
    """`Ben`, but not the `Mad Libs` of `Mad Libs result`, which says what kind of thing it is."""
    after = next((token for token in tokens if not token.name), None)
    if after is None:
        return True
    acts = bool(after.form) or after.word.endswith("ed")
    return acts or not after.is_word or after.among("function")


def is_signpost(tokens: Sequence[Token]) -> bool:
    """`Quick update`, `for anyone new here`: a label that promises facts."""
    if all(token.among("preposition") for token in tokens):
        return False
    return all(
        not token.word[0].isalpha()
        or (token.name and not is_a(token.word, "wording") and not token.text.isupper())
        or token.word in words("function")
        or token.word in words("proper")
        or is_a(token.word, "signpost")
        or verb_forms().get(token.word, ("",))[0] in words("signpost")
        for token in tokens
    )


def is_real_setting(scene: Scene, tokens: Sequence[Token]) -> bool:
    """`At work` and `in Lisbon` are. `On Tinder` and `in version two` may be anywhere."""
    return all(
        (scene.is_thing(token.text) or not sorts(scene, token.text).isdisjoint(_OF_THE_WORLD))
        and token.word not in words("app")
        if token.name
        else _is_everyday(token)
        for token in tokens
    )
