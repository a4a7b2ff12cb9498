// A button that copies a text; and a phone's menu, which closes once a page is chosen.

import { element, unwrap } from "../live/dom.js";

addEventListener("click", ({ target }) => {
  if (target.closest?.("[data-testid=stSidebarNavLink]")) document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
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
