import { findings, tool } from "../store";
import { Find } from "./Find";
import { Findings } from "./Findings";
import { Origin } from "./Origin";
import { Tabs } from "./parts";
import { WhatIf } from "./WhatIf";

const tools = { origin: Origin, find: Find, whatif: WhatIf, findings: Findings };

export function Tools() {
  const Tool = tools[tool.value];
  const found = findings.value.length;
  return (
    <section class="panel tools" aria-label="Tools">
      <div class="bar">
        <Tabs
          label="Tool"
          value={tool}
          tabs={[
            ["origin", "Who wrote it"],
            ["find", "Find a tick"],
            ["whatif", "What if"],
            ["findings", <>Findings {found > 0 && <span class="count">{found}</span>}</>],
          ]}
        />
      </div>
      <div class="scroll">
        <Tool />
      </div>
    </section>
  );
}
