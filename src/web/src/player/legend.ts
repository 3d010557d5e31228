/** What the picture means, and what the keys do. */

import { h } from "../dom";

const GRID =
  "On a grid, each triangle is the quality of a move: the brighter, the higher, and grey until it is learned. " +
  "An arrow marks the best move. S is the start, G the goal, C the cliff, H a hole and ~ a swamp.";
const DIAGRAM = "In a diagram, a circle is a state, and the thick arrows are its best action.";

export function legend(isPlayed: boolean, hasLearner: boolean): HTMLElement {
  const keys = [
    isPlayed && "the arrows or the digits play",
    hasLearner && "space steps, b goes back, r runs or pauses, + and - set the speed",
    "e shows the exact answer",
  ];
  return h(
    "details",
    { class: "help" },
    h("summary", {}, "Legend and keys"),
    h("p", {}, `${GRID} ${DIAGRAM} The agent and its latest steps are orange.`),
    h("p", {}, `Once this box has the focus, ${keys.filter(Boolean).join("; ")}.`),
  );
}
