// What the whole page follows.
import { batch, computed, signal } from "@preact/signals";
import { ask, pause } from "./api";
import type { Finding, Pair, Run, Status } from "./messages";

export const pageSize = 100;
export const maxPins = 8;

export const status = signal<Status | null>(null);
export const offline = signal(false);

const wantedTick = signal(0);
export const selected = signal("");
export const pins = signal<string[]>([]);
/** The values that are open in the tree, each with the first child that is shown. */
export const open = signal(new Map([["", 0]]));
export const query = signal("");
export const view = signal<"state" | "changes" | "differences">("state");
export const tool = signal<"origin" | "find" | "whatif" | "findings">("origin");
export const comparing = signal("");
export const side = signal<"a" | "b">("a");

export const runOf = (id: number | undefined): Run | undefined => status.value?.runs.find((r) => r.id === id);
export const pair = computed(() => status.value?.pairs?.find((p) => p.kind === comparing.value));
export const runID = computed(() => pair.value?.[side.value] ?? status.value?.main ?? 0);
export const otherID = computed(() => pair.value?.[side.value === "a" ? "b" : "a"] ?? 0);
export const run = computed(() => runOf(runID.value));
export const first = computed(() => run.value?.first ?? 0);
export const last = computed(() => run.value?.last ?? 0);

const within = (t: number) => Math.max(first.value, Math.min(last.value, Math.round(t)));
/** An edit may cut the match short, and the wanted tick comes back when that is mended. */
export const tick = computed(() => (status.value ? within(wantedTick.value) : wantedTick.value));

export function goTo(t: number) {
  wantedTick.value = status.value ? within(t) : t;
}

/** Changes when what is known of a tick may have: a run was replaced, or found to leave its recording. */
export const revision = computed(() => status.value?.runs.map((r) => `${r.id} ${r.findings?.length} ${r.done}`).join());

export const findings = computed((): Finding[] => {
  const s = status.value;
  const ofRuns = [runID.value, otherID.value].flatMap((id) => runOf(id)?.findings ?? []);
  const all = [...(s?.why.report?.findings ?? []), ...(s?.desync ? [s.desync] : []), ...ofRuns];
  return all.filter((f, i) => all.findIndex((g) => g.message === f.message && g.line === f.line) === i);
});

/** A desync file knows where its players parted, wherever the runs do here. */
export const firstDifference = (p: Pair): number | null => (p.kind === "files" ? status.value?.desync?.tick : null) ?? p.first;

export function compare(kind: string) {
  batch(() => {
    comparing.value = kind;
    side.value = kind === "files" ? "a" : "b";
    view.value = kind ? "differences" : "state";
  });
}

export function togglePin(path: string) {
  pins.value = pins.value.includes(path) ? pins.value.filter((p) => p !== path) : [...pins.value, path].slice(-maxPins);
}

export function setOpen(path: string, from: number | null) {
  const next = new Map(open.value);
  if (from === null) {
    for (const inner of next.keys()) {
      if (inner === path || inner.startsWith(`${path}.`) || inner.startsWith(`${path}[`)) next.delete(inner);
    }
  } else {
    next.set(path, from);
  }
  open.value = next;
}

/** Selects a value by any way of writing its path, and opens the tree down to it. */
export async function reveal(path: string): Promise<boolean> {
  const place = await ask("locate", { run: runID.value, tick: tick.value, path }).catch(() => null);
  const next = new Map(open.value);
  for (const step of place?.way ?? []) {
    next.set(step.parent, step.index - (step.index % pageSize));
  }
  batch(() => {
    open.value = next;
    selected.value = place?.path ?? path;
  });
  return place?.found ?? false;
}

function receive(next: Status) {
  const old = status.value;
  if (JSON.stringify(old) === JSON.stringify(next)) return;
  batch(() => {
    status.value = next;
    const fresh = next.pairs?.findLast((p) => p.kind !== "files" && !old?.pairs?.some((q) => q.a === p.a && q.b === p.b));
    if (old && fresh) {
      comparing.value = fresh.kind;
      side.value = "b";
    }
    if (!pair.value && view.value === "differences") view.value = "state";
    const stops = (s: Status | null) => s?.runs.find((r) => r.id === s.main)?.findings?.some((f) => f.stack);
    // Whoever made the game stop with an input still needs the form, to save that match or to undo the change.
    if (stops(next) && !stops(old) && !selected.value && tool.value !== "whatif") tool.value = "findings";
  });
}

export async function refreshStatus() {
  try {
    receive(await ask("status", {}));
    offline.value = false;
  } catch {
    offline.value = true;
  }
}

export async function followStatus() {
  for (;;) {
    await pause(offline.value ? 2000 : 200);
    await refreshStatus();
  }
}
