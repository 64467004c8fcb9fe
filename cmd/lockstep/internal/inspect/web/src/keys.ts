import { writeBefore } from "./origin";
import { changeSpeed, seek, step, togglePlay, zoomBy } from "./playback";
import { first, firstDifference, last, pair, selected, status, togglePin, tool } from "./store";
import { dark } from "./theme";

const second = () => status.value?.rate ?? 60;
const focus = (id: string) => requestAnimationFrame(() => document.getElementById(id)?.focus());

function openTool(name: typeof tool.value, field: string) {
  tool.value = name;
  focus(field);
}

export const toggleTheme = () => {
  dark.value = !dark.value;
};

type Binding = { keys: string[]; shown: string; meaning: string; act: (event: KeyboardEvent) => void };
const isBack = (e: KeyboardEvent) => ["ArrowLeft", ",", "<", "Home", "[", "-"].includes(e.key);
const sign = (e: KeyboardEvent) => (isBack(e) ? -1 : 1);

export const bindings: Binding[] = [
  { keys: [" "], shown: "Space", meaning: "Play or pause", act: togglePlay },
  {
    keys: ["ArrowLeft", "ArrowRight", ",", ".", "<", ">"],
    shown: "← → or , .",
    meaning: "Step one tick, or with Shift, one second",
    act: (e) => step(sign(e) * (e.shiftKey ? second() : 1)),
  },
  {
    keys: ["Home", "End"],
    shown: "Home End",
    meaning: "Go to the first or last tick",
    act: (e) => seek(isBack(e) ? first.value : last.value),
  },
  { keys: ["g"], shown: "G", meaning: "Type a tick", act: () => focus("tick") },
  { keys: ["[", "]"], shown: "[ ]", meaning: "Play slower or faster", act: (e) => changeSpeed(sign(e)) },
  { keys: ["-", "+", "="], shown: "− +", meaning: "Zoom the timeline, as the wheel does", act: (e) => zoomBy(isBack(e) ? 2 : 0.5) },
  { keys: ["s"], shown: "S", meaning: "Move in the state with the arrow keys", act: () => focus("rows") },
  { keys: ["/"], shown: "/", meaning: "Search the state", act: () => focus("search") },
  { keys: ["p"], shown: "P", meaning: "Plot the selected value", act: () => selected.value && togglePin(selected.value) },
  { keys: ["b"], shown: "B", meaning: "Go to the write before", act: writeBefore },
  { keys: ["f"], shown: "F", meaning: "Find a tick", act: () => openTool("find", "find-path") },
  { keys: ["w"], shown: "W", meaning: "Change an input", act: () => openTool("whatif", "whatif-player") },
  {
    keys: ["d"],
    shown: "D",
    meaning: "Go to the first difference",
    act: () => {
      const at = pair.value && firstDifference(pair.value);
      if (typeof at === "number") seek(at);
    },
  },
  { keys: ["t"], shown: "T", meaning: "Switch between light and dark", act: toggleTheme },
  { keys: ["?"], shown: "?", meaning: "Show these keys", act: () => document.getElementById("keys")?.togglePopover() },
];

export function followKeys() {
  addEventListener("keydown", (event) => {
    const target = event.target instanceof HTMLElement ? event.target : document.body;
    if (target.matches("input, select, textarea")) {
      if (event.key === "Escape") target.blur();
      return;
    }
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || (event.key === " " && target.matches("button"))) return;
    const binding = bindings.find((b) => b.keys.includes(event.key.length === 1 ? event.key.toLowerCase() : event.key));
    if (binding) {
      event.preventDefault();
      binding.act(event);
    }
  });
}
