import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { ask } from "../api";
import { baseName, shortFunction } from "../format";
import type { Call } from "../messages";
import { runID, status } from "../store";

const keywords =
  "break|case|const|continue|default|defer|else|for|func|go|if|import|interface|map|package|range|return|select|struct|switch|type|var";
const tokens = new RegExp(`(//.*|"(?:[^"\\\\]|\\\\.)*"|\\b(?:${keywords})\\b|\\b\\d[\\w.]*)`);
const kindOf = (token: string) => (token.startsWith("//") ? "comment" : /^["\d]/.test(token) ? "literal" : "keyword");
const coloured = (line: string) =>
  line.split(tokens).map((part, i) =>
    i % 2 ? (
      <span key={i} class={kindOf(part)}>
        {part}
      </span>
    ) : (
      part
    ),
  );

const margin = 60;

function Source({ file, line }: { file: string; line: number }) {
  const loaded = useSignal<{ file: string; lines: string[] | null } | null>(null);
  const box = useRef<HTMLDivElement>(null);
  const run = runID.value;
  useEffect(() => {
    const abort = new AbortController();
    ask("source", { run, path: file }, abort.signal).then(
      ({ text, found }) => {
        loaded.value = { file, lines: found ? text.split(/\r?\n/) : null };
      },
      () => {}, // the header tells if the server has gone
    );
    return () => abort.abort();
  }, [run, file]);
  const lines = loaded.value?.file === file ? loaded.value.lines : undefined;
  useLayoutEffect(() => {
    const current = box.current?.querySelector<HTMLElement>(".current");
    if (box.current && current) box.current.scrollTop = current.offsetTop - (box.current.clientHeight - current.clientHeight) / 2;
  }, [lines, line]);
  if (lines === null) return <p class="dim">{baseName(file)} is not part of the game's own source, so it is not shown.</p>;
  const start = Math.max(0, line - margin);
  return (
    <div class="source" ref={box}>
      {lines?.slice(start, line + margin).map((text, i) => (
        <div key={start + i} class={start + i + 1 === line ? "current" : ""}>
          <span class="number">{start + i + 1}</span>
          {coloured(text)}
        </div>
      ))}
    </div>
  );
}

/** Shows a list of calls, and the source of the one that is chosen. */
export function Stack({ calls, from = 0 }: { calls: Call[]; from?: number }) {
  // A write inside a library is shown at the game's call into it.
  const start = Math.max(
    from,
    calls.findIndex((c, i) => i >= from && status.value?.sources?.includes(c.file)),
  );
  const identity = JSON.stringify(calls);
  const choice = useSignal({ identity, index: start });
  const index = choice.value.identity === identity ? choice.value.index : start;
  const call = calls[index];
  return (
    <>
      {call && <Source file={call.file} line={call.line} />}
      <ol class="stack" aria-label="Stack">
        {calls.map((c, i) => (
          <li key={i}>
            <button
              type="button"
              aria-pressed={i === index}
              title={c.file}
              onClick={() => {
                choice.value = { identity, index: i };
              }}
            >
              <code>{shortFunction(c.function)}</code>
              <span class="dim">
                {baseName(c.file)}:{c.line}
              </span>
            </button>
          </li>
        ))}
      </ol>
    </>
  );
}
