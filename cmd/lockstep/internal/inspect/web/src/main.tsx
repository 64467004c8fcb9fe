import "uplot/dist/uPlot.min.css";
import "./style/base.css";
import "./style/panels.css";
import "./style/timeline.css";
import { render } from "preact";
import { followAddress } from "./address";
import { pause } from "./api";
import { followFrames } from "./frame";
import { followKeys } from "./keys";
import { followOrigin } from "./origin";
import { Banners } from "./panels/Banners";
import { Header } from "./panels/Header";
import { Stage } from "./panels/Stage";
import { State } from "./panels/State";
import { Timeline } from "./panels/Timeline";
import { Tools } from "./panels/Tools";
import { followPlayback } from "./playback";
import { followPins } from "./series";
import { followStatus, pair, refreshStatus, status } from "./store";
import { followTheme } from "./theme";

function Panels() {
  return (
    <main class={pair.value ? "paired" : ""}>
      <Stage />
      <State />
      <Tools />
    </main>
  );
}

followTheme();
for (await refreshStatus(); !status.value; await refreshStatus()) {
  await pause(1000);
}
document.title = `${status.value.game || "Game"} · Lockstep`;
for (const follow of [followAddress, followFrames, followPlayback, followOrigin, followPins, followKeys, followStatus]) {
  follow();
}
render(
  <>
    <Header />
    <Banners />
    <Panels />
    <Timeline />
  </>,
  document.body,
);
