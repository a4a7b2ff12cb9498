// The report's preview, and the Word button, for which the browser draws the figures.

import { element, setText, unwrap } from "../live/dom.js";
import { plotlyLoaded } from "../live/plotly.js";
import { drawFigures, pictureOf, save } from "../paper/figures.js";

const MANY_FIGURES = 40; // beyond this, smaller pictures keep the message within Streamlit's limit

const paper = element("div", { class: "bl-preview", role: "region", tabindex: 0 });
let shown = {}; // the report in the preview

const plotsOf = ({ charts }) =>
  [...paper.querySelectorAll(".bl-plot")].map((node, place) => [JSON.stringify([charts[place].data, charts[place].layout]), node]);

async function showPreview(parent, message) {
  if (paper.parentNode !== parent) parent.append(paper);
  if (shown.token === message.token) return;
  const before = plotsOf(shown).filter(([, node]) => node.data); // those that are drawn
  shown = message;
  parent.dataset.busy = true;
  paper.innerHTML = message.body; // from core.report.html, which escapes users' text
  paper.setAttribute("aria-label", paper.querySelector("h1").textContent);
  for (const [signature, node] of plotsOf(message)) {
    const same = before.findIndex(([other]) => other === signature);
    if (same >= 0) node.replaceWith(before.splice(same, 1)[0][1]);
  }
  const Plotly = await plotlyLoaded;
  for (const [, node] of before) Plotly.purge(node);
  if (shown === message) await drawFigures(paper, message.charts, Plotly, true);
  parent.dataset.busy = false;
}

const word = {
  button: element("button", { class: "bl-word", onclick: () => requestWord().catch(() => rest(word.message.words.failed)) }, "Word"),
  status: element("span", { "aria-live": "polite" }),
};

function rest(remark = "") {
  word.awaited = undefined;
  setText(word.status, remark);
}

async function requestWord() {
  if (word.awaited) return;
  const [number, Plotly, pictures] = [(word.awaited = Date.now()), await plotlyLoaded, []];
  // A title that was being typed is sent by this very click, and brings a new report.
  do await new Promise((next) => setTimeout(next, 60));
  while (document.querySelector("[data-test-script-state=running], [data-test-script-state=rerunRequested]"));
  const { token, charts } = shown;
  for (const chart of charts) {
    setText(word.status, `${word.message.words.busy} ${pictures.length + 1}/${charts.length}`);
    const address = await pictureOf(Plotly, chart, "png", charts.length > MANY_FIGURES ? 2 : 3);
    pictures.push(address.slice(address.indexOf(",") + 1));
  }
  word.report("request", { token, number, pictures });
}

function offerWord(parent, message, payload, report) {
  Object.assign(word, { message, report });
  if (!parent.contains(word.button)) parent.append(element("div", { class: "bl-word-row" }, word.button, word.status));
  if (!message.answers) return;
  report("request", null);
  if (message.answers !== word.awaited) return;
  rest();
  // Without a file, the report has changed since its figures were drawn.
  if (!payload.length) return void word.button.click();
  const address = URL.createObjectURL(new Blob([payload]));
  save(address, message.file);
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

export default function ({ parentElement, data, setStateValue }) {
  const { message, payload } = unwrap(data);
  if (message.body) return void showPreview(parentElement, message);
  if (!word.button.isConnected) rest(); // the page was left while the figures were being drawn
  offerWord(parentElement, message, payload, setStateValue);
}
