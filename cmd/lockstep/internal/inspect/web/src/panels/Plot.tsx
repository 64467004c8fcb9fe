import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { short } from "../format";
import { from, to } from "../playback";
import { type Series, seriesOf, seriesVersion, valueAt } from "../series";
import { pair, runID, tick, togglePin } from "../store";
import { colour, dark } from "../theme";
import { IconButton } from "./parts";
import { showInTree } from "./Rows";

const height = 54;

/** A value holds from its tick to the next change, and the last one up to the tick that has been reached. */
function tableOf(series: Series | undefined): uPlot.AlignedData {
  return series?.ticks.length
    ? [
        [...series.ticks, series.reached + 1],
        [...series.values, series.values.at(-1) ?? null],
      ]
    : [[], []];
}

function Values({ all }: { all: (Series | undefined)[] }) {
  return (
    <span class="values">
      {all.map((series, i) => {
        const value = series && valueAt(series, tick.value);
        return (
          <code key={i} class={all.length > 1 && i === 1 ? "b" : "a"}>
            {value === undefined ? "…" : value === null ? "none" : short(value)}
          </code>
        );
      })}
    </span>
  );
}

export function Plot({ path, width }: { path: string; width: number }) {
  const box = useRef<HTMLDivElement>(null);
  const range = useRef<HTMLSpanElement>(null);
  const plot = useRef<uPlot | null>(null);
  const runs = pair.value ? [pair.value.a, pair.value.b] : [runID.value];
  const version = seriesVersion.value;
  const all = runs.map((run) => seriesOf(run, path));

  useEffect(() => {
    if (!box.current) return;
    const lines = runs.map((_, i) => ({
      stroke: colour(i ? "b" : "a"),
      width: 1.5,
      paths: uPlot.paths.stepped?.({ align: 1 }),
      points: { show: false },
    }));
    const fit: uPlot.Range.Function = (_, low, high) => {
      if (range.current) range.current.textContent = low === null ? "" : `${short(low)} to ${short(high)}`;
      const margin = Math.max(1, Math.abs(low) / 2); // 1 is lost on a large number
      return low === high ? [low - margin, high + margin] : [low, high];
    };
    const options: uPlot.Options = {
      width,
      height,
      padding: [5, 0, 5, 0],
      legend: { show: false },
      cursor: { show: false },
      axes: [{ show: false }, { show: false }],
      scales: { x: { time: false, range: () => [from.value, to.value + 1] }, y: { range: fit } },
      series: [{}, ...lines],
    };
    const made = new uPlot(options, [[], ...runs.map(() => [])], box.current);
    plot.current = made;
    return () => made.destroy();
  }, [width, runs.length, dark.value]);

  useEffect(() => {
    plot.current?.setData(all.length > 1 ? uPlot.join(all.map(tableOf)) : tableOf(all[0]));
  }, [width, runs.join(), dark.value, version, from.value, to.value]);

  return (
    <div class="lane plot" data-path={path} aria-busy={all.some((series) => !series?.done)}>
      <div class="label">
        <button type="button" class="link path" title={path} onClick={() => showInTree(path)}>
          {path}
        </button>
        <IconButton icon="close" label={`Stop plotting ${path}`} onClick={() => togglePin(path)} />
        <Values all={all} />
        <span class="dim range" ref={range} />
      </div>
      <div class="track" ref={box}>
        <span class="trouble">{all.find((series) => series?.problem)?.problem}</span>
      </div>
    </div>
  );
}
