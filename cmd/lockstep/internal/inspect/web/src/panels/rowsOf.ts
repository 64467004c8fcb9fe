// Turns a frame into the lines of the state panel.
import type { Frame } from "../frame";
import type { Difference, Page, TreeNode } from "../messages";

export type Row =
  | { kind: "node"; path: string; parent: string; depth: number; node: TreeNode; isOpen: boolean; isFlat: boolean }
  | { kind: "difference"; path: string; difference: Difference }
  | { kind: "pager"; path: string; depth: number; page: Page };

function treeRows(pages: Map<string, Page>, parent: string, depth: number): Row[] {
  const page = pages.get(parent);
  const nodes = page?.nodes ?? [];
  pages.delete(parent); // two keys of a map may be written alike
  const rows: Row[] = page && page.total > nodes.length ? [{ kind: "pager", path: parent, depth, page }] : [];
  for (const node of nodes) {
    const isOpen = node.children > 0 && pages.has(node.path);
    rows.push({ kind: "node", path: node.path, parent, depth, node, isOpen, isFlat: false });
    if (isOpen) rows.push(...treeRows(pages, node.path, depth + 1));
  }
  return rows;
}

export function rowsOf(frame: Frame | null): Row[] {
  if (frame?.matches) {
    return (frame.matches.nodes ?? []).map((node) => ({
      kind: "node",
      path: node.path,
      parent: "",
      depth: 0,
      node,
      isOpen: false,
      isFlat: true,
    }));
  }
  if (frame?.diff) {
    return (frame.diff.differences ?? []).map((difference) => ({ kind: "difference", path: difference.path, difference }));
  }
  return treeRows(new Map(frame?.shown?.pages.map((page) => [page.path, page])), "", 0);
}
