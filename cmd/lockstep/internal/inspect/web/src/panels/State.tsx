import { count } from "../format";
import { type Frame, frame } from "../frame";
import { pair, query, reveal, view } from "../store";
import { FindingCard } from "./Findings";
import { into, Problem, Tabs } from "./parts";
import { Rows, showInTree } from "./Rows";
import { rowsOf } from "./rowsOf";

function footnote(f: Frame | null, rows: number): string {
  if (f?.matches) {
    if (f.matches.cut) return "The search stopped here. Type more, or type a whole path and press Enter.";
    return rows === 0 ? "No path or value has this text." : "";
  }
  if (f?.diff && rows === 0) return view.value === "differences" ? "The two runs are the same at this tick." : "This tick changed nothing.";
  return f?.diff?.more ? `And ${count(f.diff.more)} more.` : "";
}

async function onSearchKey(event: KeyboardEvent) {
  if (event.key === "Escape") query.value = "";
  if (event.key === "Enter" && (await reveal(query.value))) await showInTree(query.value);
  if (event.key === "Enter" || event.key === "ArrowDown") document.getElementById("rows")?.focus();
}

export function State() {
  const f = frame.value;
  const rows = rowsOf(f);
  const note = footnote(f, rows.length);
  const tabs: [typeof view.value, string][] = [
    ["state", "State"],
    ["changes", "Changes"],
  ];
  return (
    <section class="panel state" aria-label="State">
      <div class="bar">
        <Tabs label="View" value={view} tabs={pair.value ? [["differences", "Differences"], ...tabs] : tabs} />
        <input
          id="search"
          type="search"
          placeholder="Search"
          aria-label="Search the state"
          spellcheck={false}
          value={query.value}
          onInput={into(query)}
          onKeyDown={onSearchKey}
        />
      </div>
      {f?.shown?.note && <p class="note">{f.shown.note}</p>}
      <div class="scroll">
        {f?.stop ? <FindingCard finding={f.stop} /> : <Problem text={f?.problem ?? ""} />}
        <Rows rows={rows} />
        {note && <p class="dim footnote">{note}</p>}
      </div>
    </section>
  );
}
