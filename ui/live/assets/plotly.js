// Loads plotly.js, once, from the installed Python package.

import { element } from "./dom.js";

export const plotlyLoaded = new Promise((resolve, reject) => {
  const src = new URL("../plotly.min.js", import.meta.url);
  document.head.append(element("script", { src, onload: () => resolve(window.Plotly), onerror: reject }));
});
