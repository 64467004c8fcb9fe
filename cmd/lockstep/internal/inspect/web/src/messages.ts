// What the server sends. Go writes an empty list as null.
type List<T> = T[] | null;

export type Call = { function: string; file: string; line: number };
export type Difference = { path: string; a: string; b: string; detail?: string };
export type Diff = { differences?: List<Difference>; more?: number };
export type Write = { tick: number; old: string; new: string; stack?: Call[] };

export type Finding = Diff & {
  check: string;
  tick: number;
  message: string;
  file?: string;
  line?: number;
  stack?: Call[];
  advice?: string;
  cause?: string;
  confirmed?: boolean;
  explanation?: string;
  chain?: { file: string; line: number; text: string }[];
  writes?: Write[];
};

export type Report = { findings: Finding[]; warnings?: string[]; skipped: { check: string; why: string }[] };
export type Field = { name: string; type?: string; text: string };
export type Edit = { player: number; from: number; to: number; fields: Field[] };

export type Run = {
  id: number;
  name: string;
  file: string;
  players: number;
  first: number;
  last: number;
  surveyed: number;
  done: boolean;
  edits: List<Edit>;
  findings: List<Finding>;
};

export type Pair = {
  kind: "files" | "edit" | "whatif";
  a: number;
  b: number;
  same: number;
  first: number | null;
  field: Difference | null;
  inputs: number | null;
  done: boolean;
};

export type Status = {
  game: string;
  rate: number;
  main: number;
  opening: number;
  runs: Run[];
  pairs: List<Pair>;
  sources: List<string>;
  notices: List<string>;
  desync: Finding | null;
  building: boolean;
  buildError: string;
  why: { running: boolean; report: Report | null; error: string };
};

export type TreeNode = {
  path: string;
  name: string;
  type: string;
  value: string;
  children: number;
  numeric: boolean;
  link?: string;
  changed?: boolean;
  was?: string;
};

export type Page = { path: string; from: number; total: number; nodes: List<TreeNode> };
export type Seat = { present: boolean; joined: boolean; left: boolean; missed: boolean; input: List<Field> };

export type Tick = {
  seats: Seat[];
  effects: List<string>;
  probes: List<{ name: string; value: string; file: string; line: number }>;
  omitted: number;
  outcome: string;
  note: string;
  pages: Page[];
  selected: TreeNode | null;
};

export type Origin = { found: boolean; tick: number; old: string; new: string; writes: List<Write>; warning: string };
export type Matches = { nodes: List<TreeNode>; cut: boolean };
export type PlayerLanes = { changed: number[]; joined: number[]; left: number[]; missed: number[] };

export type Lanes = {
  cost: number[];
  effects: number[];
  probes: number[];
  differs: List<number>;
  players: PlayerLanes[];
  network: { ping: number[]; rollback: number[]; stalls: number[]; missed: number[] } | null;
};

type At = { run: number; tick: number };
type Value = At & { path: string };
type Nothing = Record<string, never>;

/** Each question, and its answer. */
export type Questions = {
  status: [Nothing, Status];
  lanes: [{ run: number; other: number; from: number; to: number; columns: number }, Lanes];
  source: [{ run: number; path: string }, { text: string; found: boolean }];
  tick: [Value & { open: { path: string; from: number }[] }, Tick];
  locate: [Value, { path: string; way: List<{ parent: string; index: number }>; found: boolean }];
  search: [At & { text: string }, Matches];
  diff: [At & { other: number }, Diff];
  series: [Value, { ticks: number[]; values: (number | null)[]; reached: number; done: boolean }];
  find: [
    Value & { operator: string; value: string; inclusive: boolean },
    { tick: number | null; seen: boolean; reached: number; done: boolean },
  ];
  writer: [Value, Origin];
  why: [Nothing, Nothing];
  edits: [{ edits: Edit[] }, Nothing];
  save: [{ name: string }, Nothing];
};
