// A Plotly chart under a canvas. Plotly draws what stands still and owns zoom and pan; what
// follows a slider is painted on the canvas, so that a drag never redraws the SVG.

import { element } from "./dom.js";
import { plotlyFor } from "./plotly.js";

export const DOUBLE_CLICK = 500; // milliseconds
const SAME_PLACE = { mouse: 5, touch: 25 }; // pixels between the two presses of a double click
const NARROW = 600; // pixels; below this a figure takes the layout that it brings for that

function readTheme(node) {
  const style = getComputedStyle(node);
  const variable = (name) => style.getPropertyValue(`--st-${name}`).trim();
  return { ink: variable("text-color"), paper: variable("background-color"), font: variable("font") };
}

function template({ ink, font }) {
  const axis = { gridcolor: "rgba(128,128,128,0.16)", linecolor: "rgba(128,128,128,0.5)", showline: true };
  const clear = "rgba(0,0,0,0)";
  return {
    layout: {
      font: { color: ink, family: font, size: 13 },
      paper_bgcolor: clear,
      plot_bgcolor: clear,
      xaxis: axis,
      yaxis: axis,
      scene: Object.fromEntries(["xaxis", "yaxis", "zaxis"].map((name) => [name, { gridcolor: axis.linecolor }])),
      modebar: { bgcolor: clear, color: "rgba(128,128,128,0.8)", activecolor: ink, orientation: "v" },
      hoverlabel: { namelength: -1 },
    },
    data: { scatter: [{ line: { color: ink }, marker: { color: ink } }] },
  };
}

/** Until the pen is restored. */
function clip(pen, { left, top, width, height }) {
  pen.save();
  pen.beginPath();
  pen.rect(left, top, width, height);
  pen.clip();
}

export class Chart {
  /** `onChange` is called whenever the canvas needs painting again; `paintInto(pen)` paints now. */
  constructor(onChange, onDoubleClick, paintInto) {
    const moved = () => {
      this.cloudIsStale = true;
      onChange();
    };
    this.listeners = { plotly_afterplot: moved, plotly_relayouting: moved };
    Object.assign(this, { onDoubleClick, paintInto });
    [this.canvas, this.cloud] = [element("canvas"), element("canvas")];
    this.plot = element("div", { class: "bl-plotly" });
    this.node = element("div", { class: "bl-chart", role: "figure" }, this.plot, this.canvas);
    this.node.addEventListener("pointerdown", (down) => this.press(down), true);
    this.resizer = new ResizeObserver(() => this.resize());
    this.resizer.observe(this.node);
  }

  /** Plotly calls any two quick clicks a double click, however far apart, and misses a double tap. */
  press(down) {
    const isNear = (other) => Math.hypot(other.x - down.x, other.y - down.y) < (SAME_PLACE[down.pointerType] ?? SAME_PLACE.touch);
    this.isSecondPress = down.timeStamp - this.lastPress?.timeStamp < DOUBLE_CLICK && isNear(this.lastPress);
    this.lastPress = down.button === 0 && down.target.closest(".draglayer") ? down : undefined;
    if (!this.isSecondPress || !this.lastPress) return;
    const stop = new AbortController();
    const options = { capture: true, signal: stop.signal };
    const release = (up) => {
      stop.abort();
      if (down.defaultPrevented || !isNear(up)) return;
      this.reset();
      this.onDoubleClick();
    };
    addEventListener("pointerup", release, options);
    addEventListener("pointercancel", () => stop.abort(), options);
  }

  get isNarrow() {
    return this.node.clientWidth < NARROW;
  }

  async show(scene) {
    const { figure, narrow = {}, view, words, description } = (this.scene = scene);
    this.Plotly = await plotlyFor(figure);
    if (!this.node.isConnected) return;
    this.theme = readTheme(this.node);
    this.node.setAttribute("aria-label", description);
    const signature = JSON.stringify([figure, this.theme, (this.wasNarrow = this.isNarrow)]);
    if (signature === this.signature) return;
    const [{ data, layout }] = JSON.parse(signature); // a copy, since Plotly writes into its input
    if (this.isNarrow) {
      for (const [name, part] of Object.entries(narrow)) layout[name] = { ...layout[name], ...part };
      layout.legend = { ...layout.legend, font: { size: 11 } };
    }
    // A finger scrolls the page, until the zoom or pan tool is chosen.
    if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false;
    const home = Object.keys(layout)
      .filter((name) => layout[name].range)
      .map((name) => [name, [...layout[name].range]]);
    if (this.ready && view === this.view) this.keepZoom(layout);
    Object.assign(this, { signature, view, home });
    Object.assign(layout, { template: template(this.theme) }, this.size());
    const button = (title, icon, click) => ({ name: title, title, icon: this.Plotly.Icons[icon], click });
    const zoom = ["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", button(words.reset, "home", () => this.reset())];
    await this.Plotly.react(this.plot, data, layout, {
      displaylogo: false,
      displayModeBar: true,
      showTips: false,
      scrollZoom: false,
      doubleClick: false,
      showAxisRangeEntryBoxes: false,
      modeBarButtons: [[...(layout.xaxis?.fixedrange === undefined && !layout.scene ? zoom : []), button(words.save, "camera", () => this.save())]],
      locale: "page",
      locales: { page: { dictionary: words } },
    });
    for (const [event, listener] of Object.entries(this.listeners)) {
      this.plot.removeAllListeners(event);
      this.plot.on(event, listener);
    }
    this.ready = this.cloudIsStale = true;
  }

