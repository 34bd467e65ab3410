"""A coding agent: a decision is reversed, a follow-up is closed and a lesson is rewritten."""

from tempfile import TemporaryDirectory

from hitherto import Hitherto

with TemporaryDirectory() as folder, Hitherto(folder, extractor="none") as db:
    space = db.space("shop")

    def memory(**when):
        facts = sorted(fact.object for fact in space.facts("shop", **when))
        return facts + [note.text for note in space.notes(about="auth", **when)]

    shop = {"subject": "shop", "valid_from": "2026-02-10"}
    decision, follow_up = space.add_facts(
        [
            shop | {"predicate": "decided", "object": "keep sessions in Redis"},
            shop | {"predicate": "follow_up", "object": "rotate the signing key"},
        ],
        reason="design review",
    ).added
    lesson = {"key": "token-refresh", "kind": "lesson", "about": ["auth"]}
    february = space.add_note("Retry a failed refresh.", at="2026-02-12", **lesson)

    reversal = {"predicate": "decided", "object": "use signed cookies", "valid_from": "2026-05-04"}
    space.add_facts([shop | reversal | {"replaces": decision.id, "reason": "Redis cost too much"}])
    space.end(follow_up.id, "2026-05-06", reason="done")
    space.add_note("Never retry a refresh: it revokes the session.", at="2026-05-07", **lesson)

    then = ["keep sessions in Redis", "rotate the signing key", "Retry a failed refresh."]
    assert memory() == ["use signed cookies", "Never retry a refresh: it revokes the session."]
    assert memory(as_of="2026-03") == then
    assert memory(as_of="now", known_at=f"commit:{february.number}") == then

    evidence = space.why(decision.id)
    assert evidence.replaced_by.object == "use signed cookies"
    assert evidence.fact.end_reason == "Redis cost too much"
    assert space.why(follow_up.id).fact.end_reason == "done"
    for fact in space.facts(as_of="all"):
        print(f"{fact.text}: {fact.status}", f"({fact.end_reason})" if fact.end_reason else "")
