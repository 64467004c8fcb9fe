import { count } from "../format";
import type { Pair } from "../messages";
import { seek } from "../playback";
import { firstDifference, offline, pair, reveal, runOf, status, tool, view } from "../store";
import { WhyButton } from "./Findings";
import { Busy, Change, TickLink } from "./parts";

const wording = {
  files: { differs: "The two runs first differ at", same: "The two runs are the same" },
  edit: { differs: "The edit changes the match from", same: "The edit changes nothing" },
  whatif: { differs: "The new inputs change the match from", same: "The new inputs change nothing" },
};

/** Says how two runs part that agree for as long as both last. */
function Ending({ p }: { p: Pair }) {
  const [a, b] = [runOf(p.a), runOf(p.b)];
  if (!a || !b) return null;
  const upTo = `up to tick ${count(Math.max(0, p.same))}`;
  if (a.last === b.last) return <span>{`${wording[p.kind].same} ${upTo}, where the match ends.`}</span>;
  const shorter = a.last < b.last ? a : b;
  const stop = shorter.findings?.find((f) => f.stack);
  const showFindings = () => {
    tool.value = "findings";
  };
  return (
    <span>
      {`The two runs are the same ${upTo}, where “${shorter.name}” ends. `}
      {stop && (
        <button type="button" class="link path" onClick={showFindings}>
          {stop.message}
        </button>
      )}
    </span>
  );
}

function Comparison({ p }: { p: Pair }) {
  const at = firstDifference(p);
  const field = (p.kind === "files" && status.value?.desync ? status.value.desync.differences?.[0] : p.field) ?? null;
  const show = async (path: string) => {
    seek(at ?? 0);
    view.value = "differences";
    await reveal(path);
  };
  return (
    <section class={`banner ${at === null ? "" : "differs"}`} aria-label="First difference">
      {at === null && !p.done && <Busy>The same up to tick {count(Math.max(0, p.same))} so far</Busy>}
      {at === null && p.done && <Ending p={p} />}
      {at !== null && (
        <span>
          {wording[p.kind].differs} <TickLink tick={at} />
        </span>
      )}
      {at !== null && field && (
        <span class="field">
          <button type="button" class="link path" onClick={() => show(field.path)}>
            {field.path}
          </button>{" "}
          <Change a={field.a} b={field.b} sign="≠" />
        </span>
      )}
      {p.kind === "files" && p.inputs !== null && (
        <span>
          Their inputs differ from <TickLink tick={p.inputs} />
        </span>
      )}
      <span class="gap" />
      {p.kind === "files" && <WhyButton />}
    </section>
  );
}

export function Banners() {
  const s = status.value;
  return (
    <div class="banners">
      {offline.value && (
        <section class="banner error" role="alert">
          lockstep inspect has stopped. Start it again, and open the new address.
        </section>
      )}
      {s?.buildError && (
        <section class="banner error" role="alert" aria-label="Build error">
          <strong>The page still shows the last good build.</strong>
          <pre>{s.buildError}</pre>
        </section>
      )}
      {s?.notices?.map((notice) => (
        <section class="banner notice" key={notice}>
          {notice}
        </section>
      ))}
      {pair.value && <Comparison p={pair.value} />}
    </div>
  );
}
