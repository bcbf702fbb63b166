from pathlib import Path

import ascsim

SOURCE = Path(__file__).parent / "kernels/data_cache.asc"


def test_a_recording_knows_uncached_loads_and_the_number_of_cores():
    lines = enumerate(SOURCE.read_text().splitlines(), 1)
    marks = [(number, text.partition("//~ ")[2]) for number, text in lines if "//~" in text]
    found = ascsim.record(SOURCE, cores=2).findings
    assert [(each.source.line, each.code) for each in found] == marks
