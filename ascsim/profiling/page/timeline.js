// The part of a launch that is in view, and how the mouse and the keys move it.

const SHORTEST_VIEW = 20; // cycles
const HOVER_REACH = 4; // pixels

class Timeline {
  chosenPlace = null;

  /** `onChoice` gets the place of a call that is clicked, or null. `sourceOf` returns the text at a place. */
  constructor(section, onChoice, sourceOf) {
    this.data = JSON.parse(section.querySelector("script").textContent);
    this.lanes = readLanes(this.data);
    this.box = section.querySelector(".timeline");
    this.canvas = section.querySelector("canvas");
    this.status = section.querySelector("output");
    this.tooltip = document.getElementById("tooltip");
    this.onChoice = onChoice;
    this.sourceOf = sourceOf;
    this.canvas.parentElement.style.height = `${layOut(this.lanes)}px`;
    this.show(0, this.data.cycles);
    this.listen(section);
  }

  xOf(time) {
    return LABEL_WIDTH + (time - this.from) / this.cyclesPerPixel;
  }

  timeAt(x) {
    return this.from + (x - LABEL_WIDTH) * this.cyclesPerPixel;
  }

  /** Returns a time in microseconds since the launch was started. */
  us(cycles) {
    return this.data.launchUs + cycles * this.data.usPerCycle;
  }

