import { bindings, toggleTheme } from "../keys";
import { compare, pair, run, status } from "../store";
import { Busy, IconButton } from "./parts";

const comparisons = { files: "Side by side", whatif: "What if", edit: "Last edit" };

export function Header() {
  const s = status.value;
  return (
    <header>
      <img src="icon.svg" alt="Lockstep" width="20" height="20" />
      <h1>{s?.game || "Game"}</h1>
      <span class="dim file">{run.value?.file}</span>
      {s?.pairs && (
        <nav class="segments" aria-label="Comparison">
          <button type="button" aria-pressed={!pair.value} onClick={() => compare("")}>
            One run
          </button>
          {s.pairs.map((p) => (
            <button type="button" key={p.kind} aria-pressed={pair.value?.kind === p.kind} onClick={() => compare(p.kind)}>
              {comparisons[p.kind]}
            </button>
          ))}
        </nav>
      )}
      <span class="gap" />
      {s?.building ? <Busy>Building the edited source</Busy> : <span class="dim">Save a source file to replay it</span>}
      <IconButton icon="theme" label="Light or dark" onClick={toggleTheme} />
      <button type="button" popovertarget="keys">
        Keys
      </button>
      <dl id="keys" popover="auto">
        {bindings.map((b) => (
          <div key={b.shown}>
            <dt>
              <kbd>{b.shown}</kbd>
            </dt>
            <dd>{b.meaning}</dd>
          </div>
        ))}
      </dl>
    </header>
  );
}
