// Loads plotly.js, once, from the installed Python package.

import { element } from "./dom.js";

const loaded = new Promise((resolve, reject) => {
  const src = new URL("../plotly.min.js", import.meta.url);
  document.head.append(element("script", { src, onload: () => resolve(window.Plotly), onerror: reject }));
});

const kinds = new Set(["scatter"]); // of trace, which Plotly can draw so far

/** Plotly, ready to draw these figures. ui/assets.py leaves the other kinds of trace `waiting`. */
export async function plotlyFor(...figures) {
  const Plotly = await loaded;
  for (const { type = "scatter" } of figures.flatMap(({ data }) => data)) {
    while (!kinds.has(type) && Plotly.waiting?.length) {
      const module = Plotly.waiting.shift()();
      Plotly.register(module);
      kinds.add(module.name);
    }
  }
  return Plotly;
}
