// What is painted for a scene, and in which order.

import { fill, setText } from "./dom.js";
import { currentModel } from "./forms.js";
import { paintHandles } from "./handles.js";
import { paintDecisions, paintDensities, paintOtherCuts, paintPosteriors, sampleLine } from "./line.js";
import { LAYERS, paintClasses, paintMistakes, paintPoints } from "./marks.js";
import { paintOverlay, paintRegions } from "./regions.js";

function paintLayers(chart, layers, values) {
  for (const layer of layers) {
    chart.within(layer.axes, (_, over, frame) => LAYERS[layer.kind](over, frame, layer, values, chart.theme));
  }
}

function paintPlane(chart, { classifier, layers }, values, model, points) {
  const { theme } = chart;
  chart.within(undefined, (under, over, frame) => {
    paintMistakes(over, frame, model, points.rows, theme);
    for (const overlay of classifier.overlays) {
      paintOverlay(over, frame, currentModel(classifier, values, overlay), overlay, theme);
    }
    const sole = paintRegions(under, over, frame, model, classifier.contours, theme.ink);
    setText(points.notice, sole ? fill(classifier.words.alone, { winner: sole.title }) : "");
  });
  paintLayers(chart, layers, values);
  chart.within(undefined, (_, over, frame) => {
    paintHandles(over, frame, model, theme);
    paintClasses(over, frame, model, classifier.ellipses, theme);
    paintPoints(over, frame, model, points.points, theme);
  });
}

function paintLine(chart, { classifier }, values, model, points) {
  const { theme } = chart;
  const line = sampleLine(model, chart.frame());
  setText(points.notice, "");
  const panels = {
    y: (pen, frame) => {
      paintDensities(pen, frame, model, line, theme);
      for (const overlay of classifier.overlays) {
        paintOtherCuts(pen, frame, currentModel(classifier, values, overlay), overlay, theme);
      }
      paintHandles(pen, frame, model, theme);
      paintPoints(pen, frame, model, points.points, theme);
    },
    y2: (pen, frame) => paintPosteriors(pen, frame, model, line),
    ...(points.rows.length && { y3: (pen, frame) => paintMistakes(pen, frame, model, points.rows, theme) }),
  };
  for (const [name, paint] of Object.entries(panels)) {
    chart.within(["x", name], (under, over, frame) => {
      paintDecisions(under, over, frame, model, line, theme);
      paint(over, frame);
    });
  }
}

export function paintScene(chart, scene, values, points) {
  chart.clear();
  if (!scene.classifier) return paintLayers(chart, scene.layers, values);
  const model = currentModel(scene.classifier, values);
  if (model.size === 1) paintLine(chart, scene, values, model, points);
  else paintPlane(chart, scene, values, model, points);
  points.update(model);
}
