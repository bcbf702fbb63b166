"""The page of `--html`, in a real browser."""

import shutil

import pytest

import ascsim
from ascsim.profiling.page import document, timeline_data

KERNEL = """.launch {name}
.core vector 0..{blocks}
.ub float t[8192]
.for i in 0..{passes}
.loc "{file}" 2
asc_copy_gm2ub t, x, 32768
asc_sync_notify PIPE_MTE2, PIPE_V, EVENT_ID0
.loc "{file}" 3
asc_sync_wait PIPE_MTE2, PIPE_V, EVENT_ID0
.loc "{file}" 4
asc_exp t, t, 8192
asc_sync
.end
"""
SOURCE = """void kernel() {
  copy(); // 把数据从全局内存搬到片上的缓冲区
  wait();
  exp(); // </script><img src=x>&lt;
}
"""
# Counts the canvas's pixels that have the colour of a CSS variable, once it has been painted.
PIXELS = """async (name) => {
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const canvas = document.querySelector(".launch:not([hidden]) canvas");
  const pen = canvas.getContext("2d");
  const colour = getComputedStyle(canvas).getPropertyValue(name);
  const wanted = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  const { data } = pen.getImageData(0, 0, canvas.width, canvas.height);
  let count = 0;
  for (let at = 0; at < data.length; at += 4) count += wanted.every((value, channel) => value === data[at + channel]);
  return count;
}"""
FIRST_MTE2, FIRST_VECTOR = 73, 95  # the middle of those lanes, from the canvas's top


