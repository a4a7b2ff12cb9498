// The live plot: shows a scene from core.figures, and reports the visitor's edits.

import { Chart } from "./chart.js";
import { element, inflate, unwrap } from "./dom.js";
import { enableHandles } from "./handles.js";
import { paintScene } from "./paint.js";
import { Panel } from "./panel.js";
import { enablePointing } from "./pointing.js";
import { Points } from "./points.js";

// When one rerun ends just as the next begins, Streamlit may take every element off the page for
// a moment. A plot therefore outlives its mount briefly, with its zoom, and is put back.
const GRACE = 3000; // milliseconds
const FRAME = 17;
const ZOOM_PAUSE = 150;
const plots = new Map();
// Edits that the server has not yet confirmed. Each message carries all of them, and they outlive
// a page, so none is lost when Streamlit merges reruns. Each new scene has them laid over it.
let pending = [];
let lastNumber = 0;

class LivePlot {
  constructor() {
    this.hooks = {
      repaint: () => this.repaint(),
      send: (...edit) => this.send(...edit),
      preview: (slider, value) => {
        slider.apply(value, this.values);
        this.repaint();
      },
    };
    const paintInto = (pen) => paintScene(pen, this.chart, this.scene, this.values, this.points, !this.isHeld);
    this.chart = new Chart(this.hooks.repaint, () => this.points?.doubleClick(), paintInto);
    enableHandles(this); // before the points listen, since a mean comes first
    enablePointing(this);
    this.panel = new Panel(this.hooks);
    this.stage = element("div", { class: "bl-stage" }, this.chart.node);
    this.side = element("div", { class: "bl-side" }, this.panel.node);
    this.node = element("div", { class: "bl-live" }, this.stage, this.side);
    this.node.addEventListener("focusin", ({ target }) => (this.focused = target));
  }

  mount(parent) {
    clearTimeout(this.farewell);
    if (this.node.parentNode === parent) return;
    parent.append(this.node);
    if (document.activeElement === document.body) this.focused?.focus({ preventScroll: true });
    this.panel.commit();
    if (pending.length) this.tell();
  }

  async load({ scene, confirmed, height }, report) {
    this.report = report;
    this.node.dataset.settled = false;
    const tracks = scene.panel.flatMap(({ items }) => items).map((item) => item.tracks ?? {});
    const unzipping = [scene.values, ...tracks].flatMap(inflate);
    this.arriving = scene;
    if (unzipping.length) await Promise.all(unzipping);
    if (this.arriving !== scene) return;
    this.arriving = undefined;
    pending = pending.filter(({ number }) => number > confirmed);
    this.node.classList.toggle("bl-still", !scene.panel.length);
    this.node.classList.toggle("bl-picking", !!scene.picks);
    this.node.classList.toggle("bl-turning", scene.layers[0]?.kind === "turn");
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

  send(target, value, typed = false) {
    // Numbers come from the clock, so they keep rising when the page is changed or reloaded.
    lastNumber = Math.max(lastNumber + 1, Date.now());
    pending.push({ number: lastNumber, target, value, typed });
    this.node.dataset.settled = false;
    this.tell();
  }

  /** Telling Streamlit takes a while, so the frame that shows the edit goes first. */
  tell() {
    const report = () => this.node.isConnected && (this.scene.panel.length || this.scene.picks) && this.report("edits", [...pending]);
    requestAnimationFrame(() => setTimeout(report, FRAME));
  }

  repaint() {
    this.request ??= requestAnimationFrame(() => {
      this.request = undefined;
      if (this.chart.ready && !this.loading) this.paint();
    });
  }

  paint() {
    this.chart.paintInto(this.chart.freshPen());
    this.panel.update(this.values);
    this.followZoom();
    const isWaiting = this.arriving || this.zooming || ((this.panel.sliders.length || this.scene.picks) && pending.length);
    const settled = String(!this.isHeld && !isWaiting);
    if (this.node.dataset.settled !== settled) this.node.dataset.settled = settled;
  }

  get isHeld() {
    return this.panel.sliders.some(({ held }) => held !== undefined);
  }

  /** A grid covers only the part of the plane in view, so a zoom or a pan asks for a new one. */
  followZoom() {
    clearTimeout(this.zooming);
    this.zooming = undefined;
    const { view, classifier } = this.scene;
    const sent = classifier?.grid?.frame;
    const shown = sent && this.chart.ranges().slice(0, sent.length);
    if (String(sent) === String(shown)) this.asked = undefined;
    else if (String(shown) !== this.asked) {
      this.zooming = setTimeout(() => {
        [this.zooming, this.asked] = [undefined, String(shown)];
        this.send(["zoom", view], shown);
      }, ZOOM_PAUSE);
    }
  }

  destroy() {
    clearTimeout(this.zooming);
    this.chart.destroy();
    this.node.remove();
  }
}

export default function ({ parentElement, data, setStateValue }) {
  const { message } = unwrap(data);
  const name = `${location.pathname} ${message.name}`;
  if (!plots.has(name)) plots.set(name, new LivePlot());
  const plot = plots.get(name);
  plot.mount(parentElement);
  plot.load(message, setStateValue);
  return () => {
    if (plot.node.parentNode !== parentElement) return;
    plot.farewell = setTimeout(() => {
      plots.delete(name);
      plot.destroy();
    }, GRACE);
  };
}
