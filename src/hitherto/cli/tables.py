"""Plain tables. Long cells wrap in a terminal; in a pipe a row is one line. Nothing is cut off.

Rich's tables are too slow for a long list, so Rich only measures wide characters here.
"""

import shutil
import sys
from collections.abc import Collection, Iterable, Sequence
from itertools import zip_longest

from hitherto.cli.output import bold, dim, safe

_GAP = "  "
_NARROWEST = 8
# In a pipe, a longer cell pushes its own row along rather than widening every row.
_WIDEST_PADDING = 60


def print_table(
    headers: Sequence[str],
    rows: Iterable[Sequence[object]],
    whole: Collection[str] = ("id",),
    remarks: Sequence[str] = (),
) -> None:
    """Print rows. Columns named in `whole` never wrap, and empty columns are left out.

    A row's remark goes under it in a terminal, and at the end of its line in a pipe.
    """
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
    lines = [bold(_row(table[0], widths, room))]
    for row, remark in zip_longest(table[1:], remarks):
        lines.append(_remarked(_row(row, widths, room), one_line(remark), widths, room))
    print("\n".join(lines))


def print_fields(fields: Iterable[tuple[str, object]], indent: str = "") -> None:
    """Print labels with their values, leaving out those that have none."""
    shown = [(label, text) for label, value in fields if (text := one_line(value))]
    widest = max((len(label) for label, _ in shown), default=0)
    for label, text in shown:
        print_hanging(f"{indent}{label:<{widest}}{_GAP}", text)


def print_hanging(lead: str, text: str) -> None:
    """Print `text` after `lead`, with its further lines indented as far. Paths stay whole."""
    room = (terminal_width() or sys.maxsize) - width(lead)
    lines = [
        line
        for paragraph in safe(text).split("\n")
        for line in (wrapped(paragraph, max(room, 20), split_words=False) or [""])
    ]
    print(safe(lead) + ("\n" + " " * width(lead)).join(lines))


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


def wrapped(text: str, columns: int, split_words: bool = True) -> list[str]:
    """
    >>> wrapped("a rather extraordinary name", 9)
    ['a rather', 'extraordi', 'nary name']
    """
    if width(text) <= columns:
        return [text]
    pieces = text.split()
    if split_words and any(width(word) > columns for word in pieces):
        from rich.cells import chop_cells

        pieces = [piece for word in pieces for piece in chop_cells(word, columns)]
    lines: list[str] = []
    for piece in pieces:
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


def _row(cells: Sequence[str], widths: Sequence[int], room: int | None) -> str:
    if room is None:
        return _GAP.join(map(padded, cells, widths)).rstrip()
    columns = list(map(wrapped, cells, widths))
    return "\n".join(
        _GAP.join(
            padded(column[line] if line < len(column) else "", size)
            for column, size in zip(columns, widths, strict=True)
        ).rstrip()
        for line in range(max(map(len, columns)))
    )


def _remarked(row: str, remark: str, widths: Sequence[int], room: int | None) -> str:
    if not remark:
        return row
    if room is None:
        return padded(row, sum(widths) + len(_GAP) * (len(widths) - 1)) + _GAP + remark
    indent = " " * (widths[0] + len(_GAP))
    lines = wrapped(remark, max(room - len(indent), 20), split_words=False)
    return "\n".join([row, *(indent + dim(line) for line in lines)])
