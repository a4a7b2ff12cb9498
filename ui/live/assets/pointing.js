// Two more things that the pointer does: it turns a line, and it picks a panel.

/** `plot` gives the chart, the panel and the scene as they are at each moment. */
export function enablePointing(plot) {
  const { node } = plot.chart;
  const pointer = (event) => {
    const { left, top } = node.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const isOver = (event, axes) => {
    const [[x, y], { left, top, width, height }] = [pointer(event), plot.chart.frame(axes)];
    return left <= x && x <= left + width && top <= y && y <= top + height;
  };
  const pickAt = (event) => plot.chart.ready && plot.scene.picks?.find(({ axes }) => isOver(event, axes));
  const lineAt = (event) => plot.chart.ready && plot.scene.layers.find(({ kind }) => kind === "turn" && isOver(event));

  const press = (down) => {
    const [pick, line] = down.button ? [] : [pickAt(down), lineAt(down)];
    if (!pick && !line) return;
    down.preventDefault(); // so that Plotly starts nothing
    down.stopImmediatePropagation();
    const stop = new AbortController();
    const options = { signal: stop.signal };
    node.setPointerCapture(down.pointerId);
    if (pick) node.addEventListener("pointerup", (up) => pickAt(up) === pick && plot.send(pick.target, null), options);
    const turn = (event) => {
      const [[across, up], frame] = [pointer(event), plot.chart.frame()];
      const angle = Math.atan2(frame.yAt(up) - line.centre[1], frame.xAt(across) - line.centre[0]);
      plot.panel.sliders[0].hold(((angle * 180) / Math.PI + 180) % 180);
    };
    if (line) turn(down);
    if (line) node.addEventListener("pointermove", turn, options);
    const release = () => {
      stop.abort();
      plot.panel.commit();
    };
    node.addEventListener("lostpointercapture", release, options);
  };
  node.addEventListener("pointerdown", press, true);
}
