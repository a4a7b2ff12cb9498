// Paints the decision regions for the part of the plane in view, so curves are smooth at any zoom.

import { among, between } from "./field.js";
import { highest, writeMerits } from "./model.js";

const CELL = 6; // pixels between the nodes at which the log densities are evaluated
const STILL_CELL = 3; // for a grid, which may have corners, while no slider is held
const FAINT_CELL = 14; // the same for the many faint boundaries
const FAINTEST = 8; // opacity, of 255, where no class is ahead
const STRONGEST = 50; // and where one is certain

const sheet = document.createElement("canvas");
const grids = new Map();

function gridFor(frame, cell, count) {
  const [columns, rows] = [frame.width, frame.height].map((size) => Math.ceil(size / cell) + 1);
  const size = `${columns} ${rows} ${count}`;
  if (grids.get(cell)?.size !== size) {
    const [scores, risks] = [0, 1].map(() => new Float64Array(columns * rows * count));
    const [zones, image] = [new Uint16Array(columns * rows), new ImageData(columns, rows)];
    grids.set(cell, { size, cell, columns, rows, scores, risks, zones, image });
  }
  return grids.get(cell);
}

const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

// A node's zone packs the class decided on, the most probable class, and the contours passed.
const decidedIn = (zone) => zone >> 9;
const likeliestIn = (zone) => (zone >> 3) & 63;

/** Writes each class's score at each node, row after row. */
function scoreField(scores, xs, ys, { classes, field }) {
  const count = classes.length;
  const places = xs.map((x) => among(x, field.extent[0], field.columns));
  const [nodes, shares] = [Int32Array.from(places, ([node]) => node), Float64Array.from(places, ([, share]) => share)];
  ys.forEach((y, j) => {
    const [node, up] = among(y, field.extent[1], field.rows);
    for (let c = 0; c < count; c++) {
      const { logPrior } = classes[c];
      for (let i = 0, at = j * xs.length * count + c; i < xs.length; i++, at += count) {
        scores[at] = between(field, c, nodes[i], shares[i], node, up) + logPrior;
      }
    }
  });
}

function scoreForms(scores, xs, ys, { classes }) {
  const [count, columns] = [classes.length, xs.length];
  for (let j = 0; j < ys.length; j++) {
    const y = ys[j];
    for (let c = 0; c < count; c++) {
      const [meanX, meanY, w00, w01, w11, constant] = classes[c].plane;
      const [shear, level] = [w01 * (y - meanY), constant + classes[c].logPrior - 0.5 * (w11 * (y - meanY)) ** 2];
      for (let i = 0, at = j * columns * count + c; i < columns; i++, at += count) {
        const u = w00 * (xs[i] - meanX) + shear;
        scores[at] = level - 0.5 * u * u;
      }
    }
  }
}

/** With `contours`, also the shading. */
function evaluate(frame, model, cell, contours = undefined) {
  const { classes, regrets } = model;
  const count = classes.length;
  const grid = gridFor(frame, cell, count);
  const { columns, rows, scores, risks, zones, image } = grid;
  const merits = regrets ? risks : scores;
  const colours = classes.map(({ colour }) => channels(colour));
  const pixels = image.data;
  const xs = Array.from({ length: columns }, (_, i) => frame.xAt(frame.left + i * cell));
  const ys = Array.from({ length: rows }, (_, j) => frame.yAt(frame.top + j * cell));
  (model.field ? scoreField : scoreForms)(scores, xs, ys, model);
  for (let node = 0, at = 0; node < zones.length; node++, at += count) {
    const likeliest = highest(scores, at, count);
    if (regrets) writeMerits(merits, scores, at, count, regrets);
    const decided = regrets ? highest(merits, at, count) : likeliest;
    zones[node] = decided << 9;
    if (!contours) continue;
    const posterior = shareOf(scores, at, count, likeliest);
    let band = 0;
    while (band < contours.length && posterior > contours[band]) band++;
    zones[node] |= (likeliest << 3) | band;
    const ahead = Math.max(2 * (regrets ? shareOf(merits, at, count, decided) : posterior) - 1, 0);
    pixels[4 * node] = colours[decided][0];
    pixels[4 * node + 1] = colours[decided][1];
    pixels[4 * node + 2] = colours[decided][2];
    pixels[4 * node + 3] = FAINTEST + (STRONGEST - FAINTEST) * ahead * ahead;
  }
  return { ...grid, merits };
}

