"""Turns a file's bytes into text, however it was saved. Traces and text dumps all pass through here."""

from __future__ import annotations

import codecs
import re

# UTF-32's little-endian mark begins with UTF-16's, so it goes first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 8192
# All control characters but those that editors and terminals leave: bell to carriage return, Ctrl-Z and escape.
_CONTROL = re.compile("[\x00-\x06\x0e-\x19\x1c-\x1f\x7f]")


def decode_text(data: bytes, *, lenient: bool = False) -> str:
    """The text of UTF-8, UTF-16, UTF-32 or GBK bytes, with `\\n` for every line end.

    Raises ValueError, with the reason, if they are not text. With `lenient`, for logs that many programs wrote to,
    it never does: bytes that make no character become U+FFFD.
    """
    encoding = _evident_encoding(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        text = _decode_otherwise(data, encoding, error, lenient)
    if not lenient:
        _refuse_binary(text)
    if "\r" in text:
        # Two returns are what a CRLF file gets from passing through a Windows text stream again.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text


def _evident_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in its ASCII characters, whose zero bytes all fall on one side.
    sample = data[:_SAMPLE]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(len(sample) // 16, 2 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _decode_otherwise(data: bytes, encoding: str | None, error: UnicodeDecodeError, lenient: bool) -> str:
    if encoding is None:
        try:
            # GB2312 is the part of GBK in which a stray byte cannot swallow the ASCII character after it.
            return data.decode("gb2312" if lenient else "gb18030")
        except UnicodeDecodeError:
            pass
    text = data.decode(encoding or "utf-8", "replace")
    if lenient:
        return text
    _refuse_binary(text)
    line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
    tried = error.encoding.upper() if encoding else "UTF-8, UTF-16 or GBK"
    raise ValueError(f"line {line} is not {tried} text: the file is binary, damaged or in another encoding")


def _refuse_binary(text: str) -> None:
    zero = text.find("\0")
    if zero >= 0:
        line = text.count("\n", 0, zero) + 1
        raise ValueError(f"it is binary data, not text: line {line} has a zero byte")
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > max(2, len(sample) // 16):
        raise ValueError("it is binary data, not text: it is full of control characters")
