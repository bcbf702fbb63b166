"""Made-up device logs, in the newest spelling of the vendor's printer."""


def record(desc, values, core="AIV Block 0", dtype="float32", position="UB"):
    cells = [f"{value:f}" if "float" in dtype else str(value) for value in values]
    lines = [cells[:31], *(cells[start : start + 30] for start in range(31, len(cells), 30))]
    header = f"[{core}] DumpTensor: desc={desc}, addr=0x0, data_type={dtype}, position={position}"
    return f"{header}, dump_size={len(cells)}\n[" + ", \n".join(", ".join(line) for line in lines) + "]\n"
