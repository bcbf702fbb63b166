import random

import pytest

from assembler.support.encodings import decode_text

TEXT = ".gm float x[8]  // 输入，一行\nasc_add(z, x, y, 8)\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_unicode_however_saved(encoding, mark, line_end):
    assert decode_text((mark + TEXT.replace("\n", line_end)).encode(encoding)) == TEXT


@pytest.mark.parametrize("encoding", ["gbk", "gb18030", "utf-32"])
def test_other_encodings(encoding):
    assert decode_text(TEXT.encode(encoding)) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gbk"])
@pytest.mark.parametrize("text", ["#", ".end", "# 中\n", "[1，2]", "  0, 0, 0, # 中", "0.000000, " * 99])
def test_text_that_is_too_short_or_too_dull_to_look_like_prose(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_a_log_that_is_cut_inside_a_character_is_read_up_to_there(encoding):
    assert decode_text(TEXT.encode(encoding)[:-1], lenient=True) == TEXT[:-1] + "\ufffd"


def test_zero_bytes_do_not_make_a_log_utf16():
    text = "\0" * 100 + "1.0, 2.0,\n" * 20
    assert decode_text(text.encode(), lenient=True) == text


def test_empty_file_is_empty_text():
    assert decode_text(b"") == ""


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (bytes(64), "binary"),
        (random.Random(1).randbytes(4096), "binary"),
        (bytes(range(1, 7)) * 9, "control characters"),
        (b"a long enough line\n" * 9 + b"\0", "line 10 has a zero byte"),
        (b"one\ncaf\xe9\n", "line 2 is not UTF-8, UTF-16 or GBK"),
        (b"two\ncaf\xe9\n\n", "line 2 is not UTF-8, UTF-16 or GBK"),  # of an even length, so valid as UTF-16
        (TEXT.encode("utf-16")[:-1], "line 2 is not UTF-16"),
    ],
)
def test_what_is_not_text_is_refused_with_the_reason(data, reason):
    with pytest.raises(ValueError, match=reason):
        decode_text(data)


def test_lenient_decoding_keeps_what_surrounds_a_stray_byte():
    assert decode_text(b"junk \xe9[1, 2]\r\n", lenient=True) == "junk \ufffd[1, 2]\n"
