// Fills in the pinned values over the match, a short stretch at a time.
import { effect, signal } from "@preact/signals";
import { ask, messageOf } from "./api";
import { otherID, pins, runID, runOf, status } from "./store";

export type Series = { ticks: number[]; values: (number | null)[]; reached: number; done: boolean; problem: string };

const known = new Map<string, Series>();
/** Counts changes to any series, which are too large to copy. */
export const seriesVersion = signal(0);

// A run that is found to leave its recording has other values than those that were plotted from the file.
const keyOf = (run: number, path: string) => `${run} ${runOf(run)?.findings?.length ?? 0} ${path}`;
export const seriesOf = (run: number, path: string) => known.get(keyOf(run, path));

const wanted = () => pins.value.flatMap((path) => [runID.value, otherID.value].filter(Boolean).map((run) => ({ run, path })));

async function extend(run: number, path: string) {
  const series = seriesOf(run, path) ?? { ticks: [], values: [], reached: runOf(run)?.first ?? 0, done: false, problem: "" };
  known.set(keyOf(run, path), series);
  try {
    const part = await ask("series", { run, path, tick: series.reached });
    const skip = series.ticks.length > 0 ? 1 : 0; // each part starts with the value that the last one ended on
    series.ticks.push(...part.ticks.slice(skip));
    series.values.push(...part.values.slice(skip));
    series.reached = part.reached;
    series.done = part.done;
  } catch (error) {
    series.problem = messageOf(error);
    series.done = true;
  }
}

const redrawInterval = 150;
let isFilling = false;

/** Takes two series at a time, which leaves the browser's other connections to the present tick. */
async function fill() {
  isFilling = true;
  for (let drawn = 0; ; ) {
    const unfinished = wanted().filter(({ run, path }) => !seriesOf(run, path)?.done);
    if (unfinished.length === 0) break;
    await Promise.all(unfinished.slice(0, 2).map(({ run, path }) => extend(run, path)));
    if (performance.now() - drawn > redrawInterval) {
      drawn = performance.now();
      seriesVersion.value++;
    }
  }
  isFilling = false;
  seriesVersion.value++;
}

export function followPins() {
  effect(() => {
    const kept = pins.value.flatMap((path) => status.value?.runs.map((r) => keyOf(r.id, path)) ?? []);
    for (const key of known.keys()) {
      if (!kept.includes(key)) known.delete(key);
    }
    if (wanted().some(({ run, path }) => !seriesOf(run, path))) queueMicrotask(() => isFilling || fill());
  });
}

/** Returns the value on a tick, or undefined if that is not known yet. */
export function valueAt(series: Series, tick: number): number | null | undefined {
  let [low, high] = [0, series.ticks.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((series.ticks[middle] ?? 0) <= tick) low = middle + 1;
    else high = middle;
  }
  return tick <= series.reached ? series.values[low - 1] : undefined;
}
