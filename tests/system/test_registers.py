import pytest
from harness import findings, only_finding, passes, run_silently


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("program_counter", [0, 0]),
        ("phy_stack_base", [0, 0]),
        ("sys_virtual_base", [0, 0]),
        ("smmu_tag_version", [0, 0]),
        ("icache_preload_status", [0, 0]),
        ("status", [0, 0]),
        ("vf_len", [256, 256]),
        ("core_id", [2, 3]),
        ("block_idx", [1, 1]),
        ("block_num", [2, 2]),
        ("sub_block_id", [0, 1]),
        ("sub_block_num", [2, 2]),
    ],
)
def test_values(name, values):
    text = f"""
        .gm int64_t y[4]
        .core cube 0..2
        .core vector 0..4
        asc_store_dev y + 2 * block_idx + sub_block_idx, asc_get_{name}()
        """
    assert run_silently(text, "950")["y"][2:].tolist() == values


def test_the_status_says_that_it_is_not_kept():
    finding = only_finding("asc_get_status")
    assert (finding.code, finding.severity) == ("not-simulated", "note")


def test_the_cycle_counter_counts_its_reads():
    text = ".gm int64_t y[3]\n.for i in 0..3\ny[i] = asc_get_system_cycle()\n.end"
    assert run_silently(text)["y"].tolist() == [1, 2, 3]


@pytest.mark.parametrize(("product", "number"), [("a2", 2201), ("a3", 2201), ("950", 3510)])
def test_architecture(product, number):
    run_silently(f"uint32_t version = 0;\nasc_get_arch_ver(version);\n.expect version = {number}", product)


def test_buffers_from_addresses():
    run_silently("""
        .gm half y[128]
        uint64_t offset = 0;
        __ubuf__ half* first = (__ubuf__ half*)asc_get_phy_buf_addr(offset);
        offset += 64 * sizeof(half);
        __ubuf__ half* second = (__ubuf__ half*)asc_get_phy_buf_addr(offset);
        asc_duplicate_sync first, 1, 64
        asc_duplicate_sync second, 2, 64
        asc_copy_ub2gm_sync y, first, 256
        .expect y[0:64] = 1
        .expect y[64:128] = 2
        """)


def test_registers_that_are_only_read_back():
    run_silently("""
        .var int64_t address
        .var asc_store_atomic_config config
        .var int64_t type
        asc_set_ffts_base_addr 0x1000
        address = asc_get_ffts_base_addr()
        .expect address = 0x1000
        asc_set_store_atomic_config_v1 1, 0
        asc_get_store_atomic_config config
        type = config.atomic_type + 8 * config.atomic_op
        .expect type = 1
        """)


def test_hints_change_nothing():
    run_silently("""
        .product 950
        .gm uint64_t x[1] = 3
        asc_datacache_preload x, 4096
        asc_icache_preload (__gm__ void*)(asc_get_program_counter() & 0xFFFFFFFFFFFF), 32
        .expect x = 3
        """)


def test_discarding_the_cache_needs_the_stores_written_back():
    passes("""
        .gm int32_t x[32]
        x[0] = 1
        asc_dcci_entire_out
        asc_dci
        x[0] = 2
        x[16] = 2
        asc_dcci_single x
        asc_dci  #~ not-simulated
        """)


@pytest.mark.parametrize(
    ("product", "call", "code"),
    [
        ("a2", "asc_get_overflow_status", "not-simulated"),
        ("950", "asc_set_store_atomic_config_v2 1, 2", "not-simulated"),
        ("950", "asc_get_store_atomic_config {atomic_type=0}", "not-simulated"),
        ("a2", "asc_set_store_atomic_config_v1 7, 0", "range"),
        ("a2", "asc_set_ffts_base_addr 1 << 48", "range"),
        ("a2", "asc_get_phy_buf_addr 1 << 20", "range"),
        ("a2", "asc_dci", "unsupported-product"),
    ],
)
def test_refusals(product, call, code):
    assert [finding.code for finding in findings(call, product)] == [code]


def test_the_older_name_of_the_squeeze_status():
    finding = only_finding(".var int64_t n = 1\nasc_clear_ar_spr\nasc_sync\nn = asc_get_ar_spr()\n.expect n = 0")
    assert (finding.code, finding.severity) == ("deprecated", "note")
