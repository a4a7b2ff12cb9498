// The live plot: shows a scene from core.figures, and reports the visitor's edits.

import { Chart } from "./chart.js";
import { element, fill, setText } from "./dom.js";
import { currentClasses } from "./forms.js";
import { LAYERS, paintClasses, paintMistakes, paintPoints } from "./marks.js";
import { Panel } from "./panel.js";
import { Points } from "./points.js";
import { paintRegions } from "./regions.js";

const mounted = new WeakMap();
// Edits that the server has not yet confirmed. Each message carries all of them, and they outlive
// a page, so none is lost when Streamlit merges reruns. Each new scene has them laid over it.
let pending = [];
let lastNumber = 0;

class LivePlot {
  constructor(parent) {
    this.hooks = {
      repaint: () => this.repaint(),
      send: (target, value) => this.send(target, value),
      preview: (slider, value) => {
        slider.apply(value, this.values);
        this.repaint();
      },
    };
    this.chart = new Chart(this.hooks.repaint, () => this.points?.doubleClick());
    this.panel = new Panel(this.hooks);
    this.stage = element("div", { class: "bl-stage" }, this.chart.node);
    this.side = element("div", { class: "bl-side" }, this.panel.node);
    this.node = element("div", { class: "bl-live" }, this.stage, this.side);
    parent.append(this.node);
  }

  async load({ scene, confirmed, height }, report) {
    this.report = report;
    pending = pending.filter(({ number }) => number > confirmed);
    if (!this.scene && scene.panel.length && pending.length) this.tell();
    this.node.classList.toggle("bl-still", !scene.panel.length);
    this.node.style.height = height ? `${height}px` : "";
    this.panel.load(scene);
    this.values = { ...scene.values };
    if (scene.classifier) {
      if (!this.points) {
        this.points = new Points(this.chart, this.hooks);
        this.stage.append(this.points.status);
        this.side.append(this.points.node);
      }
      this.points.load(scene.classifier);
      this.points.points = scene.classifier.points;
    }
    this.replay(scene);
    this.scene = scene;
    this.loading = true;
    await this.chart.show(scene);
    this.loading = this.scene !== scene;
    this.repaint();
  }

  replay(scene) {
    const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
    for (const { target, value } of pending) {
      this.panel.sliders.find(({ spec }) => same(spec.target, target))?.apply(value, this.values);
      if (same(scene.classifier?.target, target)) this.points.points = value;
    }
    for (const slider of this.panel.sliders) {
      if (slider.held !== undefined) slider.apply(slider.held, this.values);
    }
  }

  send(target, value) {
    // Numbers come from the clock, so they keep rising when the page is changed or reloaded.
    lastNumber = Math.max(lastNumber + 1, Date.now());
    pending.push({ number: lastNumber, target, value });
    this.node.dataset.settled = false;
    this.tell();
  }

  /** Telling Streamlit takes a while, so the frame that shows the edit goes first. */
  tell() {
    requestAnimationFrame(() => setTimeout(() => this.node.isConnected && this.report("edits", [...pending])));
  }

  repaint() {
    this.request ??= requestAnimationFrame(() => {
      this.request = undefined;
      if (this.chart.ready && !this.loading) this.paint();
    });
  }

  paint() {
    const { chart, values, points } = this;
    const { classifier, layers } = this.scene;
    const classes = classifier && currentClasses(classifier, values);
    chart.clear();
    if (classifier) {
      chart.within(undefined, (under, over, frame) => {
        paintMistakes(over, frame, classes, points.rows, chart.theme);
        const sole = paintRegions(under, over, frame, classes, classifier.contours, chart.theme.ink);
        setText(points.notice, sole ? fill(classifier.words.alone, { winner: sole.title }) : "");
      });
    }
    for (const layer of layers) {
      chart.within(layer.axes, (_, over, frame) => LAYERS[layer.kind](over, frame, layer, values, chart.theme));
    }
    if (classifier) {
      chart.within(undefined, (_, over, frame) => {
        paintClasses(over, frame, classes, classifier.ellipses, chart.theme);
        paintPoints(over, frame, classes, points.points, chart.theme);
      });
      points.update(classes);
    }
    this.panel.update(values);
    const isHeld = this.panel.sliders.some(({ held }) => held !== undefined);
    this.node.dataset.settled = !isHeld && !(this.panel.sliders.length && pending.length);
  }

  destroy() {
    this.chart.destroy();
    this.node.remove();
  }
}

export default function ({ parentElement, data, setStateValue }) {
  if (!mounted.has(parentElement)) mounted.set(parentElement, new LivePlot(parentElement));
  const plot = mounted.get(parentElement);
  plot.load(data, setStateValue);
  return () => {
    mounted.delete(parentElement);
    plot.destroy();
  };
}
