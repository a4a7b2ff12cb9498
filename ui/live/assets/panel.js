// The sliders and the live sentences beside the chart.

import { element, fill, format, glyph, levelList, numberBox, setText, unpack } from "./dom.js";

// Arrow keys come in bursts; the server hears of the last one only.
const KEY_PAUSE = 400;

class Slider {
  constructor(spec, words, hooks) {
    const { name, limits, whole, hint } = spec;
    this.hooks = hooks;
    this.range = element("input", {
      type: "range",
      "aria-label": name,
      onpointerdown: () => (this.byKey = false),
      onkeydown: () => (this.byKey = true),
      oninput: () => this.move(),
      onchange: () => this.release(),
      // A drag that ends where it began sends no change event.
      onpointerup: () => this.commit(),
      onblur: () => this.commit(),
    });
    const accepts = (value) => limits[0] <= value && value <= limits[1] && !(whole && value % 1);
    this.exact = numberBox(
      {
        "aria-label": `${name}, ${words.exact}`,
        oninput: () => (this.typing = true),
        onchange: () => this.type(),
        onblur: () => (this.typing &&= this.exact.problem.textContent !== ""),
      },
      accepts,
      hint,
    );
    const label = element("span", { class: "bl-label", title: spec.label }, glyph(spec), spec.label);
    this.node = element("div", { class: "bl-slider" }, label, this.range, this.exact.box, this.exact.problem);
  }

  load(spec) {
    this.spec = spec;
    this.tracks = this.shown = null;
    this.stops = unpack(spec.tracks[spec.key]);
    const [min, step] = spec.step ? [this.stops[0], spec.step] : [0, 1];
    const max = spec.step ? this.stops.at(-1) : spec.count - 1;
    Object.assign(this.range, { min, max, step });
  }

  nearest(value) {
    const after = this.stops.findIndex((stop) => stop >= value);
    if (after <= 0) return after ? this.stops.length - 1 : 0;
    return value - this.stops[after - 1] < this.stops[after] - value ? after - 1 : after;
  }

  /** Sets this slider's value and, if that is one of its stops, all that depends on it. */
  apply(value, values) {
    const { key, count, tracks } = this.spec;
    const stop = this.nearest(value);
    values[key] = value;
    if (this.stops[stop] !== value) return;
    this.tracks ??= Object.entries(tracks).map(([name, track]) => [name, typeof track === "string" ? unpack(track) : track]);
    for (const [name, track] of this.tracks) {
      const size = track.length / count;
      values[name] = size === 1 ? track[stop] : track.subarray(stop * size, (stop + 1) * size);
    }
  }

  move() {
    const { valueAsNumber, min, step } = this.range;
    if (this.typing) this.exact.flag((this.typing = false));
    this.held = this.stops[Math.round((valueAsNumber - min) / step)];
    this.hooks.preview(this, this.held);
  }

  /** Moves to the stop nearest a value, as if by the pointer, and gives that stop. */
  hold(value) {
    const stop = this.nearest(value);
    this.range.value = this.spec.step ? this.stops[stop] : stop;
    this.move();
    return stop;
  }

  release() {
    clearTimeout(this.timer);
    if (this.byKey) this.timer = setTimeout(() => this.commit(), KEY_PAUSE);
    else this.commit();
  }

  commit() {
    clearTimeout(this.timer);
    const value = this.held;
    this.held = undefined;
    if (value !== undefined) this.hooks.send(this.spec.target, value);
  }

  type() {
    const value = this.exact.read();
    if (value === undefined) return;
    this.typing = false;
    this.hooks.preview(this, value);
    this.hooks.send(this.spec.target, value, true);
  }

  update(values) {
    const value = values[this.spec.key];
    if (value === this.shown) return;
    this.shown = value;
    // Round away the digits of a computed default, but none that were typed.
    const spread = this.spec.step ? Math.abs(value) / this.spec.step : 1;
    const brief = format(value, "number", Math.max(4, Math.ceil(Math.log10(spread + 1)) + 1));
    const text = value === Number(value.toPrecision(9)) ? format(value, "number", 9) : brief;
    if (!this.typing && this.exact.box.value !== text) this.exact.box.value = text;
    this.range.setAttribute("aria-valuetext", text);
    const stop = this.nearest(value);
    if (this.held === undefined) this.range.value = this.spec.step ? this.stops[stop] : stop;
  }
}

