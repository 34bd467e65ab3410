"""Plain tables. Long cells wrap in a terminal; in a pipe a row is one line. Nothing is cut off.

Rich lays out about a thousand rows a second, so it is used only to measure wide characters.
"""

import shutil
import sys
from collections.abc import Collection, Iterable, Sequence

from hitherto.cli.output import bold, safe

_GAP = "  "
_NARROWEST = 8
# In a pipe, a longer cell pushes its own row along rather than widening every row.
_WIDEST_PADDING = 60


def print_table(
    headers: Sequence[str], rows: Iterable[Sequence[object]], whole: Collection[str] = ("id",)
) -> None:
    """Print rows. Columns named in `whole` never wrap, and empty columns are left out."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    used = [place for place in range(len(headers)) if any(row[place] for row in cells)]
    if not used:
        return
    table = [[row[place] for place in used] for row in [[h.upper() for h in headers], *cells]]
    widths = [max(map(width, column)) for column in zip(*table, strict=True)]
    if (room := terminal_width()) is None:
        widths = [min(one, _WIDEST_PADDING) for one in widths]
    else:
        _shrink(widths, [n for n, place in enumerate(used) if headers[place] not in whole], room)
    lines = [_row(row, widths, wrap=room is not None) for row in table]
    print(bold(lines[0]), *lines[1:], sep="\n")


def print_fields(fields: Iterable[tuple[str, object]], indent: str = "") -> None:
    """Print labels with their values, leaving out those that have none."""
    shown = [(label, text) for label, value in fields if (text := one_line(value))]
    widest = max((len(label) for label, _ in shown), default=0)
    for label, text in shown:
        print(f"{indent}{label:<{widest}}{_GAP}{text}")


def terminal_width() -> int | None:
    """None when the output is not a terminal."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def one_line(cell: object) -> str:
    return "" if cell is None else safe(cell).replace("\n", " ").replace("\t", " ")


def width(text: str) -> int:
    if text.isascii() or max(text) < "\u0300":
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def padded(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))


def wrapped(text: str, columns: int) -> list[str]:
    """
    >>> wrapped("a rather extraordinary name", 9)
    ['a rather', 'extraordi', 'nary name']
    """
    if width(text) <= columns:
        return [text]
    from rich.cells import chop_cells

    lines: list[str] = []
    for piece in (piece for word in text.split() for piece in chop_cells(word, columns)):
        if lines and width(lines[-1]) + 1 + width(piece) <= columns:
            lines[-1] += f" {piece}"
        else:
            lines.append(piece)
    return lines


def _shrink(widths: list[int], flexible: list[int], room: int) -> None:
    for place in flexible:
        widths[place] = min(widths[place], room)
    while flexible and sum(widths) + len(_GAP) * (len(widths) - 1) > room:
        widest = max(flexible, key=widths.__getitem__)
        if widths[widest] <= _NARROWEST:
            return
        widths[widest] -= 1


def _row(cells: Sequence[str], widths: Sequence[int], wrap: bool) -> str:
    columns = [wrapped(c, w) if wrap else [c] for c, w in zip(cells, widths, strict=True)]
    return "\n".join(
        _GAP.join(
            padded(column[line] if line < len(column) else "", room)
            for column, room in zip(columns, widths, strict=True)
        ).rstrip()
        for line in range(max(map(len, columns)))
    )
