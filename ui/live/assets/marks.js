// Everything else that moves with a slider: curves, ellipses, rings and marks.

import { unpack } from "./dom.js";
import { exactAnswer, rowWinner } from "./model.js";
import { placeOf } from "./plane.js";

/** A drawn row is its place on the plot (two values), its class, its sheet row, then its features. */
export const ROW_HEAD = 4;

const TURN = 2 * Math.PI;
const CURVE_STEPS = 160;

/** A track that has one number at each stop gives that number, and not a list. */
const listOf = (value) => (value.length ? value : [value]);

export function stroke(pen, colour, width, dash = []) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.setLineDash(dash);
  pen.stroke();
  pen.setLineDash([]);
}

/** The layers that a scene can list, by kind. */
export const LAYERS = {
  /** A normal curve, or Student's t, of a given height; sampled afresh for the part in view. */
  bell(pen, frame, layer, values) {
    const [mean, variance, freedom] = [values[layer.mean], values[layer.variance], values[layer.freedom]];
    const peak = layer.peak ? values[layer.peak] : 1;
    const follow = (low, high) => {
      const from = Math.max(low, frame.xAt(frame.left));
      const to = Math.min(high, frame.xAt(frame.left + frame.width));
      for (let step = 0; from <= to && step <= CURVE_STEPS; step++) {
        const x = from + ((to - from) * step) / CURVE_STEPS;
        const square = (x - mean) ** 2 / variance;
        const y = frame.y(peak * (freedom ? (1 + square / freedom) ** (-(freedom + 1) / 2) : Math.exp(-square / 2)));
        pen.lineTo(frame.x(x), Math.max(y, -frame.height));
      }
      return [from, to];
    };
    if (layer.band) {
      pen.beginPath();
      const [from, to] = follow(values[layer.band[0]], values[layer.band[1]]);
      pen.lineTo(frame.x(to), frame.y(0));
      pen.lineTo(frame.x(from), frame.y(0));
      pen.fillStyle = `${layer.colour}55`;
      pen.fill();
    }
    pen.beginPath();
    const reach = 4.5 * Math.sqrt(variance);
    if (freedom) follow(-Infinity, mean - reach);
    follow(mean - reach, mean + reach);
    if (freedom) follow(mean + reach, Infinity);
    pen.lineDashOffset = layer.shift; // equal curves of two classes take turns
    stroke(pen, layer.colour, layer.band ? 2.5 : 2, layer.dash);
  },

  /** One class's part of a list of heights, as bars. */
  bars(pen, frame, layer, values) {
    pen.fillStyle = layer.colour;
    layer.x.forEach((x, at) => {
      const height = values[layer.key][layer.class * layer.x.length + at];
      pen.fillRect(frame.x(x - layer.width / 2), frame.y(0), layer.width * frame.xScale - 1, height * frame.yScale);
    });
  },

  /** One class's part of a list of heights, as a curve over even steps. */
  curve(pen, frame, { key, class: index, count, span: [low, high], colour, dash, width }, values) {
    pen.beginPath();
    for (let step = 0; step < count; step++) {
      const y = frame.y(values[key][index * count + step]);
      pen.lineTo(frame.x(low + ((high - low) * step) / (count - 1)), Math.max(y, -frame.height));
    }
    stroke(pen, colour, width, dash);
  },

  /** Dashed lines at some values. */
  uprights(pen, frame, layer, values, theme) {
    pen.beginPath();
    for (const cut of listOf(values[layer.key])) {
      pen.moveTo(frame.x(cut), frame.top);
      pen.lineTo(frame.x(cut), frame.top + frame.height);
    }
    stroke(pen, theme.ink, 1.5, [6, 4]);
  },

  /** A line through the centre along w, the thresholds across it, and each row's foot beside it. */
  turn(pen, frame, layer, { w1, w2, cuts }, theme) {
    const { centre, reach, colours } = layer;
    const at = (along, across) => [frame.x(centre[0] + along * w1 - across * w2), frame.y(centre[1] + along * w2 + across * w1)];
    const join = (from, to) => {
      pen.moveTo(...from);
      pen.lineTo(...to);
    };
    const [rows, tick] = [(layer.unpacked ??= unpack(layer.rows)), 9 / Math.abs(frame.xScale)];
    colours.forEach((colour, index) => {
      pen.beginPath();
      for (let row = 0; row < rows.length; row += 3) {
        const along = (rows[row] - centre[0]) * w1 + (rows[row + 1] - centre[1]) * w2;
        if (rows[row + 2] === index) join(at(along, 0), at(along, index % 2 ? tick : -tick));
      }
      stroke(pen, colour, 1);
    });
    pen.beginPath();
    for (const cut of listOf(cuts)) join(at(cut, -4 * reach), at(cut, 4 * reach));
    stroke(pen, theme.ink, 1.5, [6, 4]);
    pen.beginPath();
    join(at(-4 * reach, 0), at(4 * reach, 0));
    stroke(pen, theme.ink, 2.5);
  },

  dot(pen, frame, layer, values, theme) {
    pen.beginPath();
    pen.arc(frame.x(values[layer.at[0]]), frame.y(values[layer.at[1]]), 7, 0, TURN);
    pen.fillStyle = layer.colour;
    pen.fill();
    stroke(pen, theme.ink, 2);
  },

  /** A diamond at the prior mean, with a line to the mean that it pulls on. */
  pull(pen, frame, layer, values, theme) {
    const [x, y] = [frame.x(values[layer.prior[0]]), frame.y(values[layer.prior[1]])];
    const form = values[layer.form];
    pen.beginPath();
    pen.moveTo(x, y);
    pen.lineTo(frame.x(form[0]), frame.y(form[1]));
    stroke(pen, layer.colour, 2);
    pen.beginPath();
    for (const [dx, dy] of [[0, -9], [9, 0], [0, 9], [-9, 0]]) pen.lineTo(x + dx, y + dy);
    pen.closePath();
    pen.fillStyle = theme.paper;
    pen.fill();
    stroke(pen, layer.colour, 2.5);
  },
};