function shareOf(scores, at, count, best) {
  let sum = 1;
  for (let c = 0; c < count; c++) {
    const behind = scores[at + c] - scores[at + best];
    if (c !== best && behind > -8) sum += Math.exp(behind);
  }
  return 1 / sum;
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
function march(path, left, top, cell, heights, level) {
  let crossings = 0;
  for (let from = 0; from < 4; from++) {
    const to = (from + 1) % 4;
    if (heights[from] > level === heights[to] > level) continue;
    const t = (level - heights[from]) / (heights[to] - heights[from]);
    const x = left + cell * (CORNERS[from][0] + t * (CORNERS[to][0] - CORNERS[from][0]));
    const y = top + cell * (CORNERS[from][1] + t * (CORNERS[to][1] - CORNERS[from][1]));
    if (crossings++ % 2) path.lineTo(x, y);
    else path.moveTo(x, y);
  }
}

function trace({ cell, columns, rows, scores, merits, zones }, frame, count, contours) {
  const levels = contours.map((p) => Math.log(p / (1 - p)));
  const boundary = new Path2D();
  const places = [];
  const bands = Array.from({ length: count }, () => new Path2D());
  for (let j = 0; j < rows - 1; j++) {
    for (let i = 0, node = j * columns; i < columns - 1; i++, node++) {
      const zone = zones[node];
      const below = node + columns;
      if (zone === zones[node + 1] && zone === zones[below] && zone === zones[below + 1]) continue;
      const nodes = [node, node + 1, below + 1, below];
      const [left, top] = [frame.left + i * cell, frame.top + j * cell];
      const kinds = (pick) => [...new Set(nodes.map((corner) => pick(zones[corner])))].sort((a, b) => a - b);
      // The last class's edge in this cell is also an edge of the others.
      for (const c of kinds(decidedIn).slice(0, -1)) {
        march(boundary, left, top, cell, nodes.map((at) => lead(merits, count, at, c, false)), 0);
        places.push([left, top]);
      }
      for (const c of levels.length ? kinds(likeliestIn) : []) {
        const logOdds = nodes.map((at) => lead(scores, count, at, c, true));
        for (const level of levels) march(bands[c], left, top, cell, logOdds, level);
      }
    }
  }
  return { boundary, bands, places };
}

/** Paints shading and contours. Gives the boundary, to go over the data, and any sole winner. */
export function paintRegions(pen, frame, model, contours, isStill = false) {
  const { classes } = model;
  const cell = isStill && model.field ? STILL_CELL : CELL;
  const nodes = evaluate(frame, model, cell, contours);
  const { columns, rows } = nodes;
  if (sheet.width !== columns || sheet.height !== rows) [sheet.width, sheet.height] = [columns, rows];
  sheet.getContext("2d").putImageData(nodes.image, 0, 0);
  pen.drawImage(sheet, frame.left - cell / 2, frame.top - cell / 2, columns * cell, rows * cell);

  const { boundary, bands } = trace(nodes, frame, classes.length, contours);
  pen.lineWidth = 1;
  bands.forEach((band, c) => {
    pen.strokeStyle = `${classes[c].colour}a0`;
    pen.stroke(band);
  });
  const first = decidedIn(nodes.zones[0]);
  return { boundary, sole: nodes.zones.every((zone) => decidedIn(zone) === first) && classes[first] };
}

/** Another model's boundary, with its name on it so that colour is not needed to tell it. */
export function paintOverlay(pen, frame, model, { title, colour, along }, theme) {
  const { boundary, places } = trace(evaluate(frame, model, title ? CELL : FAINT_CELL), frame, model.classes.length, []);
  Object.assign(pen, { strokeStyle: colour, lineWidth: title ? 2 : 1 });
  pen.stroke(boundary);
  if (!places.length || !title) return;
  const [x, y] = places[Math.floor(along * places.length)];
  const textAlign = x < frame.left + frame.width / 2 ? "left" : "right";
  Object.assign(pen, { font: `600 12px ${theme.font}`, textAlign, textBaseline: "middle", fillStyle: colour });
  Object.assign(pen, { strokeStyle: theme.paper, lineWidth: 4, lineJoin: "round" });
  pen.strokeText(title, x, y);
  pen.fillText(title, x, y);
}
