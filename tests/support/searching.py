"""Short ways to fill a space and read what a search found."""


def claim(subject, predicate, object, **fields):
    return {"subject": subject, "predicate": predicate, "object": object} | fields


def say(space, *texts, conversation=None, **fields):
    """Store messages. With no `conversation`, each has one of its own, so none is context."""
    for text in texts:
        space.add_messages([{"text": text} | fields], conversation=conversation or text[:100])


def texts(hits):
    return [hit.text for hit in hits]


def objects(hits):
    return [hit.fact.object for hit in hits if hit.fact]
