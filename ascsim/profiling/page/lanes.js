// The data that timeline_data.py writes, in a form that can be searched. Times are in cycles.

/** Returns how many of the sorted numbers are at most `limit`. */
function countUpTo(sorted, limit) {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

function runningSums(differences) {
  let sum = 0;
  return differences.map((difference) => (sum += difference));
}

/** Spans of time, in order. A call fills its span; a merged stretch fills only a share of it. */
class Spans {
  starts = [];
  ends = [];
  shares = [];
  filledBefore = [0];

  add(start, end, share = 1) {
    if (end <= start || !share) return;
    this.starts.push(start);
    this.ends.push(end);
    this.shares.push(share);
    this.filledBefore.push(this.filledBefore.at(-1) + (end - start) * share);
  }

  addStretches(from, to, percentages) {
    const length = (to - from) / percentages.length;
    percentages.forEach((percent, at) => this.add(from + at * length, from + (at + 1) * length, percent / 100));
  }

  /** Returns the filled cycles before this time. */
  filledUpTo(time) {
    const last = countUpTo(this.starts, time) - 1;
    if (last < 0) return 0;
    return this.filledBefore[last] + (Math.min(time, this.ends[last]) - this.starts[last]) * this.shares[last];
  }
}

/** One pipe of one core. A call is an index into `ready`, `starts`, `ends` and `kinds`. */
class Lane {
  busy = new Spans();
  stall = new Spans();
  path = new Spans();
  chosen = new Spans();
  arrows = []; // each ends at a wait of this lane

  constructor(data, core, kinds, cycles) {
    this.name = data.name;
    this.core = core;
    this.merged = data.merged;
    this.kinds = data.kinds.map((kind) => kinds[kind]);
    const times = runningSums(data.times);
    [this.ready, this.starts, this.ends] = [0, 1, 2].map((column) => times.filter((_, at) => at % 3 === column));
    this.starts.forEach((start, call) => {
      this.stall.add(this.ready[call], start);
      this.busy.add(start, this.ends[call]);
    });
    const path = runningSums(data.path);
    for (let at = 0; at < path.length; at += 2) this.path.add(path[at], path[at + 1]);
    for (let at = 0; at < data.arrows.length; at += 3) {
      const [call, fromLane, delay] = data.arrows.slice(at, at + 3);
      const received = this.ends[call];
      this.arrows.push({ fromLane, sent: received - delay, received, hasStalled: this.ready[call] < received });
    }
    this.arrivals = this.arrows.map((arrow) => arrow.received);
    if (this.merged) {
      for (const name of ["busy", "stall", "path"]) this[name].addStretches(this.merged.from, cycles, this.merged[name]);
    }
  }

  /** Returns the first call that shows between these times, and the one after the last. */
  callsBetween(from, to) {
    return [countUpTo(this.ends, from - 1e-6), countUpTo(this.ready, to)];
  }

  /** Returns the call at this time, or else the nearest within `reach`, or -1. One that takes no time has the edge. */
  callNear(time, reach) {
    const [first, end] = this.callsBetween(time - reach, time + reach);
    let nearest = -1;
    let least = Infinity;
    for (let call = first; call < end; call++) {
      const isInstant = this.ready[call] === this.ends[call];
      const distance = Math.max(this.ready[call] - time, time - this.ends[call], 0);
      const handicap = isInstant && end - first < 8 ? 0 : reach / 2;
      if (distance + handicap < least) [nearest, least] = [call, distance + handicap];
    }
    return nearest;
  }

  /** Marks the calls of one source line, or of none. */
  choose(place) {
    this.chosen = new Spans();
    this.chosenCalls = [];
    this.kinds.forEach((kind, call) => {
      if (kind.place !== place) return;
      this.chosenCalls.push(call);
      this.chosen.add(this.ready[call], Math.max(this.ends[call], this.ready[call] + 0.5));
    });
  }
}

/** Returns the lanes of all cores, from top to bottom. */
function readLanes(data) {
  const kinds = data.kinds.map(([name, role, place, isCritical]) => ({ name, role, place: data.places[place], isCritical }));
  return data.cores.flatMap((core) => core.lanes.map((lane) => new Lane(lane, core, kinds, data.cycles)));
}
