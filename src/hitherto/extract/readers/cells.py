"""The value in a spreadsheet's cell, when it is plain."""

import re
from typing import Any

from hitherto.extract.readers.times import DATE, BadRow, Dates

# No leading zero or plus, and few enough digits for a float: codes and phone numbers stay text.
_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+(?:[eE][+-]\d\d?)?)?", re.ASCII)
_MOST_DIGITS = 15
# A no-break space groups thousands. An ordinary one may be part of a phone number.
_PLAIN = str.maketrans("０１２３４５６７８９．−", "0123456789.-", "\u00a0\u202f")
_COMMA_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?", re.ASCII)
_DECIMAL_COMMA = re.compile(r"-?(?:\d+|[1-9]\d{0,2}(?:[. ]\d{3})+),\d+", re.ASCII)
_EITHER_WAY = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
_DAY = re.compile(DATE, re.I)
_VERSION = re.compile(r"\d\d?[.-]\d\d?[.-]\d\d|\d{4}\.\d\d?\.\d\d?")
_WORDS = {"true": True, "false": False, "": None, "null": None, "#n/a": None}
_FORMULA_ERRORS = frozenset({"#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"})


def typed(cell: str, delimiter: str, dates: Dates, place: str) -> Any:
    """
    >>> [typed(cell, ";", Dates(None), "") for cell in ("1.249,90", "007", "TRUE", "14.03.2026")]
    [1249.9, '007', True, '2026-03-14']
    """
    if cell in _FORMULA_ERRORS:
        raise BadRow(f"a formula failed with {cell}")
    if (number := _number(cell.translate(_PLAIN), delimiter)) is not None:
        return number
    if _DAY.fullmatch(cell) and not _VERSION.fullmatch(cell):
        try:
            return dates.read(cell, place)
        except BadRow:
            return cell  # a code that only has a date's shape
    return _WORDS.get(cell.lower(), cell)


def _number(cell: str, delimiter: str) -> int | float | None:
    # Spreadsheets use semicolons where the comma may be the decimal mark.
    if delimiter == ";" and _EITHER_WAY.fullmatch(cell):
        raise BadRow(f"{cell!r} may have a decimal or a thousands mark; write it another way")
    if _COMMA_THOUSANDS.fullmatch(cell):
        cell = cell.replace(",", "")
    elif delimiter == ";" and _DECIMAL_COMMA.fullmatch(cell):
        cell = cell.replace(".", "").replace(" ", "").replace(",", ".")
    if not _NUMBER.fullmatch(cell) or sum(map(str.isdigit, cell)) > _MOST_DIGITS:
        return None
    return float(cell) if "." in cell else int(cell)
