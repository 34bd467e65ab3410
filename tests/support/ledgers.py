"""Small ledgers for the stores' tests."""

from hitherto.record.commits import Entry

TIME = 1_775_822_400_000_000


def write(ledger, *fields, kind="message"):
    """Append one commit, with an entry for each mapping."""
    with ledger.lock():
        head = ledger.head()
        entries = [Entry(head.entries + n, kind, one) for n, one in enumerate(fields, 1)]
        return ledger.append(head, TIME + head.commit, "ana", 1, entries)


def fill(archive, space_id="acme", commits=6):
    """After commit 1, commit N holds entries 2N-2 and 2N-1."""
    ledger = archive.ledger(space_id)
    write(ledger, {"id": space_id, "uuid": "6f1c"}, kind="space")
    for number in range(2, commits + 1):
        write(ledger, {"text": f"secret {number}", "n": number}, {"text": "Olá, 日本"})
    return ledger


def erase(ledger, *numbers):
    write(ledger, {"entries": list(numbers)}, kind="erasure")
    ledger.redact(numbers)


def stored_bytes(ledger):
    return b"".join(stored.data for stored in ledger.stored_from())


def segment_files(folder):
    return {path.name: path.read_bytes() for path in sorted(folder.glob("ledger/*.md"))}


def all_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
