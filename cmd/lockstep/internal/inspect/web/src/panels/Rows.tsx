import { batch, signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { count, orAbsent } from "../format";
import type { Page, TreeNode } from "../messages";
import { pageSize, pins, query, reveal, selected, setOpen, togglePin, tool, view } from "../store";
import { Change, Icon, IconButton } from "./parts";
import type { Row } from "./rowsOf";

/** A diff may write a path otherwise than the tree does, so the row that was chosen is remembered with what it selected. */
const chosen = signal({ row: "", path: "" });
const isSelected = (row: Row) =>
  row.kind !== "pager" && (row.path === selected.value || (row.path === chosen.value.row && chosen.value.path === selected.value));

async function choose(row: Row) {
  if (tool.value === "findings") tool.value = "origin";
  if (row.kind === "node" && !row.isFlat) {
    selected.value = row.path;
  } else {
    await reveal(row.path);
    chosen.value = { row: row.path, path: selected.value };
  }
}

export async function showInTree(path: string) {
  await reveal(path);
  batch(() => {
    query.value = "";
    view.value = "state";
  });
}

function activate(row: Row) {
  if (row.kind !== "node" || row.isFlat) void showInTree(row.path);
  else if (row.node.link) void showInTree(row.node.link);
  else setOpen(row.path, row.isOpen ? null : 0);
}

function move(rows: Row[], event: KeyboardEvent) {
  const values = rows.filter((row) => row.kind !== "pager");
  const i = values.findIndex(isSelected);
  const row = values[i];
  const node = row?.kind === "node" && !row.isFlat ? row : undefined;
  const pager = rows.find((r) => r.kind === "pager" && r.path === node?.parent);
  const turn = (by: number) => pager?.kind === "pager" && setOpen(pager.path, Math.max(0, pager.page.from + by * pageSize));
  const go = (to: Row | undefined) => to && choose(to);
  const actions: Record<string, (() => void) | undefined> = {
    ArrowDown: () => go(values[i + 1]),
    ArrowUp: () => go(values[Math.max(0, i - 1)]),
    ArrowRight: node && (() => (node.isOpen ? go(values[i + 1]) : node.node.children > 0 && setOpen(node.path, 0))),
    ArrowLeft: node && (() => (node.isOpen ? setOpen(node.path, null) : go(values.find((r) => r.path === node.parent)))),
    Enter: row && (() => activate(row)),
    PageDown: pager && (() => turn(1)),
    PageUp: pager && (() => turn(-1)),
  };
  const action = actions[event.key];
  if (action && !event.shiftKey && event.target === event.currentTarget) {
    event.preventDefault();
    action();
  }
}

function Pager({ page }: { page: Page }) {
  const end = page.from + (page.nodes?.length ?? 0);
  const jump = (index: number) => setOpen(page.path, Math.max(0, Math.min(page.total - 1, Math.floor(index) || 0)));
  return (
    <>
      <IconButton icon="back" label="Earlier elements" disabled={page.from === 0} onClick={() => jump(page.from - pageSize)} />
      <input
        type="number"
        aria-label={`First element of ${page.path}`}
        defaultValue={page.from}
        key={page.from}
        onChange={(e) => jump(e.currentTarget.valueAsNumber)}
      />
      <span class="dim">
        to {count(end - 1)} of {count(page.total)}
      </span>
      <IconButton icon="forward" label="Later elements" disabled={end >= page.total} onClick={() => jump(end)} />
    </>
  );
}

function NodeCells({ node, isOpen, isFlat }: { node: TreeNode; isOpen: boolean; isFlat: boolean }) {
  const { link } = node;
  const alone = (act: () => void) => (event: Event) => {
    event.stopPropagation();
    act();
  };
  return (
    <>
      {node.children > 0 && !isFlat ? (
        <button
          type="button"
          class="twist"
          tabIndex={-1}
          aria-label={isOpen ? "Close" : "Open"}
          onClick={alone(() => setOpen(node.path, isOpen ? null : 0))}
        >
          <Icon name="forward" />
        </button>
      ) : (
        <span class="twist" />
      )}
      <span class="name">{node.name}</span>
      {link ? (
        <button type="button" class="link value" tabIndex={-1} title="Go to the object's own place" onClick={alone(() => showInTree(link))}>
          → {link}
        </button>
      ) : (
        <span class={node.children > 0 ? "value dim" : "value"} title={node.value}>
          {node.value}
        </span>
      )}
      {node.changed && node.was !== node.value && (node.children === 0 || node.numeric) && (
        <span class="was">was {orAbsent(node.was)}</span>
      )}
      <span class="type" title={node.type}>
        {node.type}
      </span>
      {node.numeric ? (
        <button
          type="button"
          class="pin"
          tabIndex={-1}
          aria-label="Plot"
          title="Plot over the match"
          aria-pressed={pins.value.includes(node.path)}
          onClick={alone(() => togglePin(node.path))}
        >
          <Icon name="plot" />
        </button>
      ) : (
        <span class="pin" />
      )}
    </>
  );
}

export function Rows({ rows }: { rows: Row[] }) {
  const list = useRef<HTMLDivElement>(null);
  const active = rows.findIndex(isSelected);
  const activePath = rows[active]?.path;
  useLayoutEffect(() => {
    if (activePath) list.current?.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: "nearest" });
  }, [activePath]);
  return (
    <div
      id="rows"
      ref={list}
      role="tree"
      aria-label="Values"
      tabIndex={0}
      aria-activedescendant={active < 0 ? undefined : `row${active}`}
      onKeyDown={(e) => move(rows, e)}
    >
      {rows.map((row, i) =>
        row.kind === "pager" ? (
          <div class="row pager" key={`pager ${row.path}`} style={{ "--depth": row.depth }}>
            <Pager page={row.page} />
          </div>
        ) : (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree has the focus, and takes the keys
          <div
            key={i}
            id={`row${i}`}
            role="treeitem"
            class={`row ${row.kind} ${row.kind === "node" && row.node.changed ? "changed" : ""}`}
            style={{ "--depth": row.kind === "node" ? Math.min(row.depth, 14) : 0 }}
            data-path={row.path}
            aria-level={row.kind === "node" ? row.depth + 1 : 1}
            aria-expanded={row.kind === "node" && row.node.children > 0 ? row.isOpen : undefined}
            aria-selected={i === active}
            onClick={() => choose(row)}
            onDblClick={() => activate(row)}
          >
            {row.kind === "node" ? (
              <NodeCells {...row} />
            ) : (
              <>
                <span class="name">{row.path}</span>
                <Change a={row.difference.a} b={row.difference.b} sign={view.value === "differences" ? "≠" : "→"} />
                {view.value === "differences" && <span class="dim">{row.difference.detail}</span>}
              </>
            )}
          </div>
        ),
      )}
    </div>
  );
}