  /** Carries the visitor's zoom, pan and tool over to a new layout. */
  keepZoom(layout) {
    const now = this.plot._fullLayout;
    layout.dragmode = now.dragmode;
    for (const [name, range] of this.home) {
      if (layout[name] && String(now[name].range) !== String(range)) layout[name].range = [...now[name].range];
    }
  }

  reset() {
    this.Plotly.relayout(this.plot, Object.fromEntries(this.home.map(([name, range]) => [`${name}.range`, [...range]])));
  }

  ranges() {
    return ["xaxis", "yaxis"].map((name) => [...this.plot._fullLayout[name].range]);
  }

  size() {
    return { width: Math.max(this.node.clientWidth, 100), height: Math.max(this.node.clientHeight, 100) };
  }

  resize() {
    if (!this.ready || !this.node.isConnected) return;
    if (this.isNarrow !== this.wasNarrow) return void this.show(this.scene);
    const { width, height } = this.size();
    if (width === this.plot.layout.width && height === this.plot.layout.height) return;
    this.Plotly.relayout(this.plot, { width, height });
  }

  /** Where a subplot lies, and the maps between its data and the canvas. */
  frame([xName, yName] = ["x", "y"]) {
    const layout = this.plot._fullLayout; // the only place that follows a pan while it is going on
    const [across, up] = [layout[`xaxis${xName.slice(1)}`], layout[`yaxis${yName.slice(1)}`]];
    const [left, top, width, height] = [across._offset, up._offset, across._length, up._length];
    const [[x0, x1], [y0, y1]] = [across.range, up.range];
    const [xScale, yScale] = [width / (x1 - x0), height / (y0 - y1)];
    return {
      left, top, width, height, xScale, yScale,
      x: (value) => left + (value - x0) * xScale,
      y: (value) => top + (value - y1) * yScale,
      xAt: (pixel) => x0 + (pixel - left) / xScale,
      yAt: (pixel) => y1 + (pixel - top) / yScale,
    };
  }

  freshPen(canvas = this.canvas, ratio = devicePixelRatio) {
    const { width, height } = this.plot._fullLayout;
    const [wide, high] = [width, height].map((size) => Math.round(size * ratio));
    if (canvas.width !== wide || canvas.height !== high) {
      Object.assign(canvas, { width: wide, height: high });
      Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    }
    const pen = canvas.getContext("2d");
    pen.setTransform(wide / width, 0, 0, high / height, 0, 0);
    pen.clearRect(0, 0, width, height);
    return pen;
  }

  /**
   * Paints Plotly's markers from a copy, and hides them. The browser would otherwise go through a
   * thousand SVG elements whenever a number beside the plot changes.
   */
  paintMarkers(pen) {
    if (pen.canvas !== this.canvas) return; // a saved picture has Plotly's own
    if (this.cloudIsStale) this.copyMarkers();
    pen.save();
    pen.resetTransform();
    pen.drawImage(this.cloud, 0, 0);
    pen.restore();
  }

  copyMarkers() {
    this.cloudIsStale = false;
    this.node.classList.add("bl-flat");
    const pen = this.freshPen(this.cloud);
    for (const group of this.plot.querySelectorAll(".scatterlayer .trace")) {
      const marker = group.querySelector(".point");
      if (!marker) continue;
      const { x, y, xaxis, yaxis, marker: style } = group.__data__[0].trace;
      const [frame, shape] = [this.frame([xaxis, yaxis]), new Path2D(marker.getAttribute("d"))];
      clip(pen, frame);
      pen.fillStyle = style.color;
      const origin = pen.getTransform();
      x.forEach((value, at) => {
        pen.setTransform(origin.translate(frame.x(value), frame.y(y[at])));
        pen.fill(shape);
      });
      pen.restore();
    }
  }

  /** Calls `paint(frame)` with the pen clipped to a subplot. */
  within(pen, axes, paint) {
    const frame = this.frame(axes);
    clip(pen, frame);
    const painted = paint(frame);
    pen.restore();
    return painted;
  }

  /** Widens the view, if need be, to show a point. */
  reveal(point) {
    ["xaxis", "yaxis"].slice(0, point.length).forEach((name, j) => {
      const [low, high] = this.plot._fullLayout[name].range;
      if (low <= point[j] && point[j] <= high) return;
      const margin = 0.06 * (Math.max(high, point[j]) - Math.min(low, point[j]));
      const range = [Math.min(low, point[j] - margin), Math.max(high, point[j] + margin)];
      this.Plotly.relayout(this.plot, { [`${name}.range`]: range });
    });
  }

  async save() {
    const { width, height } = this.plot._fullLayout;
    const drawn = element("img", { src: await this.Plotly.toImage(this.plot, { width, height, scale: 2 }) });
    await drawn.decode();
    const pen = this.freshPen(element("canvas"), 2);
    const picture = pen.canvas;
    pen.fillStyle = this.theme.paper;
    pen.fillRect(0, 0, width, height);
    pen.drawImage(drawn, 0, 0, width, height);
    this.paintInto(pen);
    element("a", { href: picture.toDataURL(), download: "bayeslab.png" }).click();
  }

  destroy() {
    this.resizer.disconnect();
    this.ready = false;
    this.Plotly?.purge(this.plot);
  }
}
