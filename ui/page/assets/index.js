// A button that copies a text; a phone's menu, which closes once a page is chosen; and tables that keep their place.

import { element, unwrap } from "../live/dom.js";

addEventListener("click", ({ target }) => {
  if (target.closest?.("[data-testid=stSidebarNavLink]")) document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
});

// Streamlit can only drop a table's edit by replacing the table, which would start at the top.
const SAME_HEIGHT = 100; // pixels
const places = new Map();
const tableName = (node) => node.matches?.(".dvn-scroller") && node.closest(".stElementContainer").className.match(/st-key-(\S+)_\d+/)?.[1];

addEventListener("scroll", ({ target }) => {
  const name = tableName(target);
  if (name) places.set(name, { top: target.scrollTop, left: target.scrollLeft, height: target.scrollHeight });
}, true);

addEventListener("animationstart", async ({ target }) => {
  const place = places.get(tableName(target));
  for (let frame = 0; place && frame < 30; frame++) {
    if (Math.abs(target.scrollHeight - place.height) < SAME_HEIGHT) return target.scrollTo(place);
    await new Promise(requestAnimationFrame);
  }
});

export default function ({ parentElement, data }) {
  const { text, label, done } = unwrap(data).message;
  const put = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
    button.textContent = done;
  };
  // navigator.clipboard does not exist on a classroom's plain HTTP. Safari needs a selection.
  const copy = () => {
    getSelection().selectAllChildren(button);
    document.addEventListener("copy", put);
    document.execCommand("copy");
    document.removeEventListener("copy", put);
  };
  const button = element("button", { type: "button", class: "bl-word", onclick: copy }, label);
  parentElement.replaceChildren(button);
}
