"""Commands that run the server and manage its keys."""

from typing import TYPE_CHECKING, Annotated

from hitherto.cli.call import Call
from hitherto.cli.options import Either, text
from hitherto.cli.output import print_json, say, tell
from hitherto.cli.tables import print_table
from hitherto.errors import InvalidInput

if TYPE_CHECKING:
    from datetime import datetime

    from hitherto.service.keys import Keys


def serve(
    call: Call,
    host: Annotated[
        str | None, text("HOST", "The address to listen on. Default: 127.0.0.1.")
    ] = None,
    port: Annotated[int | None, text("PORT", "Default: 8000. 0 takes any free port.")] = None,
) -> None:
    """The first start prints an admin key, unless HITHERTO_ADMIN_KEY sets one."""
    import sys

    from hitherto.api import server

    call.settings["embed_in_background"] = True

    def announce_as_json(url: str, admin_key: str | None) -> None:
        print_json({"url": url, "admin_key": admin_key})
        sys.stdout.flush()

    server.serve(
        call.db, host, port, announce_as_json if call.json else server.announce_on_terminal
    )


def create_key(
    call: Call,
    name: Annotated[str, Either("What the key is for.")],
    role: Annotated[str, text("ROLE", "reader, writer or admin. Default: reader.")] = "reader",
    spaces: Annotated[
        list[str] | None, text("ID", "A space, or a prefix such as 'acme:*'. Repeatable.")
    ] = None,
    read_spaces: Annotated[
        list[str] | None, text("ID", "A further space or prefix, to read only. Repeatable.")
    ] = None,
    expires_at: Annotated[str | None, text("WHEN", "A time, or a duration such as 90d.")] = None,
    rate_limit: Annotated[int | None, text("N", "Requests a minute.")] = None,
) -> None:
    """The secret is shown only this once."""
    if not spaces and call.named_space is None:
        raise InvalidInput("Say which spaces the key may use: --spaces acme, or --spaces '*'.")
    key = _keys(call).create(
        name,
        role,
        spaces or [call.space_id],
        read_spaces=read_spaces or (),
        expires_at=expires_at,
        rate_limit=rate_limit,
    )

    def for_people() -> None:
        tell(f"Made {key.id}. Its secret is shown only this once:")
        say(key.key)

    call.show(key, for_people)


def list_keys(call: Call) -> None:
    from hitherto.timeline.results import Page

    keys = _keys(call).all()
    headers = ("id", "name", "role", "spaces", "reads", "expires", "revoked")
    rows = [
        (
            *(key.id, key.name, key.role, ", ".join(key.spaces), ", ".join(key.read_spaces)),
            *(_minute(key.expires_at), _minute(key.revoked_at)),
        )
        for key in keys
    ]
    call.show(Page(keys), lambda: print_table(headers, rows) if rows else tell("No keys yet."))


def revoke_key(call: Call, id: Annotated[str, Either("The key's id, from `keys list`.")]) -> None:
    key = _keys(call).revoke(id)
    call.show(key, lambda: say(f"Revoked {key.id} ({key.name})."))


def key_log(call: Call) -> None:
    from hitherto.timeline.results import Page

    events = _keys(call).events()
    rows = [(_minute(event.at), event.action, event.key_id, event.actor) for event in events]
    headers = ("at", "action", "id", "by")
    call.show(Page(events), lambda: print_table(headers, rows) if rows else tell("No keys yet."))


def _keys(call: Call) -> "Keys":
    from hitherto.service.keys import Keys

    return Keys(call.db)


def _minute(moment: "datetime | None") -> str | None:
    return f"{moment:%Y-%m-%d %H:%M}Z" if moment else None
