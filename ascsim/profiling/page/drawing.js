// Paints a timeline on its canvas. Lengths are in CSS pixels.

const LABEL_WIDTH = 72;
const RULER_HEIGHT = 22;
const CORE_HEIGHT = 18;
const LANE_HEIGHT = 22;
const BAR_HEIGHT = 16; // the critical path runs below it
const PIXELS_PER_ARROW = 30; // on one lane; closer arrows would hide the calls

/** Gives each lane its `top`, and returns the height of them all. */
function layOut(lanes) {
  let top = RULER_HEIGHT;
  lanes.forEach((lane, at) => {
    lane.isFirstOfCore = lane.core !== lanes[at - 1]?.core;
    lane.top = top + (lane.isFirstOfCore ? CORE_HEIGHT : 0);
    top = lane.top + LANE_HEIGHT;
  });
  return top;
}

/** Returns a time with as many decimals as tell apart two that are `step` apart. */
function microseconds(time, step = 0.001) {
  const decimals = Math.min(6, Math.max(0, Math.ceil(-Math.log10(step) - 1e-9)));
  return time.toLocaleString("en-US", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

class Painter {
  constructor(timeline) {
    const { canvas, box } = timeline;
    const ratio = window.devicePixelRatio;
    this.timeline = timeline;
    this.width = box.clientWidth;
    this.height = box.clientHeight;
    canvas.style.height = `${this.height}px`;
    canvas.width = Math.round(this.width * ratio);
    canvas.height = Math.round(this.height * ratio);
    this.pen = canvas.getContext("2d");
    this.pen.scale(ratio, ratio);
    this.pen.font = "11px system-ui, sans-serif";
    this.pen.textBaseline = "middle";
    this.style = getComputedStyle(canvas);
  }

  use(colour) {
    this.pen.fillStyle = this.pen.strokeStyle = this.style.getPropertyValue(`--${colour}`);
  }

  topOf(lane) {
    return lane.top - this.timeline.box.scrollTop;
  }

  paint() {
    const { pen, timeline } = this;
    const lanes = timeline.lanes.filter((lane) => this.topOf(lane) > 0 && this.topOf(lane) < this.height + CORE_HEIGHT);
    pen.save();
    pen.beginPath();
    pen.rect(LABEL_WIDTH, 0, this.width, this.height);
    pen.clip();
    for (const lane of lanes) this.paintLane(lane);
    for (const lane of lanes) this.paintArrows(lane);
    pen.restore();
    for (const lane of lanes) this.paintLabels(lane);
    this.paintRuler();
  }

  paintLane(lane) {
    const top = this.topOf(lane) + 1;
    this.paintSpans(lane.stall, "stall", top + BAR_HEIGHT - 5, 5);
    this.paintSpans(lane.busy, "work", top, BAR_HEIGHT);
    const [first, end] = lane.callsBetween(this.timeline.from, this.timeline.to);
    if (end - first < this.width / 2) {
      for (let call = first; call < end; call++) this.paintCall(lane, call, top);
    } else {
      this.paintSpans(lane.chosen, "chosen", top, BAR_HEIGHT, 3);
    }
    this.paintSpans(lane.path, "path", top + BAR_HEIGHT + 1, 3);
  }

  /** A span's height shows its share. Where there are more spans than pixels, each pixel shows the mean. */
  paintSpans(spans, colour, top, height, leastHeight = 0.5) {
    const { pen, timeline } = this;
    const bar = (left, width, share) => {
      const shown = Math.max(leastHeight, height * share);
      pen.fillRect(left, top + height - shown, width, shown);
    };
    const [first, end] = [countUpTo(spans.ends, timeline.from), countUpTo(spans.starts, timeline.to)];
    this.use(colour);
    if (end - first < this.width / 2) {
      for (let at = first; at < end; at++) {
        const [left, right] = [spans.starts[at], spans.ends[at]].map((time) => Math.round(this.clampedX(time)));
        bar(left, Math.max(right - left, 1), spans.shares[at]);
      }
      return;
    }
    for (let x = LABEL_WIDTH; x < this.width; x++) {
      const filled = spans.filledUpTo(timeline.timeAt(x + 1)) - spans.filledUpTo(timeline.timeAt(x));
      if (filled > 0) bar(x, 1, filled / timeline.cyclesPerPixel);
    }
  }

  clampedX(time) {
    return Math.min(Math.max(this.timeline.xOf(time), LABEL_WIDTH - 2), this.width + 2);
  }

  /** Adds what tells one call from the next: its edge, its name, and a tick if it takes no time. */
  paintCall(lane, call, top) {
    const { pen } = this;
    const kind = lane.kinds[call];
    const isChosen = kind.place === this.timeline.chosenPlace;
    const [ready, left, right] = [lane.ready, lane.starts, lane.ends].map((times) => Math.round(this.clampedX(times[call])));
    if (isChosen) {
      this.use("chosen");
      pen.fillRect(ready, top + BAR_HEIGHT - 5, left - ready, 5);
      pen.fillRect(Math.min(left, right - 2), top, Math.max(right - left, 2), BAR_HEIGHT);
    } else if (kind.role !== "work") {
      this.use("faint");
      pen.fillRect(right - 1, top + BAR_HEIGHT - 8, 1, 8);
    }
    if (right - left > 4) {
      this.use("paper");
      pen.fillRect(right - 1, top, 1, BAR_HEIGHT);
    }
    if (right - left > 30 && pen.measureText(kind.name).width < right - left - 8) {
      this.use("on-work");
      pen.fillText(kind.name, left + 4, top + BAR_HEIGHT / 2);
    }
  }

  paintArrows(lane) {
    const { pen, timeline } = this;
    const [first, end] = [countUpTo(lane.arrivals, timeline.from), countUpTo(lane.arrivals, timeline.to)];
    if ((end - first) * PIXELS_PER_ARROW > this.width - LABEL_WIDTH) return;
    this.use("ink");
    for (const { fromLane, sent, received, hasStalled } of lane.arrows.slice(first, end)) {
      pen.globalAlpha = hasStalled ? 0.7 : 0.2;
      const [x0, y0] = [timeline.xOf(sent), this.topOf(timeline.lanes[fromLane]) + BAR_HEIGHT / 2 + 1];
      const [x1, y1] = [timeline.xOf(received), this.topOf(lane) + BAR_HEIGHT / 2 + 1];
      const angle = Math.atan2(y1 - y0, x1 - x0);
      pen.beginPath();
      pen.moveTo(x0, y0);
      pen.lineTo(x1, y1);
      pen.stroke();
      pen.beginPath();
      pen.moveTo(x1, y1);
      for (const side of [-0.45, 0.45]) pen.lineTo(x1 - 7 * Math.cos(angle + side), y1 - 7 * Math.sin(angle + side));
      pen.fill();
    }
    pen.globalAlpha = 1;
  }

  paintLabels(lane) {
    const { pen } = this;
    const top = this.topOf(lane);
    this.use("faint");
    pen.fillText(lane.name, 12, top + LANE_HEIGHT / 2);
    if (!lane.isFirstOfCore) return;
    this.use("band");
    pen.fillRect(0, top - CORE_HEIGHT, this.width, CORE_HEIGHT - 1);
    this.use("ink");
    pen.fillText(lane.core.name + (lane.merged?.from === 0 ? " (merged)" : ""), 4, top - CORE_HEIGHT / 2);
  }

  paintRuler() {
    const { pen, timeline } = this;
    this.use("paper");
    pen.fillRect(0, 0, this.width, RULER_HEIGHT);
    const least = 80 * timeline.cyclesPerPixel * timeline.data.usPerCycle;
    const decade = 10 ** Math.floor(Math.log10(least));
    const step = decade * [1, 2, 5, 10].find((factor) => factor * decade >= least);
    for (let tick = Math.ceil(timeline.us(timeline.from) / step); tick * step < timeline.us(timeline.to); tick++) {
      const x = Math.round(timeline.xOf((tick * step - timeline.data.launchUs) / timeline.data.usPerCycle));
      this.use("rule");
      pen.fillRect(x, 0, 1, RULER_HEIGHT);
      this.use("band");
      pen.fillRect(x, RULER_HEIGHT, 1, this.height);
      this.use("faint");
      pen.fillText(microseconds(tick * step, step), x + 4, RULER_HEIGHT / 2);
    }
    this.use("faint");
    pen.fillText("µs", 12, RULER_HEIGHT / 2);
  }
}