@pytest.fixture(scope="module")
def tab():
    """Fails the tests if a page reports an error, or asks for anything but itself."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("the page is tested in Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        tab, problems = browser.new_page(viewport={"width": 900, "height": 1400}, offline=True), []
        tab.on("pageerror", lambda error: problems.append(error))
        tab.on("console", lambda message: message.type == "error" and problems.append(message.text))
        tab.on("request", lambda request: request.url.endswith(".html") or problems.append(request.url))
        yield tab
        browser.close()
    assert not problems


def open_page(tab, folder, *launches, file="k.cpp", **options):
    """Each launch is its number of blocks and of passes."""
    text = ".product a2\n.gm float x[8192] = 1\n"
    for number, (blocks, passes) in enumerate(launches):
        text += KERNEL.format(name=f"k{number}", blocks=blocks, passes=passes, file=file)
    profile = ascsim.profile(folder / "k.asm", text=text)
    profile.save_html(folder / "k.html", **options)
    tab.goto((folder / "k.html").as_uri())
    return profile


def view(tab):
    start, _, end, _ = tab.locator("output:visible").inner_text().split()
    return float(start), float(end)


def point_at(tab, time_us, y):
    (start, end), box = view(tab), tab.locator("canvas:visible").bounding_box()
    tab.mouse.move(box["x"] + 72 + (box["width"] - 72) * (time_us - start) / (end - start), box["y"] + y)


def test_the_page_has_the_figures_and_the_users_text_as_text(tab, tmp_path):
    name = "<b>&amp;'$title.cpp"
    (tmp_path / name).write_bytes(SOURCE.replace("\n", "\r\n").encode("gbk"))
    profile = open_page(tab, tmp_path, (2, 4), file=name)
    text, (launch,) = tab.inner_text("body"), profile.to_json()["launches"]
    assert f"about {profile.duration_us:,.2f} µs" in text and "not measurements" in text
    assert all(each in text for each in [*launch["caveats"], name, *SOURCE.splitlines()[1:4]])
    assert tab.locator(".advice .pattern").count() == len(launch["advice"]) > 0
    assert not tab.locator("img, .source b").count()
    cost = next(cost for cost in launch["lines"] if cost["line"] == 4)
    cells = tab.locator("[data-place$=':4'] td").all_inner_texts()
    assert cells[:3] == ["16", f"{cost['busy_us']:.2f}", f"{cost['stall_us']:.2f}"]
    assert all(tab.evaluate(PIXELS, colour) for colour in ("--work", "--stall", "--path"))
    tab.locator("[data-place$=':4']").click()
    assert tab.evaluate(PIXELS, "--chosen")


def test_the_wheel_dragging_keys_and_buttons_move_the_view(tab, tmp_path):
    profile = open_page(tab, tmp_path, (1, 8))
    start, end = whole = view(tab)
    assert end == pytest.approx(profile.duration_us, abs=0.002)
    length = end - start
    point_at(tab, start + length / 4, FIRST_VECTOR)
    tab.mouse.wheel(0, -200)  # doubles the scale, and what is under the pointer stays there
    tab.evaluate(PIXELS, "--work")
    assert view(tab) == pytest.approx((start + length / 8, start + 5 * length / 8), abs=length / 100)
    tab.mouse.down()
    point_at(tab, start + length / 8, FIRST_VECTOR)
    tab.mouse.up()
    assert view(tab)[0] == pytest.approx(start + length / 4, abs=length / 100)
    tab.keyboard.press("d")
    assert view(tab)[0] == pytest.approx(start + length / 4 + length / 10, abs=length / 100)
    tab.get_by_label("zoom in").click()
    assert view(tab)[1] - view(tab)[0] == pytest.approx(length / 4, abs=0.002)
    tab.get_by_text("whole launch").click()
    assert view(tab) == whole


def test_a_line_and_its_calls_find_each_other(tab, tmp_path):
    (launch,) = open_page(tab, tmp_path, (1, 3)).to_json()["launches"]
    assert "cannot be read" in tab.inner_text(".source") and not tab.evaluate(PIXELS, "--chosen")
    copy_us = next(cost["busy_us"] for cost in launch["lines"] if cost["line"] == 2) / 3
    point_at(tab, view(tab)[0] + copy_us / 2, FIRST_MTE2)
    assert tab.inner_text("#tooltip").startswith("asc_copy_gm2ub on MTE2 of vector core 0\nk.cpp:2\n")
    assert "on the critical path" in tab.inner_text("#tooltip")
    point_at(tab, view(tab)[0] + copy_us / 2, FIRST_VECTOR)
    assert "asc_sync_wait" in tab.inner_text("#tooltip") and "waits" in tab.inner_text("#tooltip")
    tab.mouse.down()
    tab.mouse.up()
    assert tab.get_attribute("tr.chosen", "data-place") == "k.cpp:3" and tab.evaluate(PIXELS, "--chosen")
    tab.keyboard.press("Escape")
    assert not tab.evaluate(PIXELS, "--chosen")
    assert tab.evaluate("[...timelines.values()][0].lanes.map((lane) => lane.arrows.length)") == [0, 0, 3]


def test_launches_take_turns_on_a_narrow_dark_page(tab, tmp_path, monkeypatch):
    monkeypatch.setattr(document, "MOST_LAUNCHES", 2)
    tab.emulate_media(color_scheme="dark")
    tab.set_viewport_size({"width": 360, "height": 1400})
    open_page(tab, tmp_path, (1, 5), (1, 1), (2, 3), file="long" * 30 + ".cpp")
    assert tab.locator("h2:visible").inner_text().startswith("launch 0, k0") and "2 longest" in tab.inner_text("nav")
    tab.get_by_role("link", name="launch 2").click()
    tab.wait_for_selector("#launch-2:visible")
    assert tab.evaluate(PIXELS, "--work") and tab.evaluate("document.documentElement.scrollWidth") <= 360
    tab.set_viewport_size({"width": 900, "height": 1400})


@pytest.mark.parametrize(("most_calls", "note"), [(1200, "every call of the first 2 cores"), (100, " up to ")])
def test_calls_that_do_not_fit_are_merged_and_keep_their_time(tab, tmp_path, monkeypatch, most_calls, note):
    monkeypatch.setattr(document, "MOST_CALLS", most_calls)
    monkeypatch.setattr(timeline_data, "MOST_CORES", 4)
    (launch,) = open_page(tab, tmp_path, (6, 100)).to_json()["launches"]
    text = tab.inner_text("body")
    assert "3,000 calls, too many" in text and note in text and "4 of the 6 cores" in text
    lanes = tab.evaluate("""() => {
      const [{ lanes, data }] = timelines.values();
      return lanes.map((lane) => [lane.name, lane.kinds.length, lane.busy.filledUpTo(Infinity) * data.usPerCycle]);
    }""")
    assert 0.8 * most_calls <= sum(calls for _, calls, _ in lanes) <= most_calls
    busy_us = next(use["busy_us"] for use in launch["pipes"] if use["pipe"] == "PIPE_V")
    assert [time for name, _, time in lanes if name == "VECTOR"] == pytest.approx([busy_us] * 4, 0.02)
