import { listenForGestures } from "./gestures.js";
import { hiddenLayers } from "./paint.js";
import { addGraph, showReason } from "./panel.js";
import { Player } from "./player.js";
import { element, show } from "./show.js";
import { Stage } from "./stage.js";

/** @param {() => void} onChange */
function addLayerSwitches(onChange) {
  for (const [layer, name] of show.layers.entries()) {
    if (!name) continue;
    const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: true });
    box.onchange = () => {
      if (box.checked) hiddenLayers.delete(layer);
      else hiddenLayers.add(layer);
      onChange();
    };
    element("layers", HTMLElement).appendChild(document.createElement("label")).append(box, ` ${name}`);
  }
}

document.title = element("title", HTMLElement).textContent = show.title;
element("summary", HTMLElement).textContent = show.summary;
element("transport", HTMLElement).hidden = element("caption", HTMLElement).hidden = show.moments.length === 0;
element("notes", HTMLElement).hidden = show.lines.length === 0;
const mostNotes = show.moments.reduce((most, { notes }) => Math.max(most, notes.length), 0);
element("notes", HTMLElement).style.setProperty("--rows", `${mostNotes}`);
// The switches take room from the stage, so they come before it is measured.
addLayerSwitches(() => stage.repaint());

const stage = new Stage();
listenForGestures(stage);
element("home", HTMLElement).onclick = () => stage.fit(show.home);
element("whole", HTMLElement).onclick = () => stage.fit(show.whole);
element("nearer", HTMLElement).onclick = () => stage.zoom(2);
element("farther", HTMLElement).onclick = () => stage.zoom(0.5);

const cursorMovers = show.graphs.map((graph) => addGraph(graph, (moment) => player?.seek(moment)));
const player =
  show.moments.length === 0
    ? null
    : new Player((moment) => {
        stage.go(moment);
        showReason(show.moments[moment]);
        cursorMovers.forEach((move) => move(moment));
      });
player?.seek(0);
