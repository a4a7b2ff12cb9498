// What is painted for a scene, and in which order.

import { fill } from "./dom.js";
import { paintHandles } from "./handles.js";
import { paintDecisions, paintDensities, paintOtherCuts, paintPosteriors, sampleLine } from "./line.js";
import { LAYERS, paintClasses, paintKept, paintMistakes, paintPath, paintPoints } from "./marks.js";
import { currentModel } from "./model.js";
import { paintOverlay, paintRegions } from "./regions.js";

function paintLayers(pen, chart, layers, values) {
  for (const layer of layers) {
    chart.within(pen, layer.axes, (frame) => LAYERS[layer.kind](pen, frame, layer, values, chart.theme));
  }
}

/** Calls `paint` with the pen kept to the part of the frame that a grid covers. */
function covered(pen, frame, { field }, paint) {
  pen.save();
  if (field) {
    const [[left, right], up] = field.extent;
    const [top, bottom] = up ? [frame.y(up[1]), frame.y(up[0])] : [frame.top, frame.top + frame.height];
    pen.beginPath();
    pen.rect(frame.x(left), top, frame.x(right) - frame.x(left), bottom - top);
    pen.clip();
  }
  const painted = paint();
  pen.restore();
  return painted;
}

/** What shows the reason for the chosen point's verdict, and then all the points. */
function paintVerdicts(pen, frame, model, values, points, theme) {
  const account = points.account(model, values);
  if (account) paintPath(pen, frame, model, account.path, theme.ink, model.dimensions > 1 ? 1.5 : 3);
  paintPoints(pen, frame, model, points.points, theme);
}

function paintPlane(pen, chart, { classifier, layers }, values, model, points, isStill) {
  const { theme } = chart;
  chart.within(pen, undefined, (frame) => {
    const { boundary, sole } = covered(pen, frame, model, () => paintRegions(pen, frame, model, classifier.contours, isStill));
    points.announce(sole ? fill(classifier.words.alone, { winner: sole.title }) : "");
    if (points.rows.length) chart.paintMarkers(pen);
    paintKept(pen, frame, model, points.rows, values.kept, theme);
    paintMistakes(pen, frame, model, points.rows, theme);
    for (const overlay of classifier.overlays) {
      paintOverlay(pen, frame, currentModel(classifier, values, overlay), overlay, theme);
    }
    Object.assign(pen, { strokeStyle: theme.ink, lineWidth: model.field ? 2 : 2.5, lineCap: "square" });
    covered(pen, frame, model, () => pen.stroke(boundary));
    pen.lineCap = "butt";
    paintLayers(pen, chart, layers, values);
    paintHandles(pen, frame, model, theme);
    if (!model.field) paintClasses(pen, frame, model, classifier.ellipses, theme);
    for (const outline of values.outlines ?? []) paintPath(pen, frame, model, outline.path, model.classes[outline.class].colour, 2);
    paintVerdicts(pen, frame, model, values, points, theme);
  });
}

function paintLine(pen, chart, { classifier }, values, model, points) {
  const { theme } = chart;
  const line = sampleLine(model, chart.frame());
  points.announce("");
  const panels = { y2: (frame) => paintPosteriors(pen, frame, model, line) };
  if (classifier.hasDensity) panels.y = (frame) => paintDensities(pen, frame, model, line, theme);
  if (points.rows.length) {
    panels.y3 = (frame) => {
      chart.paintMarkers(pen);
      paintKept(pen, frame, model, points.rows, values.kept, theme);
      paintMistakes(pen, frame, model, points.rows, theme);
    };
  }
  for (const [name, paint] of Object.entries(panels)) {
    chart.within(pen, ["x", name], (frame) =>
      covered(pen, frame, model, () => {
        paintDecisions(pen, frame, model, line, theme);
        paint(frame);
      }),
    );
  }
  chart.within(pen, ["x", classifier.hasDensity ? "y" : "y2"], (frame) => {
    for (const overlay of classifier.overlays) {
      paintOtherCuts(pen, frame, currentModel(classifier, values, overlay), overlay, theme);
    }
    paintHandles(pen, frame, model, theme);
    paintVerdicts(pen, frame, model, values, points, theme);
  });
}

/** Several classifiers under the same priors, each from its own grid. */
function paintRivals(pen, chart, { rivals, layers }, values) {
  if (!layers[0].filled) chart.paintMarkers(pen);
  const boundaries = layers.map((layer) => {
    const own = Object.fromEntries(["field", "field_shape", "field_weights"].map((key) => [key, values[`${key}.${layer.place}`]]));
    const classifier = { ...rivals, features: [], grid: { ...rivals.grid, extent: layer.extent } };
    const model = currentModel(classifier, values, { ...layer, own });
    const paint = (frame) => (layer.filled ? paintRegions(pen, frame, model, []) : paintOverlay(pen, frame, model, layer, chart.theme));
    return chart.within(pen, layer.axes, paint)?.boundary;
  });
  if (!layers[0].filled) return;
  chart.paintMarkers(pen);
  Object.assign(pen, { strokeStyle: chart.theme.ink, lineWidth: 1.5 });
  layers.forEach(({ axes }, at) => chart.within(pen, axes, () => pen.stroke(boundaries[at])));
}

export function paintScene(pen, chart, scene, values, points, isStill) {
  if (scene.rivals) return paintRivals(pen, chart, scene, values);
  for (const { axes } of scene.picks?.filter(({ chosen }) => chosen) ?? []) {
    const { left, top, width, height } = chart.frame(axes);
    Object.assign(pen, { strokeStyle: chart.theme.ink, lineWidth: 2 });
    pen.strokeRect(left, top, width, height);
  }
  if (scene.layers[0]?.kind === "turn") chart.paintMarkers(pen);
  if (!scene.classifier) return paintLayers(pen, chart, scene.layers, values);
  const model = currentModel(scene.classifier, values);
  if (model.dimensions) {
    (model.dimensions === 1 ? paintLine : paintPlane)(pen, chart, scene, values, model, points, isStill);
  } else {
    points.announce("");
    paintLayers(pen, chart, scene.layers, values);
  }
  points.update(model, values);
}
