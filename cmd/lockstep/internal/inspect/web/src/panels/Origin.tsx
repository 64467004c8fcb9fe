import { count } from "../format";
import { frame } from "../frame";
import { origin, originProblem, tracing, writeBefore, writeIndex } from "../origin";
import { playing } from "../playback";
import { first, pins, selected, togglePin } from "../store";
import { Busy, Change, Problem, TickLink } from "./parts";
import { Stack } from "./Source";

function LastWrite() {
  const o = origin.value;
  if (!o) return null;
  if (!o.found) {
    return (
      <p>
        No tick has changed it. It is as it was{" "}
        {first.value === 0 ? "when New returned" : `at tick ${count(first.value)}, where the file starts`}.
      </p>
    );
  }
  const writes = o.writes ?? [];
  const write = writes[writeIndex.value];
  const values = write ?? o;
  const later = () => writeIndex.value++;
  return (
    <>
      <div class="write">
        <span>
          {write ? "Written" : "Changed"} in <TickLink tick={o.tick} />
          {writes.length > 1 && (
            <span class="dim">
              , write {writeIndex.value + 1} of {writes.length}
            </span>
          )}
        </span>
        <span class="gap" />
        <button type="button" onClick={writeBefore}>
          Write before
        </button>
        {writeIndex.value < writes.length - 1 && (
          <button type="button" onClick={later}>
            After
          </button>
        )}
      </div>
      {values.old !== values.new && (
        <p class="values">
          <Change a={values.old} b={values.new} />
        </p>
      )}
      {o.warning && <p class="note">{o.warning}</p>}
      {write?.stack && <Stack calls={write.stack} />}
    </>
  );
}

export function Origin() {
  const path = selected.value;
  const node = frame.value?.shown?.selected;
  if (!path) return <p class="blank">Click a value in the state to see the line that last wrote it.</p>;
  return (
    <div class="origin">
      <div class="subject">
        <h3>
          <code>{path}</code>
        </h3>
        {node?.numeric && (
          <button type="button" aria-pressed={pins.value.includes(path)} onClick={() => togglePin(path)}>
            Plot
          </button>
        )}
      </div>
      {tracing.value && (playing.value ? <p class="dim">Pause to see the last write.</p> : <Busy>Finding the last write</Busy>)}
      <Problem text={originProblem.value} />
      {!tracing.value &&
        (origin.value?.found || node ? <LastWrite /> : <p>The state has no such value at this tick, or at any before it.</p>)}
    </div>
  );
}
