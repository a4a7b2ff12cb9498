// Paints a classifier on one feature: weighted densities, posteriors, thresholds, the error area.

import { format } from "./dom.js";
import { stroke } from "./marks.js";
import { answerAt, winnerAt } from "./model.js";
import { pointAt } from "./plane.js";

const STEP = 2; // pixels between samples
const LABEL_WIDTH = 64;
const MOST_LABELS = 6;

const winnerOn = (model, x) => winnerAt(model, pointAt(model, [x]));

/** The values on both sides of each place in view where the decision changes. */
function changes(model, frame, step) {
  const found = [];
  let [start, before] = [frame.xAt(frame.left), winnerOn(model, frame.xAt(frame.left))];
  for (let pixel = step; pixel < frame.width + step; pixel += step) {
    const x = frame.xAt(frame.left + pixel);
    const now = winnerOn(model, x);
    if (now !== before) {
      let [low, high] = [start, x];
      for (let halving = 0; halving < 30; halving++) {
        const middle = (low + high) / 2;
        if (winnerOn(model, middle) === before) low = middle;
        else high = middle;
      }
      found.push([low, high]);
    }
    [start, before] = [x, now];
  }
  return found;
}

/** The answers across the view, and the thresholds in it. */
export function sampleLine(model, frame) {
  const sides = changes(model, frame, STEP);
  const even = Array.from({ length: frame.width / STEP + 2 }, (_, index) => frame.xAt(frame.left + index * STEP));
  const places = [...even, ...sides.flat()].sort((a, b) => a - b);
  return { samples: places.map((x) => ({ x, ...answerAt(model, pointAt(model, [x])) })), cuts: sides.map(([, high]) => high) };
}

function rule(pen, frame, cuts) {
  pen.beginPath();
  for (const cut of cuts) {
    pen.moveTo(frame.x(cut), frame.top);
    pen.lineTo(frame.x(cut), frame.top + frame.height);
  }
}

/** Another model's thresholds. */
export function paintOtherCuts(pen, frame, model, { title, colour, along }, theme) {
  const cuts = changes(model, frame, 4 * STEP).map(([, high]) => high);
  rule(pen, frame, cuts);
  stroke(pen, colour, title ? 2 : 1);
  Object.assign(pen, { font: `600 12px ${theme.font}`, fillStyle: colour, textAlign: "left" });
  for (const cut of cuts) pen.fillText(title, frame.x(cut) + 5, frame.top + (0.15 + 0.7 * along) * frame.height);
}

function follow(pen, frame, samples, height) {
  for (const sample of samples) pen.lineTo(frame.x(sample.x), Math.max(frame.y(height(sample)), -frame.height));
}

/** Tints each stretch in the colour of its decision, and draws the thresholds. */
export function paintDecisions(pen, frame, model, { samples, cuts }, theme) {
  const edges = [samples[0].x, ...cuts, samples.at(-1).x];
  edges.slice(1).forEach((end, index) => {
    const start = edges[index];
    pen.fillStyle = `${model.classes[winnerOn(model, (start + end) / 2)].colour}1c`;
    pen.fillRect(frame.x(start), frame.top, frame.x(end) - frame.x(start), frame.height);
  });
  rule(pen, frame, cuts);
  stroke(pen, theme.ink, 2.5);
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
  if (cuts.length > MOST_LABELS) return;
  cuts.forEach((cut, index) => {
    row = index && frame.x(cut) - frame.x(cuts[index - 1]) < LABEL_WIDTH ? row + 1 : 0;
    pen.fillText(model.field ? `≈ ${format(cut, "number", 4)}` : format(cut), frame.x(cut) + 5, frame.top + 4 + 16 * row);
  });
}

export function paintPosteriors(pen, frame, model, { samples }) {
  model.classes.forEach(({ colour }, c) => {
    pen.beginPath();
    follow(pen, frame, samples, ({ posteriors }) => posteriors[c]);
    stroke(pen, colour, 2.5);
  });
}
