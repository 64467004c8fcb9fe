// The address bar holds the tick, the selection, the plots and the comparison, so a view can be reloaded or bookmarked.
import { batch, effect } from "@preact/signals";
import { compare, comparing, goTo, maxPins, pins, reveal, selected, side, status, tick } from "./store";

function read(address: string) {
  const saved = new URLSearchParams(new URL(address).hash.slice(1));
  const s = status.value;
  const isNew = !saved.has("tick");
  batch(() => {
    compare(saved.get("compare") ?? (isNew && s?.pairs?.some((p) => p.kind === "files") ? "files" : ""));
    if (saved.has("side")) side.value = saved.get("side") === "b" ? "b" : "a";
    goTo(isNew ? (s?.opening ?? 0) : Number(saved.get("tick")) || 0);
    pins.value = [...new Set(saved.getAll("pin"))].slice(0, maxPins);
    selected.value = saved.get("select") ?? "";
  });
  if (selected.value) void reveal(selected.value);
}

function written(): string {
  const entries = [
    ["tick", String(tick.value)],
    ["select", selected.value],
    ["compare", comparing.value],
  ];
  entries.push(["side", comparing.value && side.value], ...pins.value.map((path) => ["pin", path]));
  const readable = (text = "") => encodeURIComponent(text).replaceAll("%5B", "[").replaceAll("%5D", "]");
  return entries
    .filter(([, value]) => value)
    .map(([key, value]) => `${key}=${readable(value)}`)
    .join("&");
}

// Browsers refuse a page that changes its address too often.
const interval = 120;

export function followAddress() {
  read(location.href);
  // By the time of the event, the timer below may have written over the new address.
  addEventListener("hashchange", (event) => read(event.newURL));
  let timer = 0;
  effect(() => {
    written();
    if (timer) return;
    timer = window.setTimeout(() => {
      timer = 0;
      history.replaceState(null, "", `#${written()}`);
    }, interval);
  });
}
