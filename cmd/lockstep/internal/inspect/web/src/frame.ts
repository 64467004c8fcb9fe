// Loads all that the panels show of one tick, and hands it over at once, so that they never disagree.
import { computed, effect, signal } from "@preact/signals";
import { ask, askPicture, messageOf, type Picture, Refusal } from "./api";
import type { Diff, Finding, Matches, Tick } from "./messages";
import { playing } from "./playback";
import { first, last, open, pair, query, revision, runID, selected, tick, view } from "./store";

export type Frame = {
  run: number;
  tick: number;
  shown: Tick | null;
  pictures: (Picture & { run: number })[];
  pictured: string;
  diff: Diff | null;
  matches: Matches | null;
  problem: string;
  stop?: Finding;
};

export const frame = signal<Frame | null>(null);
export const loading = signal(false);

const panels = computed(() =>
  JSON.stringify([revision.value, runID.value, pair.value?.a, [...open.value], selected.value, view.value, query.value]),
);
const keyOf = (t: number) => `${t} ${panels.value}`;

async function load(t: number, stillWanted: () => boolean): Promise<Frame> {
  const at = { run: runID.value, tick: t };
  const p = pair.value;
  const runs = p ? [p.a, p.b] : [at.run];
  const next: Frame = {
    ...at,
    shown: null,
    pictures: [],
    pictured: `${revision.value} ${runs} ${at.tick}`,
    diff: null,
    matches: null,
    problem: "",
  };
  const patiently = async <T>(answer: Promise<T> | false): Promise<T | null> => {
    try {
      return (await answer) || null;
    } catch (error) {
      next.problem ||= messageOf(error);
      next.stop ??= error instanceof Refusal ? error.stop : undefined;
      return null;
    }
  };
  const opened = [...open.value].map(([path, from]) => ({ path, from }));
  const sides = p && view.value === "differences" ? { run: p.a, other: p.b } : { other: 0 };
  const old = frame.value;
  [next.shown, next.diff, next.matches, next.pictures] = await Promise.all([
    patiently(ask("tick", { ...at, path: selected.value, open: opened }, undefined, stillWanted)),
    patiently(view.value !== "state" && ask("diff", { ...at, ...sides }, undefined, stillWanted)),
    patiently(query.value !== "" && ask("search", { ...at, text: query.value }, undefined, stillWanted)),
    old?.pictured === next.pictured && !old.problem
      ? old.pictures
      : Promise.all(runs.map(async (run) => ({ run, ...(await askPicture(run, at.tick, stillWanted)) }))),
  ]);
  return next;
}

/** The frame that the next step is likely to need. */
let ahead: { key: string; frame: Promise<Frame> } | null = null;
/** In a game that is slower than this, a wrong guess would be felt. */
const quickLoad = 250;

/** One frame is loaded at a time. Ticks that go by meanwhile are skipped, so scrubbing never builds up a queue. */
async function catchUp() {
  loading.value = true;
  const [began, before] = [performance.now(), frame.value?.tick];
  for (let loaded = ""; loaded !== keyOf(tick.value); ) {
    const key = keyOf(tick.value);
    const isWanted = () => key === keyOf(tick.value);
    const guessed = ahead?.key === key ? await ahead.frame : null;
    const next = guessed && !guessed.problem ? guessed : await load(tick.value, isWanted);
    loaded = next.problem && !isWanted() ? "" : key;
    if (loaded) frame.value = next;
  }
  loading.value = false;
  const likely = tick.value + (before === tick.value - 1 ? 1 : -1);
  if (!playing.value && before !== tick.value && likely >= first.value && likely <= last.value && performance.now() - began < quickLoad) {
    const key = keyOf(likely);
    // After the browser has painted, since it shares the cores with the game.
    requestAnimationFrame(() =>
      setTimeout(() => {
        if (!loading.value && key === keyOf(likely)) ahead = { key, frame: load(likely, () => false) };
      }),
    );
  }
}

export function followFrames() {
  effect(() => {
    if (keyOf(tick.value)) queueMicrotask(() => loading.value || catchUp());
  });
}
