// Paints the decision regions for the part of the plane in view, so curves are smooth at any zoom.

import { logDensity } from "./forms.js";

const CELL = 4; // pixels between the nodes at which the forms are evaluated
const FAINTEST = 8; // opacity, of 255, where no class is ahead
const STRONGEST = 50; // and where one is certain

const sheet = document.createElement("canvas");
let grid = { size: "" };

function gridFor(columns, rows, classCount) {
  const size = `${columns} ${rows} ${classCount}`;
  if (grid.size !== size) {
    [sheet.width, sheet.height] = [columns, rows];
    grid = {
      size,
      scores: new Float64Array(columns * rows * classCount),
      zones: new Uint16Array(columns * rows), // winner * 8 + the number of contours passed
      image: new ImageData(columns, rows),
    };
  }
  return grid;
}

const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

function evaluate({ scores, zones, image }, frame, classes, contours) {
  const count = classes.length;
  const colours = classes.map(({ colour }) => channels(colour));
  const { width: columns, height: rows, data: pixels } = image;
  const xs = Float64Array.from({ length: columns }, (_, i) => frame.xAt(frame.left + i * CELL));
  for (let j = 0, node = 0; j < rows; j++) {
    const y = frame.yAt(frame.top + j * CELL);
    for (let i = 0; i < columns; i++, node++) {
      const at = node * count;
      let winner = 0;
      for (let c = 0; c < count; c++) {
        scores[at + c] = logDensity(classes[c].form, xs[i], y) + classes[c].logPrior;
        if (scores[at + c] > scores[at + winner]) winner = c;
      }
      let sum = 1;
      for (let c = 0; c < count; c++) {
        const behind = scores[at + c] - scores[at + winner];
        if (c !== winner && behind > -12) sum += Math.exp(behind);
      }
      const posterior = 1 / sum;
      let band = 0;
      while (band < contours.length && posterior > contours[band]) band++;
      zones[node] = winner * 8 + band;
      const lead = Math.max(2 * posterior - 1, 0);
      pixels[4 * node] = colours[winner][0];
      pixels[4 * node + 1] = colours[winner][1];
      pixels[4 * node + 2] = colours[winner][2];
      pixels[4 * node + 3] = FAINTEST + (STRONGEST - FAINTEST) * lead * lead;
    }
  }
}

/** How far class c is ahead at a node: of its best rival, or of all rivals together. */
function lead(scores, count, node, c, together) {
  const at = node * count;
  let best = -Infinity;
  for (let other = 0; other < count; other++) {
    if (other !== c) best = Math.max(best, scores[at + other]);
  }
  let sum = 0;
  for (let other = 0; together && other < count; other++) {
    if (other !== c) sum += Math.exp(scores[at + other] - best);
  }
  return scores[at + c] - best - (together ? Math.log(sum) : 0);
}

const CORNERS = [[0, 0], [1, 0], [1, 1], [0, 1]];

/** Marching squares in one cell: join the places on its edges where `heights` pass `level`. */
function march(path, left, top, heights, level) {
  let crossings = 0;
  for (let from = 0; from < 4; from++) {
    const to = (from + 1) % 4;
    if (heights[from] > level === heights[to] > level) continue;
    const t = (level - heights[from]) / (heights[to] - heights[from]);
    const x = left + CELL * (CORNERS[from][0] + t * (CORNERS[to][0] - CORNERS[from][0]));
    const y = top + CELL * (CORNERS[from][1] + t * (CORNERS[to][1] - CORNERS[from][1]));
    if (crossings++ % 2) path.lineTo(x, y);
    else path.moveTo(x, y);
  }
}

function trace({ scores, zones, image }, frame, count, contours) {
  const { width: columns, height: rows } = image;
  const levels = contours.map((p) => Math.log(p / (1 - p)));
  const boundary = new Path2D();
  const bands = Array.from({ length: count }, () => new Path2D());
  for (let j = 0; j < rows - 1; j++) {
    for (let i = 0, node = j * columns; i < columns - 1; i++, node++) {
      const zone = zones[node];
      const below = node + columns;
      if (zone === zones[node + 1] && zone === zones[below] && zone === zones[below + 1]) continue;
      const nodes = [node, node + 1, below + 1, below];
      const winners = nodes.map((corner) => zones[corner] >> 3);
      const last = Math.max(...winners);
      const [left, top] = [frame.left + i * CELL, frame.top + j * CELL];
      winners.forEach((c, corner) => {
        if (winners.indexOf(c) < corner) return;
        const leads = (together) => nodes.map((at) => lead(scores, count, at, c, together));
        if (c < last) march(boundary, left, top, leads(false), 0);
        const logOdds = leads(true);
        for (const level of levels) march(bands[c], left, top, logOdds, level);
      });
    }
  }
  return { boundary, bands };
}

/** Shading and contours go under the data, the boundary over it. Gives the sole winner, if any. */
export function paintRegions(under, over, frame, classes, contours, ink) {
  const columns = Math.ceil(frame.width / CELL) + 1;
  const rows = Math.ceil(frame.height / CELL) + 1;
  const nodes = gridFor(columns, rows, classes.length);
  evaluate(nodes, frame, classes, contours);
  sheet.getContext("2d").putImageData(nodes.image, 0, 0);
  under.drawImage(sheet, frame.left - CELL / 2, frame.top - CELL / 2, columns * CELL, rows * CELL);

  const { boundary, bands } = trace(nodes, frame, classes.length, contours);
  under.lineWidth = 1;
  bands.forEach((band, c) => {
    under.strokeStyle = `${classes[c].colour}a0`;
    under.stroke(band);
  });
  Object.assign(over, { strokeStyle: ink, lineWidth: 2.5, lineCap: "square" });
  over.stroke(boundary);
  over.lineCap = "butt";
  const first = nodes.zones[0] >> 3;
  return nodes.zones.every((zone) => zone >> 3 === first) ? classes[first] : null;
}
