import { computed, effect, signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { ask } from "../api";
import { count } from "../format";
import { from, placeOf, seek, tickAt, to, zoomBy } from "../playback";
import { first, last, otherID, pins, runID, runOf, tick } from "../store";
import { dark } from "../theme";
import { type Lane, lanesOf, paint } from "./lanes";
import { Plot } from "./Plot";
import { leftOf, Ruler } from "./Ruler";
import { Transport } from "./Transport";

const width = signal(0);
const lanes = signal<Lane[]>([]);
/** Columns hold the same number of ticks as far as they can, or an even lane would look striped. */
const columns = computed(() => {
  const ticks = to.value - from.value + 1;
  return Math.ceil(ticks / Math.ceil(ticks / Math.min(Math.floor(width.value / 2), 4096)));
});
const surveyed = computed(() => [runID.value, otherID.value].map((id) => runOf(id)?.surveyed).join());

effect(() => {
  const question = { run: runID.value, other: otherID.value, from: from.value, to: to.value, columns: columns.value };
  if (question.columns < 1 || !surveyed.value) return;
  const abort = new AbortController();
  ask("lanes", question, abort.signal).then(
    (data) => {
      lanes.value = lanesOf(data);
    },
    () => {}, // a run that was replaced brings a new question
  );
  return () => abort.abort();
});

function LaneRow({ lane }: { lane: Lane }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const pixels = { width: Math.round(width.value * devicePixelRatio), height: Math.round(lane.height * devicePixelRatio) };
  useLayoutEffect(() => {
    if (canvas.current) paint(canvas.current, lane);
  }, [lane, pixels.width, dark.value]);
  const explain = (event: PointerEvent) => {
    const place = event.offsetX / width.value;
    if (canvas.current)
      canvas.current.title = `${lane.name} near tick ${count(tickAt(place))}: ${lane.describe(Math.floor(place * columns.value))}`;
  };
  return (
    <div class="lane" data-lane={lane.name} style={{ height: `${lane.height + 2}px` }}>
      <div class="label">
        {lane.name} <span class="dim">{lane.scale && `≤ ${lane.scale}`}</span>
      </div>
      <canvas class="track" ref={canvas} {...pixels} onPointerMove={explain} />
    </div>
  );
}

function Playhead() {
  const isShown = placeOf(tick.value) >= 0 && placeOf(tick.value) <= 1;
  return (
    <div
      class={isShown ? "playhead" : "playhead beyond"}
      role="slider"
      tabIndex={0}
      aria-label="Timeline"
      aria-valuemin={first.value}
      aria-valuemax={last.value}
      aria-valuenow={tick.value}
      style={leftOf(tick.value)}
    />
  );
}

export function Timeline() {
  const area = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const observer = new ResizeObserver(() => {
      width.value = area.current?.clientWidth ?? 0;
    });
    if (area.current) observer.observe(area.current);
    return () => observer.disconnect();
  }, []);
  const under = (event: MouseEvent) => tickAt((event.clientX - (area.current?.getBoundingClientRect().left ?? 0)) / width.value);
  const isOnTrack = ({ target }: Event) => target instanceof Element && target.closest(".track") && !target.closest("button");
  const scrub = (event: PointerEvent & { currentTarget: Element }) => {
    if (event.type === "pointerdown" && event.button === 0 && isOnTrack(event)) event.currentTarget.setPointerCapture(event.pointerId);
    if (event.currentTarget.hasPointerCapture(event.pointerId)) seek(Math.max(from.value, Math.min(to.value, under(event))));
  };
  const wheel = (event: WheelEvent) => {
    if (!isOnTrack(event)) return;
    event.preventDefault();
    zoomBy(event.deltaY > 0 ? 1.25 : 0.8, under(event));
  };
  return (
    <footer class="panel">
      <Transport />
      <div class="scroll">
        <div class="lanes" onPointerDown={scrub} onPointerMove={scrub} onWheel={wheel}>
          <Ruler width={width.value || 1} />
          {lanes.value.map((lane) => (
            <LaneRow key={lane.name} lane={lane} />
          ))}
          {width.value > 0 && pins.value.map((path) => <Plot key={path} path={path} width={width.value} />)}
          <div class="area" ref={area}>
            <Playhead />
          </div>
        </div>
      </div>
    </footer>
  );
}
