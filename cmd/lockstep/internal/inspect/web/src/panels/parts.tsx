// Small pieces that several panels use.
import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { count, orAbsent } from "../format";
import { seek } from "../playback";

const icons = {
  start: "M4 3v10M13 3 6.5 8 13 13z",
  back: "M10 3 5 8l5 5",
  play: "M4.5 2.5v11L13 8z",
  pause: "M5.5 3v10M10.5 3v10",
  forward: "m6 3 5 5-5 5",
  end: "M12 3v10M3 3l6.5 5L3 13z",
  plot: "M2 12.5 6 7l3 3 5-6.5",
  close: "m4 4 8 8m0-8-8 8",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  theme: "M13.5 9.5a5.8 5.8 0 1 1-7-7 5 5 0 0 0 7 7z",
};

export function Icon({ name }: { name: keyof typeof icons }) {
  return (
    <svg viewBox="0 0 16 16" aria-hidden="true">
      <path d={icons[name]} />
    </svg>
  );
}

export function IconButton(props: { icon: keyof typeof icons; label: string; onClick: () => void; class?: string; disabled?: boolean }) {
  return (
    <button
      type="button"
      class={`icon ${props.class ?? ""}`}
      aria-label={props.label}
      title={props.label}
      disabled={props.disabled}
      onClick={props.onClick}
    >
      <Icon name={props.icon} />
    </button>
  );
}

export function Tabs<T extends string>({ label, value, tabs }: { label: string; value: Signal<T>; tabs: [T, ComponentChildren][] }) {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map(([name, title]) => (
        <button
          type="button"
          key={name}
          aria-pressed={value.value === name}
          onClick={() => {
            value.value = name;
          }}
        >
          {title}
        </button>
      ))}
    </nav>
  );
}

export function TickLink({ tick }: { tick: number }) {
  return (
    <button type="button" class="link" onClick={() => seek(tick)}>
      tick {count(tick)}
    </button>
  );
}

/** Two values: of one tick and the next, or with the sign ≠, of two runs. */
export function Change({ a, b, sign = "→" }: { a: string; b: string; sign?: "→" | "≠" }) {
  return (
    <span class={sign === "→" ? "change" : "change sides"}>
      <code class="a">{orAbsent(a)}</code> {sign} <code class="b">{orAbsent(b)}</code>
    </span>
  );
}

export function Busy({ children }: { children: ComponentChildren }) {
  return (
    <span class="busy" role="status">
      {children}
    </span>
  );
}

export function Problem({ text }: { text: string }) {
  return text ? (
    <p class="problem" role="alert">
      {text}
    </p>
  ) : null;
}

/** Makes a handler that keeps a signal up to date with a field. */
export const into = (value: Signal<string>) => (event: { currentTarget: { value: string } }) => {
  value.value = event.currentTarget.value;
};
