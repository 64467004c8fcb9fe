import { count } from "../format";
import type { Pair } from "../messages";
import { seek } from "../playback";
import { firstDifference, offline, pair, reveal, runOf, status, view } from "../store";
import { WhyButton } from "./Findings";
import { Busy, Change, TickLink } from "./parts";

const wording = {
  files: { differs: "The two runs first differ at", same: "The two runs are the same" },
  edit: { differs: "The edit changes the match from", same: "The edit changes nothing" },
  whatif: { differs: "The new inputs change the match from", same: "The new inputs change nothing" },
};

function Comparison({ p }: { p: Pair }) {
  const at = firstDifference(p);
  const field = (p.kind === "files" && status.value?.desync ? status.value.desync.differences?.[0] : p.field) ?? null;
  const ends = [p.a, p.b].map((id) => runOf(id)?.last ?? 0);
  const show = async (path: string) => {
    seek(at ?? 0);
    view.value = "differences";
    await reveal(path);
  };
  return (
    <section class={`banner ${at === null ? "" : "differs"}`} aria-label="First difference">
      {at === null && !p.done && <Busy>The same up to tick {count(Math.max(0, p.same))} so far</Busy>}
      {at === null && p.done && (
        <span>
          {wording[p.kind].same} up to tick {count(Math.max(0, p.same))}
          {ends[0] === ends[1] ? ", where the match ends." : ", where one run ends and the other goes on."}
        </span>
      )}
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
