// Turns the server's columns of numbers into the lanes of the timeline.
import { count, duration } from "../format";
import type { Lanes, PlayerLanes } from "../messages";
import { colour } from "../theme";

/** Bars grow with the root of their value, so that one spike does not flatten the rest. Heat is as strong as its value,
 * and marks are drawn wide enough to be seen alone. */
type Layer = { values: number[]; colour: string; style: "bars" | "heat" | "marks" };
export type Lane = { name: string; scale: string; height: number; layers: Layer[]; describe: (column: number) => string };

const most = (values: number[]) => Math.max(0, ...values);
const layer = (values: number[], colour: string, style: Layer["style"]): Layer => ({ values, colour, style });

function counted(name: string, values: number[] | null | undefined, colour: string, style: Layer["style"]): Lane[] {
  if (!values) return [];
  return [{ name, scale: "", height: 12, layers: [layer(values, colour, style)], describe: (i) => count(values[i] ?? 0) }];
}

function measured(name: string, values: number[] | undefined, colour: string, write: (n: number) => string): Lane[] {
  if (!values) return [];
  return [
    { name, scale: write(most(values)), height: 24, layers: [layer(values, colour, "bars")], describe: (i) => write(values[i] ?? 0) },
  ];
}

function playerLane(name: string, players: PlayerLanes[]): Lane {
  const sum = (key: keyof PlayerLanes) => players[0]?.[key].map((_, i) => players.reduce((total, p) => total + (p[key][i] ?? 0), 0)) ?? [];
  const sums = { "new inputs": sum("changed"), missed: sum("missed"), joins: sum("joined"), leaves: sum("left") };
  const marks = (["missed", "joins", "leaves"] as const).map((kind) => layer(sums[kind], kind, "marks"));
  const describe = (i: number) => Object.entries(sums).flatMap(([kind, values]) => (values[i] ? `${kind}: ${values[i]}` : []));
  return {
    name,
    scale: "",
    height: 12,
    layers: [layer(sums["new inputs"], "inputs", "heat"), ...marks],
    describe: (i) => describe(i).join(", ") || "no change",
  };
}

const maxPlayerLanes = 4;

export function lanesOf(data: Lanes): Lane[] {
  const group = Math.ceil(data.players.length / maxPlayerLanes);
  const players: Lane[] = [];
  for (let slot = 0; slot < data.players.length; slot += group) {
    const some = data.players.slice(slot, slot + group);
    players.push(playerLane(some.length === 1 ? `Player ${slot}` : `Players ${slot} to ${slot + some.length - 1}`, some));
  }
  const ifAny = (values: number[]) => (most(values) > 0 ? values : null);
  return [
    ...counted("Runs differ", data.differs, "differs", "marks"),
    ...players,
    ...counted("Effects", ifAny(data.effects), "effects", "heat"),
    ...counted("Probes", ifAny(data.probes), "probes", "heat"),
    ...measured("Cost of Step", data.cost, "cost", duration),
    ...measured("Ping", data.network?.ping, "probes", (n) => `${n} ms`),
    ...measured("Rollback", data.network?.rollback, "effects", (n) => `${n} ticks`),
    ...counted("Stalls", data.network?.stalls, "leaves", "marks"),
    ...counted("Missed inputs", data.network?.missed, "missed", "marks"),
  ];
}

export function paint(canvas: HTMLCanvasElement, lane: Lane) {
  const { width, height } = canvas;
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.clearRect(0, 0, width, height);
  for (const { values, style, colour: name } of lane.layers) {
    const [top, columnWidth] = [most(values), width / values.length];
    pen.fillStyle = colour(name);
    values.forEach((value, i) => {
      if (value <= 0) return;
      const left = Math.round(i * columnWidth);
      const wide = Math.max(
        Math.round((i + 1) * columnWidth) - left - (columnWidth > 8 ? 1 : 0),
        style === "marks" ? 3 * devicePixelRatio : 1,
      );
      const tall = style === "bars" ? Math.max(1, Math.sqrt(value / top) * height) : height;
      pen.globalAlpha = style === "heat" ? 0.3 + (0.55 * value) / top : 1;
      pen.fillRect(Math.min(left, width - wide), height - tall, wide, tall);
    });
  }
}
