// Paints a classifier on one feature: weighted densities, posteriors, thresholds, the error area.

import { format } from "./dom.js";
import { answerAt, winnerAt } from "./forms.js";
import { stroke } from "./marks.js";

const STEP = 2; // pixels between samples
const LABEL_WIDTH = 64;

/** The answers across the view, and on both sides of each place where the decision changes. */
export function sampleLine(model, frame) {
  const [samples, cuts] = [[], []];
  const sample = (x) => samples.push({ x, ...answerAt(model, [x]) });
  for (let pixel = 0; pixel < frame.width + STEP; pixel += STEP) {
    const x = frame.xAt(frame.left + pixel);
    const before = samples.at(-1);
    if (before && winnerAt(model, [x]) !== before.ranking[0]) {
      let [low, high] = [before.x, x];
      for (let halving = 0; halving < 30; halving++) {
        const middle = (low + high) / 2;
        if (winnerAt(model, [middle]) === before.ranking[0]) low = middle;
        else high = middle;
      }
      [low, high].forEach(sample);
      cuts.push(high);
    }
    sample(x);
  }
  return { samples, cuts };
}

function follow(pen, frame, samples, height) {
  for (const sample of samples) pen.lineTo(frame.x(sample.x), Math.max(frame.y(height(sample)), -frame.height));
}

/** Tints each stretch in the colour of its decision, and draws the thresholds. */
export function paintDecisions(under, over, frame, model, { samples, cuts }, theme) {
  const edges = [samples[0].x, ...cuts, samples.at(-1).x];
  edges.slice(1).forEach((end, index) => {
    const start = edges[index];
    under.fillStyle = `${model.classes[winnerAt(model, [(start + end) / 2])].colour}1c`;
    under.fillRect(frame.x(start), frame.top, frame.x(end) - frame.x(start), frame.height);
  });
  over.beginPath();
  for (const cut of cuts) {
    over.moveTo(frame.x(cut), frame.top);
    over.lineTo(frame.x(cut), frame.top + frame.height);
  }
  stroke(over, theme.ink, 2.5);
}

export function paintDensities(pen, frame, model, { samples, cuts }, theme) {
  model.classes.forEach(({ colour }, c) => {
    const density = ({ scores }) => Math.exp(scores[c]);
    pen.beginPath();
    pen.moveTo(frame.left, frame.y(0));
    follow(pen, frame, samples, (sample) => (sample.ranking[0] === c ? 0 : density(sample)));
    pen.lineTo(frame.x(samples.at(-1).x), frame.y(0));
    pen.fillStyle = `${colour}88`;
    pen.fill();
    pen.beginPath();
    follow(pen, frame, samples, density);
    stroke(pen, colour, 2.5);
  });
  Object.assign(pen, { font: `600 13px ${theme.font}`, fillStyle: theme.ink, textAlign: "left", textBaseline: "top" });
  let row = 0;
  cuts.forEach((cut, index) => {
    row = index && frame.x(cut) - frame.x(cuts[index - 1]) < LABEL_WIDTH ? row + 1 : 0;
    pen.fillText(format(cut), frame.x(cut) + 5, frame.top + 4 + 16 * row);
  });
}

export function paintPosteriors(pen, frame, model, { samples }) {
  model.classes.forEach(({ colour }, c) => {
    pen.beginPath();
    follow(pen, frame, samples, ({ posteriors }) => posteriors[c]);
    stroke(pen, colour, 2.5);
  });
}
