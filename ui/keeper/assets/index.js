// Carries out what ui/keeper asks: keep the work in this browser, hand it back, or clear it.

import { unwrap } from "../live/dom.js";
import { Store } from "./store.js";

let queue = Promise.resolve();
let newest;
let handedTo; // the session that has been sent the copy
let keepAgain; // writes the tab's text once more
let told = {}; // the states that the server has been given
let wake;
let cleared = false; // by this tab or another
let renew; // carries out the newest message again

Store.onCleared(() => {
  cleared = true;
  renew?.();
});

// After a break Streamlit reconnects in silence, and would meet the next click with a new session.
new MutationObserver(([{ target }]) => target.dataset.testConnectionState === "CONNECTED" && wake()).observe(
  document.querySelector(".stApp"),
  { attributeFilter: ["data-test-connection-state"] },
);

// Streamlit sends a text area's text when it loses the focus, but not when Escape closes its menu.
addEventListener("keydown", ({ key, target }) => key === "Escape" && target.matches(".stTextArea textarea") && target.blur(), true);

/** Through Streamlit's own uploader, in pieces that stay within its limit on a file. */
async function handOver({ contents, data }, most) {
  let input;
  while (!(input = document.querySelector(".st-key-restoring input[type=file]:enabled"))) {
    await new Promise((next) => setTimeout(next, 15));
  }
  const transfer = new DataTransfer();
  const whole = new Blob([contents, "\n", data]);
  for (let start = 0; start < whole.size; start += most) {
    transfer.items.add(new File([whole.slice(start, start + most)], `copy-${String(start).padStart(12, "0")}`));
  }
  input.files = transfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

async function watch({ waiting, token, cookie, most }, report) {
  wake = () => report("awake", Date.now());
  if (!waiting || handedTo === token) return;
  handedTo = token;
  const copy = await new Store(cookie).read(!newest).catch(() => undefined);
  if (copy) handOver(copy, most);
  else report("lacking", token);
}

/** Gives the state of the copy: "kept", "failed", "cleared" with the turn, or the digest of the data that it lacks. */
async function carryOut(message, payload) {
  const store = new Store(message.cookie);
  cleared = (message.task === "clear" || cleared) && message.turn <= told.turn;
  told.turn = message.turn;
  try {
    if (cleared) {
      if (message.task === "clear" && told.state !== `cleared ${message.turn}`) await store.clear();
      return `cleared ${message.turn}`;
    }
    keepAgain?.();
    if (message.task !== "keep") await store[message.task]();
    else {
      if (payload.length) await store.putData(message.digest, new Blob([payload]));
      // After a failure the data is not asked for again, or every change would send it.
      if (!(await store.hasData(message.digest))) return told.failed === message.digest ? "failed" : message.digest;
      store.putContents(message);
    }
    return "kept";
  } catch {
    told.failed = message.digest; // storage is full or forbidden
    return message.digest ? "failed" : "kept";
  }
}

function enqueue(message, payload, place, report) {
  place.dataset.busy = true;
  queue = queue.then(async () => {
    if (message !== newest && !payload.length) return;
    if (told.token !== message.token) told = { token: message.token, state: "kept", turn: 0 };
    const state = await carryOut(message, payload);
    if (state !== told.state) report("state", (told.state = state));
    if (message === newest) place.dataset.busy = state === message.digest;
  });
}

function keepInTab({ token, text }, report) {
  if (text !== null) keepAgain = () => keepInTab({ token, text }, report);
  try {
    if (text === null) report("kept", [token, Store.ofTab()]);
    else if (!cleared) Store.keepInTab(text);
  } catch {
    // Storage is full or forbidden, which My work says.
  }
}

export default function ({ parentElement, data, setStateValue }) {
  const { message, payload } = unwrap(data);
  if (!message.task) return void watch(message, setStateValue);
  if (message.task === "tab") return keepInTab(message, setStateValue);
  newest = message;
  renew = () => enqueue(message, [], parentElement, setStateValue);
  enqueue(message, payload, parentElement, setStateValue);
}
