// The report's preview, and the buttons for its files. For Word, the browser draws the figures.

import { element, setText, unwrap } from "../live/dom.js";
import { plotlyFor } from "../live/plotly.js";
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
  const Plotly = await plotlyFor(...message.charts);
  for (const [, node] of before) Plotly.purge(node);
  if (shown === message) await drawFigures(paper, message.charts, Plotly, true);
  parent.dataset.busy = false;
}

const row = { node: element("div", { class: "bl-word-row" }), status: element("span", { "aria-live": "polite" }) };

function rest(remark = "") {
  row.awaited = undefined;
  setText(row.status, remark);
}

const ask = (offer) => request(offer).catch(() => rest(row.message.words.failed));

async function request(offer) {
  if (row.awaited) return;
  const [number, Plotly, pictures] = [(row.awaited = Date.now()), await plotlyFor(), []];
  // A title that was being typed is sent by this very click, and brings a new report.
  do await new Promise((next) => setTimeout(next, 60));
  while (document.querySelector("[data-test-script-state=running], [data-test-script-state=rerunRequested]"));
  const { token, charts } = shown;
  for (const chart of row.message.offers[offer].pictures ? charts : []) {
    setText(row.status, `${row.message.words.busy} ${pictures.length + 1}/${charts.length}`);
    const address = await pictureOf(Plotly, chart, "png", charts.length > MANY_FIGURES ? 2 : 3);
    pictures.push(address.slice(address.indexOf(",") + 1));
  }
  row.report("request", { token, number, offer: (row.offer = offer), pictures });
}

function offerFiles(parent, message, payload, report) {
  Object.assign(row, { message, report });
  if (row.buttons?.length !== message.offers.length) {
    row.buttons = message.offers.map((_, offer) => element("button", { class: "bl-word", onclick: () => ask(offer) }));
    row.node.replaceChildren(...row.buttons, row.status);
  }
  message.offers.forEach(({ label }, offer) => setText(row.buttons[offer], label));
  if (!parent.contains(row.node)) parent.append(row.node);
  if (!message.answers) return;
  report("request", null);
  if (message.answers !== row.awaited) return;
  rest();
  // Without a file, the report has changed since it was asked for.
  if (!payload.length) return void ask(row.offer);
  const address = URL.createObjectURL(new Blob([payload]));
  save(address, message.offers[row.offer].file);
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

export default function ({ parentElement, data, setStateValue }) {
  const { message, payload } = unwrap(data);
  if (message.body) return void showPreview(parentElement, message);
  if (!row.node.isConnected) rest(); // the page was left while the figures were being drawn
  offerFiles(parentElement, message, payload, setStateValue);
}
