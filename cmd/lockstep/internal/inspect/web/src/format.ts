export const count = (n: number) => n.toLocaleString("en");

export function clock(ticks: number, rate: number): string {
  const seconds = ticks / rate;
  return `${Math.floor(seconds / 60)}:${(Math.floor((seconds % 60) * 100) / 100).toFixed(2).padStart(5, "0")}`;
}

export function short(n: number): string {
  if (Math.abs(n) >= 1e15) return n.toExponential(3); // written out, its zeros would pass for the value's own digits
  return Math.abs(n) >= 1000 ? count(Math.round(n)) : String(Number(n.toPrecision(4)));
}

export const duration = (microseconds: number) =>
  microseconds < 1000 ? `${Math.round(microseconds)} µs` : `${short(microseconds / 1000)} ms`;
export const orAbsent = (value: string | undefined) => value || "(absent)";
export const baseName = (file: string) => file.slice(file.lastIndexOf("/") + 1);
export const shortFunction = (name: string) => name.slice((name.split("[")[0] ?? "").lastIndexOf("/") + 1);
