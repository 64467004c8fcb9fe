import { signal } from "@preact/signals";
import { ask, messageOf } from "../api";
import { count } from "../format";
import { frame } from "../frame";
import type { Edit, Field } from "../messages";
import { first, last, refreshStatus, run, runOf, status, tick } from "../store";
import { Busy, IconButton, into, Problem } from "./parts";

const player = signal("0");
/** null follows the present tick. */
const from = signal<string | null>(null);
const to = signal<string | null>(null);
/** The fields that are to be changed, by name. The others keep their recorded values. */
const changed = signal(new Map<string, string>());
const name = signal("whatif.replay");
const working = signal("");
const problem = signal("");
const saved = signal("");

async function attempt(doing: string, work: () => Promise<void>) {
  [working.value, problem.value, saved.value] = [doing, "", ""];
  await work().catch((error) => {
    problem.value = messageOf(error);
  });
  working.value = "";
}

const play = (edits: Edit[]) =>
  attempt("Starting the match again", async () => {
    await ask("edits", { edits });
    await refreshStatus();
    changed.value = new Map();
  });

function save(event: Event) {
  event.preventDefault();
  const file = name.value;
  void attempt("Playing to the end, to save it", async () => {
    await ask("save", { name: file });
    saved.value = `Saved ${file}.`;
  });
}

function InputField({ field }: { field: Field }) {
  const text = changed.value.get(field.name);
  const title = field.name || "Input";
  const set = (to: string | null) => {
    const next = new Map(changed.value);
    if (to === null) next.delete(field.name);
    else next.set(field.name, to);
    changed.value = next;
  };
  return (
    <div class="field">
      <label title={field.type}>
        <input
          type="checkbox"
          aria-label={`Change ${title}`}
          checked={text !== undefined}
          onChange={(e) => set(e.currentTarget.checked ? field.text : null)}
        />
        <code>{title}</code>
      </label>
      <input
        aria-label={title}
        spellcheck={false}
        class={text === undefined ? "dim" : ""}
        value={text ?? field.text}
        onInput={(e) => set(e.currentTarget.value)}
      />
    </div>
  );
}

function Edits({ edits }: { edits: Edit[] }) {
  return (
    <form onSubmit={save}>
      <ul class="edits" aria-label="Changed inputs">
        {edits.map((edit, i) => (
          <li key={i}>
            <span>
              Player {edit.player}, ticks {count(edit.from)} to {count(edit.to)}:{" "}
              <code>{edit.fields.map((f) => `${f.name} ${f.text}`).join(", ")}</code>
            </span>
            <IconButton icon="close" label="Undo this change" onClick={() => play(edits.filter((e) => e !== edit))} />
          </li>
        ))}
      </ul>
      <div class="line">
        <input aria-label="File name" required spellcheck={false} value={name.value} onInput={into(name)} />
        <button type="submit" disabled={working.value !== ""}>
          Save as a replay
        </button>
      </div>
    </form>
  );
}

export function WhatIf() {
  const edits = runOf(status.value?.main)?.edits ?? [];
  const start = from.value ?? String(Math.max(first.value + 1, tick.value));
  const end = to.value ?? String(Math.min(last.value, Number(start) + (status.value?.rate ?? 60) - 1));
  const submit = (event: Event) => {
    event.preventDefault();
    const fields = [...changed.value].map(([name, text]) => ({ name, text }));
    void play([...edits, { player: Number(player.value), from: Number(start), to: Number(end), fields }]);
  };
  const tickField = (label: string, value: string, typed: typeof from) => (
    <label>
      {label}
      <input
        type="number"
        required
        value={value}
        onInput={(e) => {
          typed.value = e.currentTarget.value;
        }}
      />
    </label>
  );
  return (
    <>
      <form onSubmit={submit}>
        <div class="line">
          <label>
            Player
            <select id="whatif-player" value={player.value} onChange={into(player)}>
              {Array.from({ length: run.value?.players ?? 1 }, (_, slot) => (
                <option key={slot}>{slot}</option>
              ))}
            </select>
          </label>
          {tickField("From tick", start, from)}
          {tickField("To tick", end, to)}
        </div>
        {frame.value?.shown?.seats[Number(player.value)]?.input?.map((field) => (
          <InputField key={field.name} field={field} />
        ))}
        <div class="line">
          <button type="submit" class="primary" disabled={working.value !== ""}>
            Play with this input
          </button>
          <span class="dim">Fields that are not ticked stay as recorded.</span>
        </div>
      </form>
      {edits.length > 0 && <Edits edits={edits} />}
      {working.value ? <Busy>{working.value}</Busy> : <p role="status">{saved.value}</p>}
      <Problem text={problem.value} />
    </>
  );
}
