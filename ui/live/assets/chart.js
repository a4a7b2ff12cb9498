// A Plotly chart between two canvases. Plotly draws what stands still and owns zoom and pan;
// what follows a slider is painted on the canvases, so that a drag never redraws the SVG.

import { element } from "./dom.js";

const plotlyLoaded = new Promise((resolve, reject) => {
  const src = new URL("../bayeslab.plotly/plotly.min.js", import.meta.url);
  document.head.append(element("script", { src, onload: () => resolve(window.Plotly), onerror: reject }));
});

function readTheme(node) {
  const style = getComputedStyle(node);
  const variable = (name) => style.getPropertyValue(`--st-${name}`).trim();
  return { ink: variable("text-color"), paper: variable("background-color"), font: variable("font") };
}

function template({ ink, paper, font }) {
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
      annotationdefaults: { bgcolor: paper },
      hoverlabel: { namelength: -1 },
    },
    data: { scatter: [{ line: { color: ink }, marker: { color: ink } }] },
  };
}

export class Chart {
  /** `onChange` is called whenever the canvases need painting again. */
  constructor(onChange, onDoubleClick) {
    this.listeners = {
      plotly_afterplot: onChange,
      plotly_relayouting: onChange,
      plotly_doubleclick: () => {
        this.reset();
        onDoubleClick();
      },
    };
    this.canvases = [element("canvas"), element("canvas")];
    this.plot = element("div", { class: "bl-plotly" });
    this.node = element("div", { class: "bl-chart", role: "figure" }, this.canvases[0], this.plot, this.canvases[1]);
    this.resizer = new ResizeObserver(() => this.resize());
    this.resizer.observe(this.node);
  }

  async show({ figure, view, words, description }) {
    this.Plotly = await plotlyLoaded;
    if (!this.node.isConnected) return;
    this.theme = readTheme(this.node);
    this.node.setAttribute("aria-label", description);
    const signature = JSON.stringify([figure, this.theme]);
    if (signature === this.signature) return;
    const [{ data, layout }] = JSON.parse(signature); // a copy, since Plotly writes into its input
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
    this.ready = true;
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

  size() {
    return { width: Math.max(this.node.clientWidth, 100), height: Math.max(this.node.clientHeight, 100) };
  }

  resize() {
    if (!this.ready || !this.node.isConnected) return;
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

  /** Clears both canvases. */
  clear() {
    const { width, height } = this.plot._fullLayout;
    this.pens = this.canvases.map((canvas) => {
      const [wide, high] = [width, height].map((size) => Math.round(size * devicePixelRatio));
      if (canvas.width !== wide || canvas.height !== high) {
        Object.assign(canvas, { width: wide, height: high });
        Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
      }
      const pen = canvas.getContext("2d");
      pen.setTransform(wide / width, 0, 0, high / height, 0, 0);
      pen.clearRect(0, 0, width, height);
      return pen;
    });
  }

  /** Calls `paint(under, over, frame)` with both pens clipped to a subplot. */
  within(axes, paint) {
    const frame = this.frame(axes);
    for (const pen of this.pens) {
      pen.save();
      pen.beginPath();
      pen.rect(frame.left, frame.top, frame.width, frame.height);
      pen.clip();
    }
    paint(...this.pens, frame);
    for (const pen of this.pens) pen.restore();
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
    const picture = element("canvas", { width: 2 * width, height: 2 * height });
    const pen = picture.getContext("2d");
    pen.fillStyle = this.theme.paper;
    pen.fillRect(0, 0, picture.width, picture.height);
    for (const layer of [this.canvases[0], drawn, this.canvases[1]]) {
      pen.drawImage(layer, 0, 0, picture.width, picture.height);
    }
    element("a", { href: picture.toDataURL(), download: "bayeslab.png" }).click();
  }

  destroy() {
    this.resizer.disconnect();
    this.ready = false;
    this.Plotly?.purge(this.plot);
  }
}
