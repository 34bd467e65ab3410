"""Conversations for the scripted model, in which each message spells out its claim."""

import json

from tests.support.model_server import claim


def literal(request):
    """Read `lives_in Lisbon` or `lives_in Lisbon start=2019` as that claim about the speaker."""
    claims = []
    for turn in request.turns:
        words = turn.text.split()
        if len(words) > 1:
            fields = dict(word.split("=") for word in words[2:] if "=" in word)
            claims.append(claim(turn, *words[:2], **fields))
    return {"claims": claims}


def said(*texts, conversation=None):
    """Ana's messages, a second apart."""
    where = {"conversation": conversation} if conversation else {}
    return [
        {"id": f"m{n}", "speaker": "Ana", "at": f"2026-04-10T12:{n // 60:02}:{n % 60:02}Z"}
        | {"text": text, **where}
        for n, text in enumerate(texts)
    ]


def chat_file(path, messages):
    path.write_text("".join(json.dumps(message) + "\n" for message in messages))
    return path


def objects(facts):
    return sorted(fact.object for fact in facts)
