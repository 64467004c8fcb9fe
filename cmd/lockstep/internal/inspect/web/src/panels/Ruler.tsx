import { count } from "../format";
import { from, placeOf, seek, to } from "../playback";
import { findings, firstDifference, pair, tool, view } from "../store";

export const leftOf = (tick: number) => ({ left: `${100 * Math.max(0, Math.min(1, placeOf(tick)))}%` });

function roundTicks(width: number): number[] {
  const least = Math.max(1, ((to.value - from.value) * 90) / width);
  const power = 10 ** Math.floor(Math.log10(least));
  const spacing = ([1, 2, 5].find((n) => n * power >= least) ?? 10) * power;
  const ticks = [];
  for (let t = Math.ceil(from.value / spacing) * spacing; t <= to.value && placeOf(t) * width < width - 50; t += spacing) ticks.push(t);
  return ticks;
}

export function Ruler({ width }: { width: number }) {
  const marks = findings.value.map((f) => ({ tick: f.tick, label: f.message, kind: "finding" }));
  const differs = pair.value && firstDifference(pair.value);
  if (typeof differs === "number") marks.push({ tick: differs, label: `The first difference, at tick ${differs}`, kind: "differs" });
  const visit = (mark: (typeof marks)[number]) => {
    seek(mark.tick);
    if (mark.kind === "finding") tool.value = "findings";
    else view.value = "differences";
  };
  return (
    <div class="lane ruler">
      <div class="label" />
      <div class="track">
        {roundTicks(width).map((t) => (
          <span key={t} style={leftOf(t)}>
            {count(t)}
          </span>
        ))}
        {marks
          .filter((mark) => mark.tick >= from.value && mark.tick <= to.value + 1) // a tick that panicked is past the end
          .map((mark) => (
            <button
              type="button"
              key={mark.label}
              class={`mark ${mark.kind}`}
              style={leftOf(mark.tick)}
              title={mark.label}
              aria-label={mark.label}
              onClick={() => visit(mark)}
            />
          ))}
      </div>
    </div>
  );
}
