// Draws a report's figures, in the HTML file and in the preview.

const pause = () => new Promise((next) => setTimeout(next));
const copyOf = ({ data, layout }) => structuredClone({ data, layout }); // Plotly writes into its input

/** A data URL. Three pixels to one are about 300 to the inch on paper. */
export function pictureOf(Plotly, chart, format = "png", scale = 3) {
  const { width, height } = chart.layout;
  return Plotly.toImage(copyOf(chart), { format, width, height, scale: format === "png" ? scale : 1 });
}

export function save(href, download) {
  Object.assign(document.createElement("a"), { href, download }).click();
}

/** If `lazily`, each when it comes near the screen; otherwise all, ready for printing. */
export async function drawFigures(root, charts, Plotly, lazily = false) {
  for (const [place, figure] of [...root.querySelectorAll(".bl-figure")].entries()) {
    const [chart, plot] = [charts[place], figure.querySelector(".bl-plot")];
    for (const button of figure.querySelectorAll("button")) {
      const { format } = button.dataset;
      button.onclick = async () => save(await pictureOf(Plotly, chart, format), `${chart.name}.${format}`);
    }
    if (plot.data) continue; // drawn already
    const draw = () => Plotly.newPlot(plot, { ...copyOf(chart), config: { displayModeBar: false, showTips: false } });
    if (lazily) {
      const watcher = new IntersectionObserver(
        (entries) => {
          if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
          watcher.disconnect();
          draw();
        },
        { scrollMargin: "300px" },
      );
      watcher.observe(plot);
    } else await draw().then(pause);
  }
  root.dataset.drawn = true;
}
