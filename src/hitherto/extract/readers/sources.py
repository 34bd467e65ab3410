"""One file's text, wherever it is kept and however it was saved."""

import codecs
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, Any, cast

from hitherto.errors import InvalidInput, LimitExceeded
from hitherto.settings import MB

HEAD_BYTES = 256 * 1024
LONGEST_PIECE = 64 * MB  # characters in one line or one JSON string

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_OTHER_KINDS = {
    b"%PDF-": "a PDF; save its text as .txt or .md",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\xd0\xcf\x11\xe0": "an Office file; save it as CSV or text",
    b"{\\rtf": "an RTF document; save it as plain text",
    b"SQLite format 3": "a SQLite database; export a table as CSV",
    b"<!DOCTYPE html": "a web page; export JSON or text instead",
    b"<html": "a web page; export JSON or text instead",
    b"PK\x03\x04": "an archive inside another; unpack it first",
}
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")
# Western text has an accent here and there. A long run of high bytes is another script.
_OTHER_SCRIPT = re.compile(rb"[\x80-\xff]{5}")
_OR_CP1252 = "hitherto-cp1252"


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    if _OTHER_SCRIPT.match(error.object, error.start):
        raise error
    return error.object[error.start : error.end].decode("cp1252"), error.end


codecs.register_error(_OR_CP1252, _as_cp1252)


def _without_debris(text: str) -> str:
    """Drop a terminal's colour codes, NUL padding, and the BOM at a seam between joined files."""
    if "\0" in text or "\x1b" in text:
        text = re.sub(r"\x00|\x1b\[[\d;]*m", "", text)
    return text.lstrip("\ufeff")


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise LimitExceeded(
            f"{name}: holds more than {limit:,} bytes; split it, or raise max_file_bytes "
            "(HITHERTO_MAX_FILE_BYTES)"
        )


@contextmanager
def reporting_faults(name: str) -> Iterator[None]:
    """Turn what a disk or a damaged archive raises into an error that names the file."""
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise InvalidInput(f"{name}: the archive is damaged or cut short ({error})") from None
    except OSError as error:
        raise InvalidInput(f"{name}: cannot be read: {error.strerror or error}") from None


class _Unpacked(gzip.GzipFile):
    """A gzip stream that stops at a limit, since the size that it declares may be wrong."""

    def __init__(self, packed: IO[bytes], label: str, limit: int) -> None:
        super().__init__(fileobj=packed, mode="rb")
        self._label, self._limit, self._given = label, limit, 0

    def read(self, size: int | None = -1) -> bytes:
        return self._counted(super().read(-1 if size is None else size))

    def read1(self, size: int = -1) -> bytes:
        return self._counted(super().read1(size))

    def _counted(self, data: bytes) -> bytes:
        self._given += len(data)
        check_size(f"{self._label}, unpacked", self._given, self._limit)
        return data


class Source:
    """A file on disk or in an archive. It can be opened any number of times."""

    def __init__(
        self, name: str, path: str, opener: Callable[[], IO[bytes]], size: int, limit: int
    ) -> None:
        self.name = name
        self.path = PurePosixPath(re.sub(r"(?i)(?<=[^/])\.gz$", "", path))
        self.stem = str(self.path).removesuffix(self.path.suffix)
        self.suffix = self.path.suffix.lower()
        self.size = size
        self.samples: dict[str, Any] = {}  # what detection has parsed, shared by the formats
        self._opener = opener
        self._limit = limit

    def place(self, line: int) -> str:
        return f"{self.name} line {line}"

    def forget(self) -> None:
        """Free what detection kept, since a folder may hold very many files."""
        self.samples.clear()
        self.__dict__.pop("head", None)

    @cached_property
    def head(self) -> str:
        """The start of the text. Binary files are refused here."""
        with self.text() as stream:
            head = stream.read(HEAD_BYTES)
        if len(_CONTROLS.findall(head)) > 2 + len(head) / 50:
            raise InvalidInput(f"{self.name}: is a binary file, not text")
        return _without_debris(head)

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """Decoded, with every line ending as a line feed."""
        encoding, errors = self._encoding
        try:
            with self._bytes() as raw, io.TextIOWrapper(raw, encoding, errors) as stream:
                yield stream
        except UnicodeDecodeError:
            raise InvalidInput(
                f"{self.place(self._undecodable_line())}: is binary, damaged or in an unknown "
                "encoding; save it as UTF-8"
            ) from None

    def lines(self) -> Iterator[str]:
        """Each line with its ending."""
        with self.text() as stream:
            for number, line in enumerate(iter(lambda: stream.readline(LONGEST_PIECE), ""), 1):
                if len(line) == LONGEST_PIECE:
                    raise LimitExceeded(f"{self.place(number)}: is over {LONGEST_PIECE // MB} MB")
                yield _without_debris(line)

    @contextmanager
    def _bytes(self) -> Iterator[IO[bytes]]:
        with reporting_faults(self.name), ExitStack() as stack:
            raw = stack.enter_context(self._opener())
            packed = raw.read(2) == b"\x1f\x8b"
            raw.seek(0)
            if packed:
                raw = cast(IO[bytes], stack.enter_context(_Unpacked(raw, self.name, self._limit)))
            yield raw

    @cached_property
    def _encoding(self) -> tuple[str, str]:
        with self._bytes() as raw:
            start = raw.read(HEAD_BYTES)
        for magic, what in _OTHER_KINDS.items():
            if start[:32].lower().startswith(magic.lower()):
                raise InvalidInput(f"{self.name}: is {what}")
        for mark, encoding in _BOMS:
            if start.startswith(mark):
                return encoding, "strict"
        for encoding, high, low in (("utf-16-le", 1, 0), ("utf-16-be", 0, 1)):
            if start[high::2].count(0) > len(start) / 4 + 4 * start[low::2].count(0):
                return encoding, "strict"
        strays = start.decode("utf-8", "replace").count("\ufffd")
        wide = len(re.sub(r"[\x00-\x7f]+", "", start.decode("utf-8", "ignore")))
        return "utf-8", "strict" if wide >= max(strays, 1) else _OR_CP1252

    def _undecodable_line(self) -> int:
        encoding, errors = self._encoding
        decoder = codecs.getincrementaldecoder(encoding)(errors)
        line = 1
        with self._bytes() as raw:
            for piece in iter(lambda: raw.readline(MB), b""):
                try:
                    line += decoder.decode(piece).count("\n")
                except UnicodeDecodeError:
                    break
        return line
