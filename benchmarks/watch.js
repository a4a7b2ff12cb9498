// Notes the time of each frame in which a plot was drawn anew, in BayesLab or in the plain app.
(() => {
  const watch = (window.watch = { frames: [], start: 0, down: 0, up: 0 });
  let waiting = false;
  // A message posted from an animation frame is delivered once that frame has been rendered.
  const channel = new MessageChannel();
  channel.port1.onmessage = () => {
    waiting = false;
    watch.frames.push(performance.now());
  };
  const drawn = (inFrame) => {
    if (waiting) return;
    waiting = true;
    if (inFrame) channel.port2.postMessage(0);
    else requestAnimationFrame(() => channel.port2.postMessage(0));
  };

  const { clearRect } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.clearRect = function (...area) {
    if (this.canvas.closest?.(".bl-chart")) drawn(true);
    clearRect.apply(this, area);
  };
  new MutationObserver((changes) => {
    if (changes.some(({ target }) => target.closest(".contourlayer"))) drawn(false);
  }).observe(document, { subtree: true, attributeFilter: ["d"] });

  // The frame after the last sign of work: the script has ended, and every plot is painted.
  const ended = new MessageChannel();
  ended.port1.onmessage = () => (watch.end = performance.now());
  new MutationObserver((changes) => {
    if (changes.every(({ target }) => target.closest(".st-key-unseen"))) return;
    requestAnimationFrame(() => ended.port2.postMessage(0));
  }).observe(document, { subtree: true, attributeFilter: ["data-test-script-state", "data-settled", "data-busy"] });

  addEventListener("change", (event) => event.target.type === "file" && (watch.start = event.timeStamp), true);
  addEventListener("keydown", (event) => (watch.start = event.timeStamp), true);
  addEventListener("pointerdown", (event) => (watch.down = event.timeStamp), true);
  addEventListener("pointerup", (event) => (watch.start = watch.up = event.timeStamp), true);
})();
