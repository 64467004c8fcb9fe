import { clock, count } from "../format";
import { isZoomed, playing, seek, speed, speeds, step, togglePlay, zoomBy } from "../playback";
import { first, last, run, status, tick } from "../store";
import { Busy, IconButton } from "./parts";

function TickField() {
  return (
    <input
      id="tick"
      type="number"
      aria-label="Tick"
      min={first.value}
      max={last.value}
      value={tick.value}
      onFocus={(e) => {
        playing.value = false;
        e.currentTarget.select();
      }}
      onChange={(e) => {
        seek(e.currentTarget.valueAsNumber || 0);
        e.currentTarget.value = String(tick.value);
      }}
    />
  );
}

function Progress() {
  const r = run.value;
  if (!r || r.done) return null;
  return <Busy>Measuring the match: {Math.floor((100 * (r.surveyed - r.first)) / Math.max(1, r.last - r.first))}%</Busy>;
}

const Clock = () => <span class="clock">{clock(tick.value, status.value?.rate ?? 60)}</span>;

export function Transport() {
  return (
    <div class="transport">
      <IconButton icon="start" label="First tick" onClick={() => seek(first.value)} />
      <IconButton icon="back" label="Step back" onClick={() => step(-1)} />
      <IconButton icon={playing.value ? "pause" : "play"} label={playing.value ? "Pause" : "Play"} class="primary" onClick={togglePlay} />
      <IconButton icon="forward" label="Step forward" onClick={() => step(1)} />
      <IconButton icon="end" label="Last tick" onClick={() => seek(last.value)} />
      <TickField />
      <span class="dim">of {count(last.value)}</span>
      <Clock />
      <select
        aria-label="Speed"
        value={speed.value}
        onChange={(e) => {
          speed.value = Number(e.currentTarget.value);
        }}
      >
        {speeds.map((s) => (
          <option key={s} value={s}>
            {s}×
          </option>
        ))}
      </select>
      <span class="gap" />
      <Progress />
      <span class="legend dim">
        <i class="joins" /> joins <i class="leaves" /> leaves <i class="missed" /> missed
      </span>
      <IconButton icon="minus" label="Zoom out" disabled={!isZoomed.value} onClick={() => zoomBy(2)} />
      <IconButton icon="plus" label="Zoom in" onClick={() => zoomBy(0.5)} />
    </div>
  );
}