  show(from, length) {
    const { cycles } = this.data;
    length = Math.min(Math.max(length, SHORTEST_VIEW), cycles);
    this.from = Math.min(Math.max(from, 0), cycles - length);
    this.to = this.from + length;
    this.cyclesPerPixel = length / Math.max(1, this.box.clientWidth - LABEL_WIDTH);
    this.status.value = `${microseconds(this.us(this.from))} to ${microseconds(this.us(this.to))} µs`;
    this.tooltip.hidden = true;
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      if (this.box.clientWidth) new Painter(this).paint();
    });
  }

  pan(cycles) {
    this.show(this.from + cycles, this.to - this.from);
  }

  zoom(factor, around = (this.from + this.to) / 2) {
    const length = this.to - this.from;
    factor = Math.min(factor, length / SHORTEST_VIEW);
    this.show(around - (around - this.from) / factor, length / factor);
  }

  choose(place) {
    this.chosenPlace = place;
    this.visited = -1;
    for (const lane of this.lanes) lane.choose(place);
    this.pan(0);
  }

  /** Zooms to the next call of the chosen line, on the first lane in view that has one. */
  visitNextCall() {
    const lanes = this.lanes.filter((lane) => lane.chosenCalls?.length);
    const lane = lanes.find((each) => each.top >= this.box.scrollTop + RULER_HEIGHT) ?? lanes[0];
    if (!lane) return;
    const call = lane.chosenCalls.find((each) => each > this.visited && lane.ends[each] >= this.from) ?? lane.chosenCalls[0];
    const length = Math.min(this.to - this.from, Math.max(8 * (lane.ends[call] - lane.ready[call]), 2000));
    this.visited = call;
    if (lane.top < this.box.scrollTop || lane.top + LANE_HEIGHT > this.box.scrollTop + this.box.clientHeight) {
      this.box.scrollTop = lane.top - this.box.clientHeight / 2;
    }
    this.show((lane.ready[call] + lane.ends[call] - length) / 2, length);
  }

  /** Returns whether the key is one of ours. */
  press(key) {
    const step = (this.to - this.from) / 5;
    const actions = [
      [["+", "=", "w"], () => this.zoom(2)],
      [["-", "s"], () => this.zoom(0.5)],
      [["arrowleft", "a"], () => this.pan(-step)],
      [["arrowright", "d"], () => this.pan(step)],
      [["0"], () => this.show(0, this.data.cycles)],
      [["n"], () => this.visitNextCall()],
      [["escape"], () => this.onChoice(null)],
    ];
    const action = actions.find(([keys]) => keys.includes(key.toLowerCase()));
    action?.[1]();
    return Boolean(action);
  }

  listen(section) {
    const { box, canvas } = this;
    new ResizeObserver(() => this.pan(0)).observe(box);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.pan(0));
    box.addEventListener("scroll", () => this.pan(0));
    for (const button of section.querySelectorAll("[data-key]")) {
      button.addEventListener("click", () => this.press(button.dataset.key));
    }
    section.addEventListener("keydown", (event) => {
      const scrollsSource = event.key.startsWith("Arrow") && event.target.closest(".source");
      if (event.ctrlKey || event.metaKey || event.altKey || scrollsSource) return;
      if (this.press(event.key)) event.preventDefault();
    });
    canvas.addEventListener("wheel", (event) => this.turnWheel(event), { passive: false });
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.drag = { x: event.clientX, y: event.clientY, from: this.from, top: box.scrollTop, hasMoved: false };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => (this.drag ? this.moveDrag(event) : this.hover(event)));
    canvas.addEventListener("pointerup", (event) => {
      if (this.drag && !this.drag.hasMoved) {
        const { lane, call } = this.under(event);
        this.onChoice(lane?.kinds[call]?.place ?? null);
        this.hover(event);
      }
      this.drag = null;
    });
    canvas.addEventListener("pointercancel", () => (this.drag = null));
    canvas.addEventListener("pointerleave", () => (this.tooltip.hidden = true));
  }

  /** Over the lanes' names, the wheel scrolls as usual. */
  turnWheel(event) {
    if (event.offsetX < LABEL_WIDTH) return;
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      this.pan((event.deltaX || event.deltaY) * unit * this.cyclesPerPixel);
    } else {
      this.zoom(2 ** ((-event.deltaY * unit) / 200), this.timeAt(event.offsetX));
    }
  }

  moveDrag(event) {
    const { drag } = this;
    drag.hasMoved ||= Math.hypot(event.clientX - drag.x, event.clientY - drag.y) > 3;
    if (!drag.hasMoved) return;
    this.box.scrollTop = drag.top + drag.y - event.clientY;
    this.show(drag.from + (drag.x - event.clientX) * this.cyclesPerPixel, this.to - this.from);
  }

  /** Returns the lane, the time and the call under the pointer. */
  under(event) {
    if (event.offsetX < LABEL_WIDTH || event.offsetY < RULER_HEIGHT) return {};
    const y = event.offsetY + this.box.scrollTop;
    const lane = this.lanes.find((each) => each.top <= y && y < each.top + LANE_HEIGHT);
    const time = this.timeAt(event.offsetX);
    return { lane, time, call: lane?.callNear(time, HOVER_REACH * this.cyclesPerPixel) };
  }

  hover(event) {
    const { tooltip } = this;
    const { lane, time, call } = this.under(event);
    let lines = [];
    if (call >= 0) lines = this.describeCall(lane, call);
    else if (lane?.merged && time >= lane.merged.from) lines = this.describeStretch(lane, time);
    tooltip.textContent = lines.filter(Boolean).join("\n");
    tooltip.hidden = !lines.length;
    tooltip.style.left = "0";
    const { clientWidth, clientHeight } = document.documentElement;
    const fitsBelow = event.clientY + 18 + tooltip.offsetHeight < clientHeight;
    tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 12, clientWidth - tooltip.offsetWidth - 4))}px`;
    tooltip.style.top = `${fitsBelow ? event.clientY + 18 : event.clientY - tooltip.offsetHeight - 8}px`;
  }

  describeCall(lane, call) {
    const kind = lane.kinds[call];
    const [ready, start, end] = [lane.ready, lane.starts, lane.ends].map((times) => this.us(times[call]));
    const between = (from, to) => `${microseconds(to - from)} µs, from ${microseconds(from)} to ${microseconds(to)}`;
    return [
      `${kind.name} on ${lane.name} of ${lane.core.name}`,
      kind.place,
      this.sourceOf(kind.place),
      start > ready && `waits ${between(ready, start)}`,
      end > start && `works ${between(start, end)}`,
      end === ready && `at ${microseconds(end)} µs`,
      kind.isCritical && "on the critical path",
    ];
  }

  describeStretch(lane, time) {
    const { from, busy, stall } = lane.merged;
    const at = Math.floor(((time - from) / (this.data.cycles - from)) * busy.length);
    return [
      `merged calls on ${lane.name} of ${lane.core.name}`,
      `around ${microseconds(this.us(time))} µs it works ${busy[at] ?? 0}% of the time, and waits ${stall[at] ?? 0}%`,
    ];
  }
}
