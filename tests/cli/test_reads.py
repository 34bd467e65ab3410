import re
import shlex
from pathlib import Path

import pytest
from rich.cells import cell_len

from tests.support.cli import hitherto


def add(line):
    return hitherto("add", "--json", *shlex.split(line)).json["added"][-1]


@pytest.fixture
def ana():
    add("Ana works_at Brio --valid-from 2020 --metadata ticket=7")
    add("Ana works_at Corvid --valid-from 2024-06 --reason 'better pay'")
    add("Ben mentors Ana --valid-from 2021 --valid-to 2022")
    add("Corvid uses Postgres --valid-from 2019")


def test_reads_pass_both_times_and_their_filters(ana):
    def objects(line):
        return [fact["object"] for fact in hitherto(*line.split(), "--json").json["items"]]

    assert objects("facts Ana") == ["Corvid"]
    assert objects("facts Ana --as-of 2023") == ["Brio"]
    assert objects("facts Ana --known-at commit:1") == ["Brio"]
    assert objects("facts --as-of all --where ticket=7") == ["Brio"]
    assert objects("neighbors Ana --depth 2") == ["Corvid", "Postgres"]
    assert objects("neighbors Ana --as-of all --predicates uses,mentors") == ["Ana"]
    assert "Ana > Corvid > Postgres" in hitherto("path", "Ana", "Postgres").out
    assert "may have held then" in hitherto("facts", "Ana", "--as-of", "2020-03").out
    changes = hitherto("changes", "2024", "2024", "--entity", "Ana").out.splitlines()[1:]
    assert [line.split()[1] for line in changes] == ["ended", "began"]
    cursor = hitherto("facts", "--limit", 1).err.split()[-1]
    assert objects(f"facts --cursor {cursor}") == ["Corvid"]


def test_an_empty_answer_says_why(ana):
    for line, hint in {
        "facts Anna": "Did you mean 'Ana'?",
        "history Anna": "Did you mean 'Ana'?",
        "path Ana Corvd": "Did you mean 'Corvid'?",
        "facts --object Corvd": "Did you mean 'Corvid'?",
        "facts Ana work_at": "Did you mean 'works_at'?",
        "neighbors Ana --predicate mentros": "Did you mean 'mentors'?",
        "facts Ben": "--as-of all",
        "path Ben Corvid": "--as-of all",
        "path Ana Postgres --max-hops 1": "at most 1 hop",
        "facts Postgres": "--object",
        "facts --space Defualt": "Did you mean --space default?",
        "facts --data elsewhere": "is empty",
        "messages chat": "no conversation 'chat'",
    }.items():
        ran = hitherto(*line.split())
        assert ran.out == "" and hint in ran.err, line
    assert not Path("elsewhere").exists()


def test_history_draws_each_version_on_one_axis(ana):
    out = hitherto("history", "Ana", "works_at", columns=80).out
    dropped, believed, later = re.findall(r"^f\w+ .*?(?=[━╌·])(.*)$", out, re.MULTILINE)
    rows = [line for line in out.splitlines() if re.match(r"f\w+ ", line)]
    assert re.fullmatch("╌+━+", believed) and re.fullmatch("·+", dropped)
    assert re.fullmatch("━+▶", later) and len(rows[1]) - 1 == rows[2].index("━")
    assert "believed until" in out and "reason: better pay" in out


@pytest.mark.parametrize(
    "bounds",
    [
        "--valid-to 2020",
        "--valid-from 0001 --valid-to 9999",
        "--valid-from 2999 --planned",
        "--valid-from 2020-01-01T10:00:00Z --valid-to 2020-01-01T10:00:01Z",
    ],
)
def test_history_draws_any_window(bounds):
    hitherto("set-ontology", "{time_zone: Pacific/Kiritimati}")
    add(f"Ana likes tea {bounds}")
    assert re.search("likes tea .*[━╌]", hitherto("history", "Ana").out)


def test_why_gives_the_quote_its_line_and_disputes():
    hitherto("add-messages", "We deploy to Heroku.", "--speaker", "Omar")
    (fact,) = hitherto("facts", "--json").json["items"]
    out = hitherto("why", fact["id"]).out
    file, line = re.search(r"Ledger +(\S+):(\d+)", out).groups()
    assert '"We deploy to Heroku."' in out
    assert int(line) == fact["sources"][0]["line"] <= len(Path(file).read_text().splitlines())

    ontology = "predicates:\n  seats: {single: true, value: number, authority: [billing]}\n"
    hitherto("set-ontology", "-", stdin=ontology)
    record = ("billing", "acme", '{"seats": 80}', "--at", "2020", "--json")
    (fact,) = hitherto("add-record", *record).json["added"]
    assert "No fact changed" in hitherto("add", "acme", "seats", "100").out
    sources, _, disputes = hitherto("why", fact["id"]).out.partition("Disputed")
    assert "billing record acme" in sources and "acme seats 100" in disputes


def test_an_edited_file_is_pointed_out():
    fact = add("Ana works_at Brio --valid-from 2020")
    assert hitherto("facts").err == ""
    file = Path("memory/spaces/default", fact["path"])
    file.write_text(re.sub("valid_from: .*", "valid_from: 2019", file.read_text()))
    for line in ("facts", "history Ana", f"why {fact['id']}"):
        assert f"{file} was edited" in hitherto(*line.split()).err


def test_times_are_shown_in_the_zone_of_the_space():
    hitherto("set-ontology", "{time_zone: Asia/Tokyo}")
    fact = add("Ana likes tea --valid-from 2020-01-01T23:30:00Z")
    assert "2020-01-02" in hitherto("facts").out
    assert "from 2020-01-02 08:30" in hitherto("why", fact["id"]).out


@pytest.mark.parametrize("command", ["facts", "history 山田太郎", "changes"])
def test_tables_fit_a_terminal_and_lose_nothing(command):
    name = "The International Society for the Study of Rather Long Names 東京支部"
    fact = add(f"山田太郎 member_of '{name}' --valid-from 2020-01-02 --valid-to 2999-01-02")
    narrow = hitherto(*command.split(), columns=80).out
    assert max(map(cell_len, narrow.splitlines())) <= 80
    assert all(word in narrow for word in [fact["id"], *name.split()])
    row = hitherto(*command.split()).out.splitlines()[1]
    assert fact["id"] in row and name in row


def test_stored_text_is_never_obeyed():
    text = "[bold]x[/nope]\x1b[2J\x9b\u202e\x07"
    fact = hitherto("add", text, "likes", "tea", "--reason", text, "--json").json["added"][0]
    hitherto("add-note", text, "--key", text)
    hitherto("add-messages", text, "--speaker", text, "--conversation", text)
    reads = ("facts", "history tea", "changes", "log", "entities", "notes", "messages")
    for line in (*reads, "conversations", f"why {fact['id']}", "facts --json"):
        out = hitherto(*line.split(), columns=200).out
        assert "[bold]x[/nope]" in out and not re.search("[\x1b\x9b\u202e\x07]", out), line
    assert hitherto("notes", "--json").json["items"][0]["text"] == text