function readout({ parts, meter, strong, late, warning }) {
  const text = element("span");
  const bar = meter && element("span");
  const node = element(
    "div",
    { class: ["bl-readout", strong && "bl-strong", late && "bl-late", warning && "bl-warning"].filter(Boolean).join(" ") },
    text,
    bar && element("span", { class: "bl-meter", "aria-hidden": true }, bar),
  );
  const update = (values) => {
    setText(text, fill(parts, values));
    if (bar) bar.style.transform = `scaleX(${values[meter]})`;
  };
  return { node, update };
}

const SVG = "http://www.w3.org/2000/svg";

/** A small curve under a slider, with a dot that follows it. */
function curve({ key, slider, height, style }, sliders) {
  const [picture, line] = ["svg", "polyline"].map((tag) => document.createElementNS(SVG, tag));
  picture.setAttribute("viewBox", "0 0 1 1");
  picture.setAttribute("preserveAspectRatio", "none");
  picture.append(line);
  const [dot, highest, lowest] = ["bl-dot", "bl-top", "bl-bottom"].map((name) => element("span", { class: name }));
  const node = element("div", { class: "bl-curve", "aria-hidden": true }, picture, dot, highest, lowest);
  let [drawn, top, bottom] = [];
  const down = (value) => Math.min(Math.max((top - value) / (top - bottom || 1), 0), 1);
  const update = (values) => {
    const heights = values[key];
    if (heights !== drawn) {
      [drawn, top, bottom] = [heights, Math.max(...heights), Math.min(...heights)];
      line.setAttribute("points", heights.map((value, at) => `${at / (heights.length - 1)},${down(value)}`).join(" "));
      setText(highest, format(top, style, 3));
      setText(lowest, format(bottom, style, 3));
    }
    const stop = sliders.find(({ spec }) => spec.key === slider).nearest(values[slider]);
    dot.style.transform = `translate(${(100 * stop) / (heights.length - 1)}%, ${100 * down(values[height])}%)`;
  };
  return { node, update };
}

function choice({ key, target, label, options }, hooks) {
  const list = levelList(label, options, { onchange: () => hooks.send(target, list.value) });
  const node = element("div", { class: "bl-slider bl-choice" }, element("span", { class: "bl-label", title: label }, label), list);
  let shown;
  return { node, update: (values) => shown !== values[key] && (list.selectedIndex = shown = values[key]) };
}

export class Panel {
  /** `hooks.preview(slider, value)` shows a value; `hooks.send(target, value)` commits it. */
  constructor(hooks) {
    this.hooks = hooks;
    this.node = element("div");
    this.sliders = [];
  }

  /** The elements are kept while only numbers change, so a drag or the focus is never lost. */
  load({ panel, words }) {
    const layout = JSON.stringify(panel, (key, value) => (["tracks", "count", "step"].includes(key) ? 0 : value));
    if (layout !== this.layout) {
      this.layout = layout;
      this.commit();
      [this.sliders, this.live] = [[], []];
      this.node.replaceChildren(...panel.map((section) => this.section(section, words)));
    }
    const specs = panel.flatMap(({ items }) => items).filter(({ kind }) => kind === "slider");
    specs.forEach((spec, index) => this.sliders[index].load(spec));
  }

  section(spec, words) {
    const buttons = spec.buttons.map(({ label, target }) =>
      element("button", { type: "button", class: "bl-button", onclick: () => this.hooks.send(target, null) }, label),
    );
    const title = element("h3", { title: spec.title }, glyph(spec), spec.title);
    const aside = spec.aside && this.item(spec.aside, words);
    const style = spec.colour && `--bl-accent:${spec.colour}`;
    return element(
      "section",
      { class: spec.colour ? "bl-section bl-class" : "bl-section", style },
      element("div", { class: "bl-heading" }, title, ...buttons, aside),
      ...spec.items.map((item) => this.item(item, words)),
    );
  }

  item(spec, words) {
    if (spec.kind === "note") return element("div", { class: "bl-note" }, spec.text);
    const item = {
      slider: () => new Slider(spec, words, this.hooks),
      readout: () => readout(spec),
      curve: () => curve(spec, this.sliders),
      choice: () => choice(spec, this.hooks),
    }[spec.kind]();
    if (spec.kind === "slider") this.sliders.push(item);
    if (spec.colour) item.node.style.setProperty("--bl-accent", spec.colour);
    this.live.push(item);
    return item.node;
  }

  update(values) {
    for (const item of this.live) item.update(values);
  }

  commit() {
    for (const slider of this.sliders) slider.commit();
  }
}
