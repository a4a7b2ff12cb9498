// What is painted for a scene, and in which order.

import { fill } from "./dom.js";
import { currentModel } from "./forms.js";
import { paintHandles } from "./handles.js";
import { paintDecisions, paintDensities, paintOtherCuts, paintPosteriors, sampleLine } from "./line.js";
import { LAYERS, paintClasses, paintMistakes, paintPoints } from "./marks.js";
import { paintOverlay, paintRegions } from "./regions.js";

function paintLayers(pen, chart, layers, values) {
  for (const layer of layers) {
    chart.within(pen, layer.axes, (frame) => LAYERS[layer.kind](pen, frame, layer, values, chart.theme));
  }
}

function paintPlane(pen, chart, { classifier, layers }, values, model, points) {
  const { theme } = chart;
  chart.within(pen, undefined, (frame) => {
    const { boundary, sole } = paintRegions(pen, frame, model, classifier.contours);
    points.announce(sole ? fill(classifier.words.alone, { winner: sole.title }) : "");
    if (points.rows.length) chart.paintMarkers(pen);
    paintMistakes(pen, frame, model, points.rows, theme);
    for (const overlay of classifier.overlays) {
      paintOverlay(pen, frame, currentModel(classifier, values, overlay), overlay, theme);
    }
    Object.assign(pen, { strokeStyle: theme.ink, lineWidth: 2.5, lineCap: "square" });
    pen.stroke(boundary);
    pen.lineCap = "butt";
    paintLayers(pen, chart, layers, values);
    paintHandles(pen, frame, model, theme);
    paintClasses(pen, frame, model, classifier.ellipses, theme);
    paintPoints(pen, frame, model, points.points, theme);
  });
}

function paintLine(pen, chart, { classifier }, values, model, points) {
  const { theme } = chart;
  const line = sampleLine(model, chart.frame());
  points.announce("");
  const panels = {
    y(frame) {
      paintDensities(pen, frame, model, line, theme);
      for (const overlay of classifier.overlays) {
        paintOtherCuts(pen, frame, currentModel(classifier, values, overlay), overlay, theme);
      }
      paintHandles(pen, frame, model, theme);
      paintPoints(pen, frame, model, points.points, theme);
    },
    y2: (frame) => paintPosteriors(pen, frame, model, line),
  };
  if (points.rows.length) {
    panels.y3 = (frame) => {
      chart.paintMarkers(pen);
      paintMistakes(pen, frame, model, points.rows, theme);
    };
  }
  for (const [name, paint] of Object.entries(panels)) {
    chart.within(pen, ["x", name], (frame) => {
      paintDecisions(pen, frame, model, line, theme);
      paint(frame);
    });
  }
}

export function paintScene(pen, chart, scene, values, points) {
  if (!scene.classifier) return paintLayers(pen, chart, scene.layers, values);
  const model = currentModel(scene.classifier, values);
  (model.size === 1 ? paintLine : paintPlane)(pen, chart, scene, values, model, points);
  points.update(model);
}
