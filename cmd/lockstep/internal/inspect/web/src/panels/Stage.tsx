import { useLayoutEffect, useRef } from "preact/hooks";
import type { Picture } from "../api";
import { baseName, count } from "../format";
import { frame, loading } from "../frame";
import type { Seat, Tick } from "../messages";
import { pair, run, runID, runOf, side, tick } from "../store";
import { Busy } from "./parts";

function Canvas({ picture }: { picture: Picture }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { pixels, note } = picture;
  useLayoutEffect(() => {
    if (pixels) canvas.current?.getContext("2d")?.putImageData(pixels, 0, 0);
  }, [pixels]);
  if (!pixels) return <p class="blank">{note}</p>;
  return (
    <>
      <canvas
        ref={canvas}
        width={pixels.width}
        height={pixels.height}
        class={pixels.width < 300 ? "coarse" : ""}
        aria-label="The game's picture"
      />
      {note && <p class="dim caption">{note}</p>}
    </>
  );
}

function SideButton({ name }: { name: "a" | "b" }) {
  const choose = () => {
    side.value = name;
  };
  return (
    <button
      type="button"
      class={`side ${name}`}
      aria-pressed={side.value === name}
      title="Follow this run in the other panels"
      onClick={choose}
    >
      {pair.value?.kind === "edit" ? { a: "Before the edit", b: "After the edit" }[name] : runOf(pair.value?.[name])?.name}
    </button>
  );
}

function SeatRow({ seat, slot }: { seat: Seat; slot: number }) {
  const event = (seat.joined && "joins") || (seat.left && "leaves") || (seat.missed && "missed");
  return (
    <div>
      <dt>Player {slot}</dt>
      <dd>
        {event && <span class={`badge ${event}`}>{event}</span>}
        {seat.present && <code>{seat.input?.map((f) => (f.name ? `${f.name}: ${f.text}` : f.text)).join(", ")}</code>}
      </dd>
    </div>
  );
}

function Events({ shown }: { shown: Tick }) {
  const row = (name: string, text: string, place = "") => (
    <div>
      <dt>{name}</dt>
      <dd>
        <code>{text}</code> <span class="dim">{place}</span>
      </dd>
    </div>
  );
  return (
    <dl class="events">
      {shown.outcome && row("Outcome", shown.outcome)}
      {shown.seats.map((seat, slot) => (seat.present || seat.left) && <SeatRow key={slot} seat={seat} slot={slot} />)}
      {shown.effects?.map((effect) => row("Effect", effect))}
      {shown.probes?.map((p) => row("Probe", `${p.name} = ${p.value}`, `${baseName(p.file)}:${p.line}`))}
      {shown.omitted > 0 && row("", `and ${count(shown.omitted)} more`)}
    </dl>
  );
}

function Waiting() {
  const r = run.value;
  const isBehind = frame.value?.tick !== tick.value || frame.value.run !== runID.value;
  if (!loading.value || !isBehind || !r) return null;
  return (
    <span class="waiting">
      <Busy>
        Going to tick {count(tick.value)}
        {r.surveyed < tick.value && `, at ${count(r.surveyed)}`}
      </Busy>
    </span>
  );
}

export function Stage() {
  const f = frame.value;
  const pictures = f?.pictures ?? [];
  return (
    <section class="panel stage" aria-label="Picture" data-tick={f?.tick}>
      <div class="pictures">
        {pictures.map((picture, i) => (
          <figure key={i}>
            {pictures.length > 1 && <SideButton name={i === 0 ? "a" : "b"} />}
            <Canvas picture={picture} />
          </figure>
        ))}
      </div>
      <Waiting />
      <h2>In tick {count(f?.tick ?? 0)}</h2>
      {f?.shown && <Events shown={f.shown} />}
    </section>
  );
}
