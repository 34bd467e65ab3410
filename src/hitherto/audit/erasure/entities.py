"""An entity as a target: its claims, and everything that names it."""

from hitherto.audit.erasure.mentions import Mentions
from hitherto.audit.erasure.plan import Plan
from hitherto.audit.erasure.rows import ClaimRow, among, claim_rows
from hitherto.index.encoding import EACH, each, load
from hitherto.index.entities import find_entity, made_id
from hitherto.index.view import View
from hitherto.timeline.names import name_key

# What a claim can lose and still say the same.
_OPTIONAL = ("text", "reason", "metadata", "id", "source", "anchor_source")
_SHORTEST_ID = 4


def select_entity(view: View, name_or_id: str, plan: Plan) -> None:
    """A name that is no entity still selects the texts that hold it."""
    search = _Search(view, name_or_id, plan)
    search.claims()
    search.messages()
    search.notes()
    search.records()
    search.purposes()


def is_distinctive(identifier: str) -> bool:
    """Whether an id is worth looking for in prose. `7` or `u1` could be anything there."""
    return len(identifier) >= _SHORTEST_ID and not identifier.isdigit()


class _Search:
    def __init__(self, view: View, name_or_id: str, plan: Plan) -> None:
        self.view, self.plan = view, plan
        root = find_entity(view, name_or_id)
        self.entities = set(view.members(root)) if root else set()
        rows = view.rows("SELECT entry, entity, name, caller_id FROM names")
        own = [row for row in rows if row[1] in self.entities]
        self.ids = {row[3] for row in own if row[3]} if root else {name_or_id}
        words = {row[2] for row in own} if root else {name_or_id}
        words.update(filter(is_distinctive, self.ids))
        self.namesakes: set[int] = set()
        longer = self._sort_out(Mentions(words), [row for row in rows if row not in own])
        self.mentions = Mentions(words, spared=longer)
        # Messages that gave claims about a namesake, and none about this entity.
        self.about_namesakes: set[int] = set()
        plan.named.update(row[0] for row in own)
        plan.gone.update(among(view, "names", self.entities, "entity"))
        plan.words |= words

    def _sort_out(self, names: Mentions, others: list[tuple[int, int, str, str]]) -> list[str]:
        """`Ana's laptop` goes with Ana. `Ana Lima` is someone else, and so is another Ana."""
        longer, kept = [], set()
        for _, entity, name, _ in others:
            if not names.found_in(name):
                continue
            key = name_key(name)
            if key in names.keys:
                self.namesakes.add(entity)
                kept.add(entity)
            elif any(_is_possessive(key, *span) for span in names.spans(key)):
                self.entities.update(self.view.members(entity))
            else:
                longer.append(name)
                kept.add(entity)
        if ids := [made_id(self.view, entity) for entity in sorted(kept - self.entities)]:
            self.plan.warnings.append(
                "Other entities have this name, or one that holds it, and stay: "
                + ", ".join(ids[:20])
            )
        return longer

    def claims(self) -> None:
        for claim in claim_rows(self.view):
            get = claim.fields.get
            if any(entity in self.entities for entity, _ in claim.ends):
                self.plan.gone.update(filter(None, (claim.entry, get("message"))))
            elif any(entity in self.namesakes for entity, _ in claim.ends):
                self.about_namesakes.add(get("message", 0))
            elif self.mentions.found_in(self._free_words(claim)):
                self.plan.gone.add(claim.entry)
            else:
                self._trim(claim.entry, {field: get(field) for field in _OPTIONAL})

    def _free_words(self, claim: ClaimRow) -> list[str]:
        """Its value, and a predicate that the ontology does not define."""
        ontology, predicate = self.view.ontology, claim.fields["predicate"]
        is_defined = ontology.canonical(predicate)[0] in ontology.predicates
        is_value = all(end != "object" for _, end in claim.ends)
        return [claim.fields["object"]] * is_value + [predicate] * (not is_defined)

    def messages(self) -> None:
        sql = f"SELECT caller_id FROM names WHERE entity IN {EACH} AND caller_id IS NOT NULL"
        others = set(self.view.column(sql, each(self.namesakes)))
        for entry, conversation, id_, speaker, speaker_id, metadata, text in self.view.db.execute(
            "SELECT entry, conversation, id, speaker, speaker_id, metadata, text FROM messages"
        ):
            if speaker_id in self.ids:
                self.plan.gone.add(entry)
            elif entry in self.about_namesakes:
                continue
            elif self.mentions.found_in([text, None if speaker_id in others else speaker]):
                self.plan.gone.add(entry)
            elif speaker_id not in others:
                labels = {"conversation": conversation, "id": id_, "speaker_id": speaker_id}
                self._trim(entry, labels | {"metadata": load(metadata or "{}")})

    def notes(self) -> None:
        sql = f"SELECT note FROM note_links WHERE entity IN {EACH}"
        self.plan.gone.update(self.view.column(sql, each(self.entities)))
        spared = set(self.view.column(sql, each(self.namesakes)))
        for entry, key, kind, is_json, metadata, text in self.view.db.execute(
            "SELECT entry, key, kind, is_json, metadata, text FROM notes"
        ):
            said = [key, kind, load(metadata or "{}"), load(text) if is_json else text]
            if entry not in spared and self.mentions.found_in(said):
                self.plan.gone.add(entry)

    def records(self) -> None:
        """The entity's own records go. Another's loses only the fields that name it."""
        sql = f"SELECT id_source, caller_id FROM names WHERE entity IN {EACH}"
        own = set(self.view.rows(sql, each(self.entities)))
        spared = set(self.view.rows(sql, each(self.namesakes)))
        for entry, source, id_, data, metadata in self.view.db.execute(
            "SELECT entry, source, id, data, metadata FROM records"
        ):
            if (source, id_) in own or (None, id_) in own:
                self.plan.gone.add(entry)
            elif (source, id_) in spared:
                continue
            elif self.mentions.found_in([source, id_]):
                self.plan.gone.add(entry)
            else:
                fields = {f"data.{place}": item for place, item in enumerate(load(data).items())}
                self._trim(entry, fields | {"metadata": load(metadata or "{}")})

    def purposes(self) -> None:
        for entry, reason, who in self.view.rows(
            "SELECT entry, reason, on_behalf_of FROM purposes"
        ):
            self._trim(entry, {"reason": reason, "on_behalf_of": who})
            if who in self.ids:
                self.plan.trim(entry, "on_behalf_of")

    def _trim(self, entry: int, fields: dict[str, object]) -> None:
        self.plan.trim(entry, *(name for name in fields if self.mentions.found_in(fields[name])))


def _is_possessive(name: str, start: int, end: int) -> bool:
    return name.startswith("'", end) or name.endswith(" of ", 0, start)
