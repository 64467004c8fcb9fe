import { computed, effect, signal, untracked } from "@preact/signals";
import { first, goTo, last, status, tick } from "./store";

export const speeds = [0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16];
export const speed = signal(1);
export const playing = signal(false);

export function step(ticks: number) {
  seek(tick.value + ticks);
}

export function seek(to: number) {
  playing.value = false;
  goTo(to);
}

export function togglePlay() {
  if (!playing.value && tick.value === last.value) goTo(first.value);
  playing.value = !playing.value;
}

export function changeSpeed(by: number) {
  speed.value = speeds[speeds.indexOf(speed.value) + by] ?? speed.value;
}

const zoom = signal<{ from: number; to: number } | null>(null);
const narrowest = 20;

/** The ticks that the timeline and the plots show. */
export const from = computed(() => Math.max(first.value, Math.min(zoom.value?.from ?? 0, last.value - narrowest)));
export const to = computed(() => Math.max(from.value, Math.min(last.value, zoom.value?.to ?? last.value)));
export const isZoomed = computed(() => from.value > first.value || to.value < last.value);

function showTicks(start: number, count: number) {
  const begin = Math.max(first.value, Math.min(Math.round(start), last.value - count));
  zoom.value = count >= last.value - first.value ? null : { from: begin, to: begin + count };
}

export function zoomBy(factor: number, around = tick.value) {
  const count = to.value - from.value;
  const next = Math.max(narrowest, Math.round(Math.min(count * factor, last.value)));
  showTicks(around - ((around - from.value) / Math.max(1, count)) * next, next);
}

/** Where the middle of a tick lies, from 0 to 1. */
export const placeOf = (t: number) => (t + 0.5 - from.value) / (to.value - from.value + 1);
export const tickAt = (place: number) => from.value + Math.floor(place * (to.value - from.value + 1));

export function followPlayback() {
  effect(() => {
    const t = tick.value;
    untracked(() => {
      if (t < from.value || t > to.value) showTicks(t - (to.value - from.value) / 2, to.value - from.value);
    });
  });
  effect(() => {
    if (!playing.value) return;
    let before = performance.now();
    let owed = 0;
    let request = requestAnimationFrame(function advance(now) {
      // A tab that was hidden goes on from where it was.
      owed += (Math.max(0, Math.min(now - before, 250)) / 1000) * (status.value?.rate ?? 60) * speed.value;
      before = now;
      goTo(tick.value + Math.floor(owed));
      owed %= 1;
      request = requestAnimationFrame(advance);
      if (tick.value === last.value) playing.value = false;
    });
    return () => cancelAnimationFrame(request);
  });
}
