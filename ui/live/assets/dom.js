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

function bytesOf(base64) {
  const bytes = atob(base64);
  const buffer = new Uint8Array(bytes.length);
  for (let i = 0; i < bytes.length; i++) buffer[i] = bytes.charCodeAt(i);
  return buffer;
}

export const unpack = (base64) => new Float64Array(bytesOf(base64).buffer);

const TYPES = { u1: Uint8Array, u2: Uint16Array, f4: Float32Array };

/** Replaces each zipped entry, of a scene's values or of a slider's tracks, by its typed array. */
export function inflate(entries) {
  const zipped = Object.entries(entries).filter(([, value]) => value?.zip);
  return zipped.map(async ([key, { zip, type }]) => {
    const stream = new Blob([bytesOf(zip)]).stream().pipeThrough(new DecompressionStream("deflate"));
    entries[key] = new TYPES[type](await new Response(stream).arrayBuffer());
  });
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
  percent(value) {
    if (value < 1e-12 || value >= 0.00095) return `${(100 * value + 1e-9).toFixed(1)}%`;
    return value < 1e-6 ? "< 0.0001%" : `${Number((100 * value).toPrecision(2))}%`;
  },
  probability(value) {
    if (value > 0.99995) return "> 0.9999";
    return value < 0.00005 ? "< 0.0001" : value.toFixed(4);
  },
  signed(value) {
    const size = Math.abs(value);
    return (value < -1e-9 ? "−" : "+") + (size > 1e299 ? "∞" : size < 1e6 ? size.toFixed(3) : size.toExponential(2));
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

export function levelList(name, levels, attributes = {}) {
  const options = levels.map((level) => element("option", { value: level }, level));
  return element("select", { class: "bl-box", "aria-label": name, title: name, ...attributes }, ...options);
}

/** A parcel from ui.components. */
export function unwrap(bytes) {
  const end = bytes.indexOf(10);
  return { message: JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))), payload: bytes.subarray(end + 1) };
}
