import asyncio

import pytest

from hitherto import AsyncClient
from hitherto.errors import Forbidden, InvalidInput
from tests.support.server import shared_server
from tests.support.spaces import claim, open_db

IDS = ["joint:org", "joint:u:981"]


def fill(db):
    db.space(IDS[0]).add_facts([claim("Acme", "uses", "tea urns")])
    db.space(IDS[1]).add_facts([claim("Ana", "likes", "tea")])
    db.space("joint:u:7").add_facts([claim("Eve", "likes", "tea")])


def check(spaces):
    hits = spaces.search("tea", kinds=["fact"])
    assert {(hit.space, hit.fact.subject) for hit in hits} == {(IDS[0], "Acme"), (IDS[1], "Ana")}
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert len(spaces.search("tea", limit=1)) == 1
    for query in ("tea", None):
        context = spaces.context(query)
        assert sorted(fact.space for fact in context.facts) == IDS
        assert all(f'- in "{fact.space}", [{fact.id}]' in context.text for fact in context.facts)
        assert spaces.context(query, context.tokens - 30).tokens <= context.tokens - 30
    with pytest.raises(InvalidInput, match="own commits"):
        spaces.context(known_at="commit:1")


def test_results_are_fused_and_name_their_space(db):
    fill(db)
    check(db.spaces([*IDS, IDS[0], "absent"]))
    assert "absent" not in db.space_ids()
    for bad in ([], "joint:org", [""]):
        with pytest.raises(InvalidInput):
            db.spaces(bad)


def test_each_read_log_holds_only_its_own_space(tmp_path):
    with open_db(tmp_path, read_log=True) as db:
        fill(db)
        facts = {fact.space: fact.id for fact in db.spaces(IDS).context("tea").facts}
        logged = db.space(IDS[0]).reads(operation="context")[0].model_dump_json()
        assert facts[IDS[0]] in logged
        assert facts[IDS[1]] not in logged


def test_over_http_the_key_must_allow_them_all(tmp_path_factory):
    server = shared_server(tmp_path_factory)
    fill(server.client())
    key = server.key("reader", IDS)
    check(server.client(key).spaces(IDS))
    for method in ("search", "context"):
        with pytest.raises(Forbidden):
            getattr(server.client(key).spaces([*IDS, "joint:u:7"]), method)("tea")
    assert server.client(key).space(IDS[1]).ask("What does Ana like?").values == ["tea"]

    async def recall():
        async with AsyncClient(server.url, key) as client:
            return await client.spaces(IDS).context("tea")

    assert len(asyncio.run(recall()).facts) == 2
