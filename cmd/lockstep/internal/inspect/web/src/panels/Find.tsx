import { effect, signal } from "@preact/signals";
import { ask, messageOf } from "../api";
import { count } from "../format";
import { seek } from "../playback";
import { first, reveal, runID, selected, tick } from "../store";
import { Busy, into, Problem } from "./parts";

const operators = ["changes", "==", "!=", "<", "<=", ">", ">="];

const path = signal("");
const operator = signal("changes");
const value = signal("");
const search = signal<{ reached: number; abort: AbortController } | null>(null);
const result = signal("");
const problem = signal("");

effect(() => {
  if (selected.value) path.value = selected.value;
});

async function find(fromStart: boolean) {
  search.value?.abort.abort();
  const abort = new AbortController();
  const question = { run: runID.value, path: path.value, operator: operator.value, value: value.value };
  const start = fromStart ? first.value : tick.value;
  result.value = problem.value = "";
  try {
    for (let reached = start, seen = false; !result.value; ) {
      search.value = { reached, abort };
      const part = await ask("find", { ...question, tick: reached, inclusive: fromStart && reached === start }, abort.signal);
      [reached, seen] = [part.reached, seen || part.seen];
      if (part.tick !== null) {
        seek(part.tick);
        void reveal(question.path);
        result.value = `Found at tick ${count(part.tick)}.`;
      } else if (part.done) {
        result.value = `${seen ? "It does not happen" : "The state has no such value"} from tick ${count(start)} to the end.`;
      }
    }
  } catch (error) {
    if (!abort.signal.aborted) problem.value = messageOf(error);
  }
  if (search.value?.abort === abort) search.value = null;
}

export function Find() {
  const submit = (event: Event) => {
    event.preventDefault();
    void find(true);
  };
  return (
    <form onSubmit={submit}>
      <label>
        Field
        <input id="find-path" required spellcheck={false} placeholder="units[7].hp" value={path.value} onInput={into(path)} />
      </label>
      <div class="line">
        <label>
          Condition
          <select value={operator.value} onChange={into(operator)}>
            {operators.map((o) => (
              <option key={o}>{o}</option>
            ))}
          </select>
        </label>
        {operator.value !== "changes" && (
          <label>
            Value
            <input required spellcheck={false} value={value.value} onInput={into(value)} />
          </label>
        )}
      </div>
      <div class="line">
        <button type="submit" class="primary">
          Go to the first
        </button>
        <button type="button" disabled={!path.value} onClick={() => find(false)}>
          Go to the next
        </button>
        {search.value && (
          <button type="button" onClick={() => search.value?.abort.abort()}>
            Stop
          </button>
        )}
      </div>
      {search.value ? <Busy>Searching at tick {count(search.value.reached)}</Busy> : <p role="status">{result.value}</p>}
      <Problem text={problem.value} />
      <p class="dim">A slice or a map is compared by its length. The next is the next tick on which the condition comes to hold.</p>
    </form>
  );
}
