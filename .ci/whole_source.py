"""Prints what the compiler gets for a source that includes these headers: `whole_source.py PRODUCT HEADER...`."""

import sys
import tempfile
from pathlib import Path

from asc_isa.products import product_named
from ascsim.recording.building.build import Sources, Translation
from ascsim.recording.building.toolchain import Compiler

with tempfile.TemporaryDirectory() as folder:
    source = Path(folder, "all.cpp")
    source.write_text("".join(f'#include "{Path(header).resolve()}"\n' for header in sys.argv[2:]))
    translation = Translation(Compiler("gnu++17"), Sources([str(source)]))
    print(translation.plain_sources(translation.preprocess(product_named(sys.argv[1])))[0])
