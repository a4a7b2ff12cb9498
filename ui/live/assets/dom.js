// Elements and numbers. Text always goes in as text, never as markup.

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

export function setText(node, text) {
  if (!node.firstChild) node.append(text);
  else if (node.firstChild.data !== text) node.firstChild.data = text;
}

export function glyph({ glyph: mark, colour }) {
  return mark && element("span", { class: "bl-glyph", style: `color:${colour}`, "aria-hidden": true }, mark);
}

export function unpack(base64) {
  const bytes = atob(base64);
  const buffer = new Uint8Array(bytes.length);
  for (let i = 0; i < bytes.length; i++) buffer[i] = bytes.charCodeAt(i);
  return new Float64Array(buffer.buffer);
}

const STYLES = {
  text: (value) => value,
  number(value, digits = 6) {
    const size = Math.abs(value);
    if (size >= 10 ** digits && size < 1e12) return value.toFixed(0);
    const rounded = Number(value.toPrecision(digits));
    return size && (size < 1e-4 || size >= 1e12) ? rounded.toExponential() : String(rounded);
  },
  list: (values) => [...values].filter(Number.isFinite).map((value) => STYLES.number(value)).join(", ") || "—",
  choice: (value, words) => words[value],
  percent: (value) => `${(100 * value).toFixed(1)}%`,
  probability(value) {
    if (value > 0.99995) return "> 0.9999";
    return value < 0.00005 ? "< 0.0001" : value.toFixed(4);
  },
  signed(value) {
    const size = Math.abs(value);
    return (value < 0 ? "−" : "+") + (size < 1e6 ? size.toFixed(3) : size.toExponential(2));
  },
};

export const format = (value, style = "number", detail = undefined) => STYLES[style](value, detail);

/** A sentence from core.figures.scene, with its fields filled in. */
export function fill(parts, values) {
  return parts
    .map((part) => (typeof part === "string" ? part : format(values[part.key], part.style, part.detail)))
    .join("");
}

/**
 * A box for a number. `read` gives its value, or shows the hint and gives undefined.
 * It is a text box, since a browser's number box drops a comma and makes 1655 of 165,5.
 */
export function numberBox(attributes, accepts, hint) {
  const box = element("input", { type: "text", role: "spinbutton", autocomplete: "off", class: "bl-box", ...attributes });
  const problem = element("div", { class: "bl-problem", role: "alert", hidden: true });
  const flag = (bad) => {
    box.setAttribute("aria-invalid", bad);
    problem.hidden = !bad;
    setText(problem, bad ? hint : "");
  };
  const read = () => {
    const text = box.value.normalize("NFKC").replace("−", "-").replace("。", ".").trim();
    const value = /^[-+.\d][-+.\de]*$/i.test(text) ? Number(text) : NaN;
    const good = Number.isFinite(value) && accepts(value);
    flag(!good);
    return good ? value : undefined;
  };
  return { box, problem, read, flag };
}

/** A parcel from ui.components. */
export function unwrap(bytes) {
  const end = bytes.indexOf(10);
  return { message: JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))), payload: bytes.subarray(end + 1) };
}
