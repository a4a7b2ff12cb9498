// Dragging a class's mean on the plot. The drag moves that mean's sliders, which do the rest.

import { stroke } from "./marks.js";

const RADIUS = 12;

/** In the plane a handle is at the mean; on a line, at the top of the weighted density. */
function placeOf({ form, logPrior }, frame, size) {
  const y = size > 1 ? form[1] : Math.exp(form.at(-1) + logPrior);
  return [frame.x(form[0]), Math.max(frame.y(y), size > 1 ? -Infinity : frame.top + RADIUS)];
}

export function paintHandles(pen, frame, model, theme) {
  for (const entry of model.classes.filter(({ handle }) => handle)) {
    pen.beginPath();
    pen.arc(...placeOf(entry, frame, model.size), RADIUS, 0, 2 * Math.PI);
    pen.fillStyle = `${entry.colour}c0`;
    pen.fill();
    stroke(pen, theme.paper, 2);
  }
}

/** `plot` gives the chart, the panel, the values and the model as they are at each moment. */
export function enableHandles(plot) {
  const { node } = plot.chart;
  const pointer = (event) => {
    const { left, top } = node.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const handleAt = (event) => {
    const model = plot.chart.ready && plot.points?.model;
    if (!model || model.field) return undefined;
    const [[across, down], frame] = [pointer(event), plot.chart.frame()];
    return model.classes.findLast((entry) => {
      const [x, y] = placeOf(entry, frame, model.size);
      return entry.handle && Math.hypot(x - across, y - down) < RADIUS + 3;
    })?.handle;
  };

  const drag = (down) => {
    const handle = down.button === 0 && handleAt(down);
    if (!handle) return;
    down.preventDefault(); // so that Plotly starts no zoom
    down.stopImmediatePropagation();
    node.setPointerCapture(down.pointerId);
    const sliders = handle.keys.map((key) => plot.panel.sliders.find(({ spec }) => spec.key === key));
    const grids = Object.entries(handle.grids).map(([key, grid]) => [key, atob(grid)]);
    const stop = new AbortController();
    const move = (event) => {
      const [[across, up], frame] = [pointer(event), plot.chart.frame()];
      const stops = sliders.map((slider, j) => slider.hold(j ? frame.yAt(up) : frame.xAt(across)));
      for (const [key, grid] of grids) plot.values[key] = grid.charCodeAt(stops[0] * sliders[1].spec.count + stops[1]);
    };
    const release = () => {
      stop.abort();
      plot.panel.commit();
    };
    node.addEventListener("pointermove", move, { signal: stop.signal });
    node.addEventListener("lostpointercapture", release, { signal: stop.signal });
  };

  node.addEventListener("pointerdown", drag, true);
  node.addEventListener("pointermove", (event) => event.buttons || node.classList.toggle("bl-grab", !!handleAt(event)));
  const holdStill = (event) => {
    if (!handleAt(event.touches[0])) return;
    event.preventDefault();
    event.stopPropagation();
  };
  node.addEventListener("touchstart", holdStill, { capture: true, passive: false });
}
