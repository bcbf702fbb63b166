"""Cleans a log of what terminals and loggers add to it, and lets each text reader find its records."""

from __future__ import annotations

import re
import unicodedata

from ascsim.dumps.dump_file import DumpFile
from ascsim.dumps.model import Dump
from ascsim.dumps.text import decoded, dumptensor, msdebug, printed, table, tilelang, tprint
from assembler.support.encodings import decode_text

# Each with something that any of its records has.
_READERS = {"dump": dumptensor, "tprint": tprint, "[desc=": tilelang, "{": msdebug}
_LINE_COST = 256
_ESCAPES = re.compile(r"\x1b(?:\[[0-?]{0,64}[ -/]?[@-~]|\][^\a\x1b\n]{0,512}(?:\a|\x1b\\)|\([AB0])|[\0\x1a]")
# What Unicode's own normalisation leaves of a Chinese keyboard's or a word processor's punctuation.
_PUNCTUATION = {"【": "[", "】": "]", "。": ".", "\u2212": "-", "\u200b": "", "\ufeff": ""}
# How the lines begin that the tools print, so that whatever stands before one was added.
_ANCHOR = re.compile(
    r"\[ai[vc] block \d|optype=|dumphead:|dumptensor: ?desc|=== \[tprint |=== dumptensor |tprint |\(msdebug\)"
)
_MAX_PREFIX = 200
_DATE = r"(?:\d{2,4}[-/.]\d\d?[-/.]\d{1,4}[-T_ ]|\d{8}[-T_ ]|(?:[A-Z][a-z]{2} {1,2}){1,2}\d\d? )"
_TIME = r"\d\d?:\d\d:\d\d(?:[.,:]\d{1,9}){0,2}(?:Z| ?\+\d\d:?\d\d|-\d\d:?\d\d| [AP]M| UTC| CST)?"
_TIMESTAMP = re.compile(rf"\[{_DATE}?{_TIME}[^\]]{{0,12}}\]:? ?|{_DATE}?{_TIME}(?::| \|| -)?(?:\s|$|(?=\[))")
# These could be values, so they are trusted only in a file that has no headers to learn from.
_SECONDS = re.compile(r"(?:\[ *\d+\.\d+\]|\d+\.\d+:?)\s+(?=[-\[\dni])")


def plain_text(file: DumpFile) -> str:
    if len(file.data) > (most := file.allowance // 4):
        way_out = "Raise --max-memory, or keep only the part that you need"
        raise file.damaged(f"it is past the limit of {most >> 20:,} MiB of text", way_out)
    text = _plain(file, decode_text(file.data[:], lenient=True))
    file.spend(text.count("\n") * _LINE_COST, "the number of its lines")
    return text


def read(file: DumpFile) -> Dump:
    text = plain_text(file)
    lines = _without_prefixes(text.split("\n"))
    lower = text.lower()
    formats = [name for word, reader in _READERS.items() if word in lower for name in reader.read(file, lines)]
    if not formats and file.path.suffix.lower() != ".csv":
        formats = decoded.read(file, lines)
    formats = formats or table.read(file, text) or printed.read(file, "\n".join(lines))
    if not formats:
        table.refuse_near_miss(file, text)
        raise file.damaged(
            "it is text, but no line starts a DumpTensor, TPRINT or msDebug record or a printed tensor, "
            "and it is not a table of numbers",
            "Check that the kernel was built with dumping on, and that this is all of its output",
        )
    return file.finish("+".join(dict.fromkeys(formats)))


def _plain(file: DumpFile, text: str) -> str:
    text = text.replace("\t", " ")
    if any(character in text for character in "\x1b\0\x1a"):
        file.spend((text.count("\x1b") + text.count("\0") + text.count("\x1a")) * 64, "its control characters")
        text = _ESCAPES.sub("", text)
    if text.isascii():
        return text
    file.spend(len(text) * 4, "its length")
    # Only the blocks with spaces, full-width forms and the ellipsis: other characters can grow eighteenfold.
    wide = [0xA0, *range(0x2000, 0x200B), 0x2026, 0x202F, 0x3000, *range(0xFF01, 0xFF5F)]
    for old, new in {**{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in wide}, **_PUNCTUATION}.items():
        text = text.replace(old, new)
    return text


def _without_prefixes(lines: list[str]) -> list[str]:
    """Takes off the timestamp, or any other prefix, that a logger put before each line."""
    anchors = [
        (found.start(), n) for n, line in enumerate(lines) if (found := _ANCHOR.search(line[:_MAX_PREFIX].lower()))
    ]
    learned = _learn_prefix(lines, *min(anchors)) if anchors else _SECONDS
    result = []
    for line in lines:
        found = (learned and learned.match(line)) or _TIMESTAMP.match(line)
        result.append(line[found.end() :] if found else line)
    return result


def _learn_prefix(lines: list[str], length: int, index: int) -> re.Pattern[str] | None:
    """A pattern for what precedes a header, with any numbers, if the lines after it have that too."""
    prefix = lines[index][:length]
    if not prefix.strip():
        return None
    pattern = ""
    for number, name, space, other in re.findall(r"(\s*\d+)|([A-Z][a-z]{2})|(\s+)|(.)", prefix.rstrip()):
        pattern += r"\s*\d+(?!\d)" if number else "[A-Z][a-z]{2}" if name else r"\s+" if space else re.escape(other)
    learned = re.compile(pattern + (r"(?:\s|$)" if prefix[-1].isspace() else ""))
    following = [line for line in lines[index + 1 : index + 9] if line.strip()]
    return learned if 2 * sum(1 for line in following if learned.match(line)) >= max(len(following), 1) else None
