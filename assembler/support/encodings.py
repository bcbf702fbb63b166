"""Turns a file's bytes into text, however it was saved. Traces and text dumps all pass through here."""

from __future__ import annotations

import math
import re
from contextlib import suppress

_SAMPLE = 8192
_START = 32
_ASCII_RUN = re.compile(r"(?:^[\t-~]|(?<!\0)[\t-~]{3})(?!\0)")  # at the start, or three anywhere
# All control characters but those that editors and terminals leave: bell to carriage return, Ctrl-Z and escape.
_CONTROL = re.compile("[\x00-\x06\x0e-\x19\x1c-\x1f\x7f]")


def decode_text(data: bytes, *, lenient: bool = False) -> str:
    """Returns the text of UTF-8, UTF-16, UTF-32 or GBK bytes, with `\\n` for every line end.

    Raises ValueError, with the reason, if they are not text. With `lenient`, for logs that many programs wrote to,
    it never does: bytes that make no character become U+FFFD.
    """
    text = _decoded(data, lenient).removeprefix("\ufeff")
    if not lenient:
        _refuse_binary(text)
    if "\r" in text:
        # Two returns are what a CRLF file gets from passing through a Windows text stream again.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text


def _decoded(data: bytes, lenient: bool) -> str:
    # GB2312 is the part of GBK in which a stray byte cannot swallow the ASCII character after it.
    candidates = ["utf_8", "utf_16", "utf_32", "gb2312" if lenient else "gb18030"]
    if data.find(b"\0", 0, _SAMPLE) >= 0:
        candidates += ["utf_16_le", "utf_16_be"]  # without a mark, which are slow to rule out in a long text
    else:
        with suppress(UnicodeDecodeError):
            return data.decode()  # plain UTF-8 is spared the 25 ms that charset-normalizer takes to import
    encoding = _encoding_of(data, candidates)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        text = data.decode(encoding, "replace")
        if lenient:
            return text
        _refuse_binary(text)
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        tried = error.encoding.upper() if encoding.startswith(("utf_16", "utf_32")) else "UTF-8, UTF-16 or GBK"
        reason = f"line {line} is not {tried} text: the file is binary, damaged or in another encoding"
        raise ValueError(reason) from None


def _encoding_of(data: bytes, candidates: list[str]) -> str:
    """Returns the likeliest of the candidates, or UTF-8 if none fits."""
    from charset_normalizer import from_bytes

    # The library gives up on a damaged file, such as a log that was cut off, so the start alone is tried next.
    for part in (data, data[:_START]):
        for match in from_bytes(part, cp_isolation=candidates, threshold=math.inf, preemptive_behaviour=False):
            # It judges prose, and can take rows of numbers for Chinese in UTF-16, in which no ASCII would be left.
            if match.bom or _ASCII_RUN.search(str(match)):
                return match.encoding
    return "utf_8"


def _refuse_binary(text: str) -> None:
    zero = text.find("\0")
    if zero >= 0:
        line = text.count("\n", 0, zero) + 1
        raise ValueError(f"it is binary data, not text: line {line} has a zero byte")
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > max(2, len(sample) // 16):
        raise ValueError("it is binary data, not text: it is full of control characters")
