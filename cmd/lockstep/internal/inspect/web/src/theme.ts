import { effect, signal } from "@preact/signals";

const system = matchMedia("(prefers-color-scheme: dark)");
export const dark = signal(system.matches);

export function followTheme() {
  system.addEventListener("change", () => {
    dark.value = system.matches;
  });
  effect(() => {
    document.documentElement.dataset.theme = dark.value ? "dark" : "light";
  });
}

/** A canvas cannot use the style sheet's variables itself. */
export const colour = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