/** A cross at each mean, and an ellipse at each of the Mahalanobis distances. */
export function paintClasses(pen, frame, model, distances, theme) {
  for (const { form: whole, plane: form, colour } of model.classes) {
    const mean = placeOf(model, whole);
    let [x, y] = [frame.x(form[0]), frame.y(form[1])]; // in a slice, not quite the mean
    for (const distance of distances) {
      // The inverse of the whitener takes a circle to the ellipse.
      const [across, up] = [frame.xScale * distance, frame.yScale * distance];
      pen.save();
      pen.transform(across / form[2], 0, (-across * form[3]) / form[2] / form[4], up / form[4], x, y);
      pen.beginPath();
      pen.arc(0, 0, 1, 0, TURN);
      pen.restore();
      stroke(pen, colour, 2);
    }
    [x, y] = [frame.x(mean[0]), frame.y(mean[1])];
    pen.beginPath();
    for (const [dx, dy] of [[7, 0], [0, 7]]) {
      pen.moveTo(x - dx, y - dy);
      pen.lineTo(x + dx, y + dy);
    }
    stroke(pen, theme.paper, 6);
    stroke(pen, theme.ink, 2);
  }
}

const ring = document.createElement("canvas");
const CROWD = 600; // rows beyond which the rings are smaller and fainter

/** A ring around each drawn row that the classes now get wrong. */
export function paintMistakes(pen, frame, model, rows, theme) {
  // Stamping one small picture is several times faster than stroking a thousand circles.
  const ratio = pen.getTransform().a;
  const [size, opacity] = rows.length > CROWD * (ROW_HEAD + model.size) ? [10, 0.5] : [14, 0.8];
  const key = `${theme.ink} ${ratio} ${size}`;
  if (ring.dataset.key !== key) {
    ring.dataset.key = key;
    ring.width = ring.height = Math.ceil(size * ratio);
    const stamp = ring.getContext("2d");
    stamp.arc(ring.width / 2, ring.width / 2, 0.4 * ring.width, 0, TURN);
    stamp.globalAlpha = opacity;
    stroke(stamp, theme.ink, 1.1 * ratio);
  }
  const corner = (centre) => Math.round(centre * ratio - ring.width / 2);
  pen.save();
  pen.resetTransform(); // whole device pixels need no resampling
  for (let row = 0, at = 0; at < rows.length; row++, at += ROW_HEAD + model.size) {
    if (rowWinner(model, row, rows, at + ROW_HEAD) === rows[at + 2]) continue;
    pen.drawImage(ring, corner(frame.x(rows[at])), corner(frame.y(rows[at + 1])));
  }
  pen.restore();
}

/** A square around each drawn row that is kept. */
export function paintKept(pen, frame, model, rows, kept, theme) {
  pen.beginPath();
  kept?.forEach((isKept, row) => {
    const at = row * (ROW_HEAD + model.size);
    if (isKept) pen.rect(frame.x(rows[at]) - 5.5, frame.y(rows[at + 1]) - 5.5, 11, 11);
  });
  stroke(pen, `${theme.ink}90`, 1);
}

/** Where points stand on a plot of one feature. */
const baseline = (frame) => frame.top + frame.height - 13;

/** Packed pairs of x and y, with NaN where the pen is lifted. */
export function paintPath(pen, frame, model, path, colour, width) {
  const pairs = unpack(path);
  pen.beginPath();
  for (let at = 0; at < pairs.length; at += 2) {
    const y = model.dimensions > 1 ? frame.y(pairs[at + 1]) : baseline(frame);
    if (!Number.isNaN(pairs[at])) pen[at && !Number.isNaN(pairs[at - 2]) ? "lineTo" : "moveTo"](frame.x(pairs[at]), y);
  }
  stroke(pen, colour, width);
}

/** The visitor's points, numbered as in the list and coloured by their verdicts. */
export function paintPoints(pen, frame, model, points, theme) {
  Object.assign(pen, { font: `bold 13px ${theme.font}`, textAlign: "center", textBaseline: "middle" });
  points.forEach((point, index) => {
    const place = placeOf(model, point);
    const [x, y] = [frame.x(place[0]), model.dimensions > 1 ? frame.y(place[1]) : baseline(frame)];
    pen.beginPath();
    pen.arc(x, y, 10, 0, TURN);
    stroke(pen, theme.paper, 7);
    pen.fillStyle = model.classes[exactAnswer(model, point)?.ranking[0]]?.colour ?? "#8c8c8c";
    pen.fill();
    stroke(pen, theme.ink, 2);
    pen.fillStyle = "#fff";
    pen.fillText(index + 1, x, y + 0.5);
  });
}
