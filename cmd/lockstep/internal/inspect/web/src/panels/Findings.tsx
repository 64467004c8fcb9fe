import { ask } from "../api";
import { baseName } from "../format";
import type { Call, Finding } from "../messages";
import { findings, pair, refreshStatus, status, tool } from "../store";
import { Busy, Change, Problem, TickLink } from "./parts";
import { Stack } from "./Source";

/** Returns the calls to list, and which of them is the finding's own line. */
function callsOf(f: Finding): { calls: Call[]; from: number } {
  const calls = f.stack ?? f.writes?.at(-1)?.stack ?? [];
  const start = calls.findIndex((c) => c.file === f.file && c.line === f.line);
  if (start < 0 && f.file && f.line) return { calls: [{ function: "", file: f.file, line: f.line }, ...calls], from: 0 };
  return { calls, from: Math.max(0, start) };
}

export function FindingCard({ finding: f }: { finding: Finding }) {
  const difference = f.differences?.[0];
  return (
    <article class="finding">
      <h3>{f.explanation && f.file ? `${baseName(f.file)}:${f.line}: ${f.explanation}` : f.message}</h3>
      <p>
        {f.cause && <span class="badge">{f.cause}</span>}
        {f.confirmed !== undefined && <span class="badge">{f.confirmed ? "confirmed by experiment" : "inferred"}</span>}
        <TickLink tick={f.tick} />{" "}
        {difference && (
          <>
            <code>{difference.path}</code> <Change a={difference.a} b={difference.b} sign="≠" />
          </>
        )}
      </p>
      {f.explanation && !f.file && <p>{f.explanation}</p>}
      {f.advice && <p>{f.advice}</p>}
      <Stack {...callsOf(f)} />
      {f.chain && <h4>How it reaches the field</h4>}
      {f.chain && (
        <ol class="chain">
          {f.chain.map((link, i) => (
            <li key={i}>
              <span class="dim">
                {baseName(link.file)}:{link.line}
              </span>{" "}
              <code>{link.text}</code>
            </li>
          ))}
        </ol>
      )}
    </article>
  );
}

async function runWhy() {
  tool.value = "findings";
  await ask("why", {});
  await refreshStatus();
}

export function WhyButton() {
  return (
    <button type="button" class="primary" disabled={status.value?.why.running} onClick={runWhy}>
      Run why
    </button>
  );
}

export function Findings() {
  const why = status.value?.why;
  const report = why?.report;
  const notes = [
    ...(report?.warnings ?? []),
    ...(report?.findings.length === 0 ? report.skipped.map((s) => `${s.check} was skipped: ${s.why}`) : []),
  ];
  return (
    <>
      {why?.running && <Busy>lockstep why is making its experiments</Busy>}
      <Problem text={why?.error ?? ""} />
      {report?.findings.length === 0 && <p>lockstep why played this match in several ways, and found no difference between them.</p>}
      {findings.value.map((f) => (
        <FindingCard key={`${f.message} ${f.line}`} finding={f} />
      ))}
      {notes.map((note) => (
        <p class="note" key={note}>
          {note}
        </p>
      ))}
      {findings.value.length === 0 && !why?.running && !report && (
        <p class="blank">Panics, hangs, desyncs and differences from the recording appear here. None has been seen.</p>
      )}
      {pair.value?.kind !== "files" && (
        <div class="line">
          <WhyButton />
          <span class="dim">Tests whether this match is deterministic, and names the line if it is not.</span>
        </div>
      )}
    </>
  );
}
