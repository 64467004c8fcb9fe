// Finds the last write to the selected value, at or before the present tick.
import { batch, effect, signal, untracked } from "@preact/signals";
import { ask, messageOf } from "./api";
import type { Origin } from "./messages";
import { playing, seek } from "./playback";
import { runID, selected, tick, tool } from "./store";

type Answer = Origin & { run: number; path: string; asked: number };

export const origin = signal<Answer | null>(null);
export const originProblem = signal("");
export const tracing = signal(false);
/** Which of the tick's writes is shown. */
export const writeIndex = signal(0);

let goesToAnswer = false;

export function writeBefore() {
  const o = origin.value;
  if (!o?.found || tracing.value) return;
  tool.value = "origin";
  if (writeIndex.value > 0) {
    writeIndex.value--;
    seek(o.tick);
  } else {
    goesToAnswer = true;
    seek(o.tick - 1);
  }
}

async function trace(at: { run: number; path: string; tick: number }, goThere: boolean, signal: AbortSignal) {
  try {
    const found = await ask("writer", at, signal);
    batch(() => {
      origin.value = { ...found, run: at.run, path: at.path, asked: at.tick };
      writeIndex.value = Math.max(0, (found.writes?.length ?? 0) - 1);
      tracing.value = false;
      if (goThere && found.found) seek(found.tick);
    });
  } catch (error) {
    if (signal.aborted) return;
    batch(() => {
      origin.value = null;
      originProblem.value = messageOf(error);
      tracing.value = false;
    });
  }
}

// Stepping and moving through the tree pass many values that nobody is asking about.
const settle = 120;

export function followOrigin() {
  effect(() => {
    const at = { run: runID.value, path: selected.value, tick: tick.value };
    const old = untracked(() => origin.value);
    const isSameValue = old?.run === at.run && old.path === at.path;
    const isAnswered = isSameValue && at.tick <= old.asked && (!old.found || old.tick <= at.tick);
    const goThere = goesToAnswer;
    goesToAnswer = false;
    if (!isSameValue) origin.value = null;
    originProblem.value = "";
    const isWanted = at.path !== "" && !isAnswered;
    tracing.value = isWanted;
    if (!isWanted || playing.value || tool.value !== "origin") return;
    const abort = new AbortController();
    const timer = setTimeout(() => trace(at, goThere, abort.signal), goThere ? 0 : settle);
    return () => {
      clearTimeout(timer);
      abort.abort();
    };
  });
}
