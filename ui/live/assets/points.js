// The pointer on the plane: the posterior under it, the clicked points and their verdicts.

import { DOUBLE_CLICK } from "./chart.js";
import { element, fill, format, glyph, levelList, numberBox, setText, unpack } from "./dom.js";
import { covers } from "./field.js";
import { ROW_HEAD } from "./marks.js";
import { answerAt, exactAnswer, knownPlace } from "./model.js";
import { liesInPlane, placeOf, pointAt } from "./plane.js";

const CLICK_SLOP = 5; // pixels that the pointer may travel in a click
const ROW_REACH = 6; // pixels within which the pointer is on a row
const LISTED_CLASSES = 4;

const pointText = (point) => `(${point.map((value) => (typeof value === "string" ? value : format(value, "number", 12))).join(", ")})`;

/** No more digits than a pixel can tell, so that the point shown is the point classified. */
function rounded(value, scale) {
  const decimals = Math.ceil(Math.log10(Math.abs(scale)));
  return decimals > 0 ? Number(value.toFixed(Math.min(decimals, 100))) : Math.round(value / 10 ** -decimals) * 10 ** -decimals;
}

export class Points {
  constructor(chart, hooks) {
    Object.assign(this, { chart, hooks, points: [] });
    this.status = element("div", { class: "bl-verdict", role: "status" });
    this.tip = element("div", { class: "bl-tip", hidden: true });
    this.list = element("ol", { class: "bl-points" });
    this.node = element("section", { class: "bl-section" });
    this.notice = element("div", { class: "bl-notice", hidden: true });
    chart.node.append(this.notice, this.tip);
    chart.node.addEventListener("pointermove", (event) => this.hover(event.buttons ? null : this.locate(event)));
    chart.node.addEventListener("pointerleave", () => this.hover(null));
    chart.node.addEventListener("pointerdown", (event) => this.press(event), true);
  }

  announce(text) {
    this.notice.hidden = !text;
    setText(this.notice, text);
  }

  load(classifier) {
    const { words, features, largest, levels, tilt, accountLines = 0 } = (this.classifier = classifier);
    this.rows = unpack(classifier.rows);
    const layout = JSON.stringify([words, features, classifier.verdict.length, levels, tilt, accountLines]);
    if (layout === this.layout) return;
    [this.layout, this.listed, this.model] = [layout, null, null];
    this.lines = classifier.verdict.map((_, index) => element("div", { class: index ? undefined : "bl-strong" }));
    this.reason = element("div");
    this.status.replaceChildren(this.lines[0], this.reason, ...this.lines.slice(1));
    this.status.style.setProperty("--bl-lines", this.lines.length + accountLines);
    const accepts = (value) => Math.abs(value) <= largest;
    const boxes = features.map((name, j) => {
      if (!levels[j]) return numberBox({ placeholder: name, "aria-label": name }, accepts, words.hint);
      const list = levelList(name, levels[j]);
      return { box: element("label", { class: "bl-note" }, name, list), read: () => list.value };
    });
    const onsubmit = (event) => {
      event.preventDefault();
      const point = boxes.map(({ read }) => read());
      if (point.includes(undefined)) return;
      this.add(point);
      this.chart.reveal(placeOf(this.model, point));
    };
    const clear = element("button", { type: "button", class: "bl-button", onclick: () => this.change([]) }, words.clear);
    this.node.replaceChildren(
      element("div", { class: "bl-heading" }, element("h3", {}, words.title), clear),
      element(
        "form",
        { class: "bl-entry", novalidate: true, onsubmit },
        ...boxes.map(({ box }) => box),
        element("button", { class: "bl-button" }, words.add),
        ...boxes.map(({ problem }) => problem),
      ),
      this.list,
    );
  }

  /** The place under the pointer, or null if that is not on the plane. */
  locate(event) {
    if (!this.model?.dimensions || !this.chart.ready || !event.target.closest(".nsewdrag")) return null;
    const { left, top } = this.chart.node.getBoundingClientRect();
    const [across, down] = [event.clientX - left, event.clientY - top];
    const frame = this.chart.frame();
    const place = [rounded(frame.xAt(across), frame.xScale), rounded(frame.yAt(down), frame.yScale)];
    if (this.model.field && !covers(this.model.field, place)) return null;
    const held = this.model.held.map((value) => value && Number(value.toPrecision(9)));
    const point = pointAt({ ...this.model, held }, place).map((value) => Number(value.toPrecision(12)));
    return { across, down, point: this.named(point) };
  }

  /** A point that was clicked on a tilted picture is given in that picture's coordinates. */
  title(point) {
    if (!liesInPlane(this.model, point)) return pointText(point);
    const place = placeOf(this.model, point).map((value) => Number(value.toPrecision(6)));
    return `${this.model.tilt.symbol} ${pointText([...place, ...point.filter((value) => typeof value === "string")])}`;
  }

  /** With each category's level by its name. */
  named(point) {
    return point.map((value, j) => this.classifier.levels[j]?.[value] ?? value);
  }

  get chosenPlace() {
    return Math.min(this.chosen ?? Infinity, this.points.length - 1);
  }

  /** Python's reasons for the chosen point's verdict, once they are here. */
  account(model, values) {
    return this.points.length ? values.accounts?.[knownPlace(model, this.points[this.chosenPlace])] : undefined;
  }

  press(down) {
    const place = down.button === 0 && this.locate(down);
    if (!place) return;
    const stop = new AbortController();
    const options = { capture: true, signal: stop.signal };
    const isStill = (event) => Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < CLICK_SLOP;
    // Plotly covers the page during a press, so the release is heard on the window.
    const release = () => {
      stop.abort();
      if (this.chart.isSecondPress) return;
      this.undo = { time: down.timeStamp, points: this.points };
      this.add(place.point);
    };
    addEventListener("pointerup", release, options);
    addEventListener("pointermove", (event) => isStill(event) || stop.abort(), options);
    addEventListener("pointercancel", () => stop.abort(), options);
  }

  /** A double click resets the zoom; its first half was no request for a point. */
  doubleClick() {
    if (performance.now() - this.undo?.time < 2 * DOUBLE_CLICK) this.change(this.undo.points);
  }

  add(point) {
    this.change([...this.points.filter((other) => String(other) !== String(point)), point]);
  }

  change(points) {
    [this.points, this.chosen] = [points, undefined];
    this.hooks.repaint();
    this.hooks.send(this.classifier.target, points);
  }

  hover(place) {
    this.tip.hidden = !place;
    if (this.tip.hidden) return;
    const { across, down, point } = place;
    const { ranking, posteriors, nearest } = answerAt(this.model, point);
    const { classes, field } = this.model;
    const share = (c) => (field ? `≈ ${posteriors[c].toFixed(2)}` : format(posteriors[c], "probability"));
    const row = this.rowNear(across, down);
    this.tip.replaceChildren(
      element("div", {}, this.title(point)),
      ...ranking.slice(0, LISTED_CLASSES).map((c) =>
        element("div", {}, glyph(classes[c]), `${classes[c].title}  ${share(c)}`),
      ),
      nearest > this.classifier.far ? element("div", { class: "bl-note" }, `⚠ ${this.classifier.words.far}`) : "",
      row ? element("div", { class: "bl-note" }, row) : "",
    );
    const beside = (at, size) => (at > size / 2 ? `calc(${at - 14}px - 100%)` : `${at + 14}px`);
    const { clientWidth, clientHeight } = this.chart.node;
    this.tip.style.transform = `translate(${beside(across, clientWidth)}, ${beside(down, clientHeight)})`;
  }

  rowNear(across, down) {
    const { rows, model } = this;
    if (!rows.length) return "";
    const frame = this.chart.frame(["x", model.dimensions > 1 ? "y" : "y3"]);
    let [nearest, reach] = [-1, ROW_REACH];
    for (let at = 0; at < rows.length; at += ROW_HEAD + model.size) {
      const distance = Math.hypot(frame.x(rows[at]) - across, frame.y(rows[at + 1]) - down);
      if (distance < reach) [nearest, reach] = [at, distance];
    }
    if (nearest < 0) return "";
    const [code, number, ...point] = rows.subarray(nearest + 2, nearest + ROW_HEAD + model.size);
    return `${this.classifier.words.row} ${number}: ${pointText(this.named(point))} ${model.classes[code].title}`;
  }

  entry(point, index) {
    const [mark, verdict, odds] = [element("span", { class: "bl-glyph" }), element("b"), element("span", { class: "bl-odds" })];
    const choose = () => {
      this.chosen = index;
      this.hooks.repaint();
    };
    const remove = () => {
      this.change(this.points.filter((_, other) => other !== index));
      this.node.querySelector("button").focus({ preventScroll: true });
    };
    const name = `${this.classifier.words.remove} ${pointText(point)}`;
    const node = element(
      "li",
      {},
      element("button", { type: "button", class: "bl-point", onclick: choose }, `${index + 1}. ${this.title(point)} `, mark, verdict, odds),
      element("button", { type: "button", class: "bl-remove", "aria-label": name, title: name, onclick: remove }, "×"),
    );
    return { node, mark, verdict, odds };
  }

  update(model, values) {
    const { classes } = (this.model = model);
    if (String(this.points) !== this.listed) {
      this.listed = String(this.points);
      this.entries = this.points.map((point, index) => this.entry(point, index));
      this.list.replaceChildren(...this.entries.map(({ node }) => node).reverse());
    }
    const chosen = this.chosenPlace;
    if (chosen < 0) this.status.style.borderColor = "";
    let lines = [this.classifier.words[model.dimensions ? "empty" : "choose"]];
    this.points.forEach((point, index) => {
      const answer = exactAnswer(model, point);
      const { node, mark, verdict, odds } = this.entries[index];
      node.classList.toggle("bl-chosen", index === chosen);
      const { words, far, tooFar } = this.classifier;
      if (!answer) {
        if (index === chosen) [lines, this.status.style.borderColor] = [[words.waiting], ""];
        return;
      }
      const [winner, rival] = answer.ranking.map((c) => classes[c]);
      if (!(answer.nearest < tooFar)) {
        [mark, verdict].forEach((part) => setText(part, ""));
        setText(odds, `⚠ ${words.far}`);
        if (index === chosen) [lines, this.status.style.borderColor] = [[words.tooFar], ""];
        return;
      }
      const isFar = answer.nearest > far;
      mark.style.color = winner.colour;
      setText(mark, winner.glyph);
      setText(verdict, isFar ? `${winner.title} ⚠ ${words.far}` : winner.title);
      const listed = classes.length > LISTED_CLASSES ? answer.ranking.slice(0, LISTED_CLASSES) : [...classes.keys()];
      setText(odds, listed.map((c) => `${classes[c].title} ${format(answer.posteriors[c], "probability")}`).join(" · "));
      if (index !== chosen) return;
      const byClass = (valueOf) => classes.map((entry, c) => `${entry.title} ${format(valueOf(entry, c), "number", 4)}`).join(" · ");
      const fields = {
        ...answer,
        point: this.title(point),
        winner: winner.title,
        rival: rival.title,
        posterior: answer.posteriors[answer.ranking[0]],
        risks: answer.risks && byClass((_, c) => answer.risks[c]),
        euclidean: !model.field && byClass(({ form }) => Math.hypot(...point.map((value, j) => value - form[j]))),
        mahalanobis: !model.field && byClass(({ form }, c) => Math.sqrt(2 * (form.at(-1) - answer.likelihoods[c]))),
        total: answer.likelihood + answer.prior,
      };
      lines = this.classifier.verdict.map((parts) => fill(parts, fields));
      if (answer.ranking.slice(1).every((c) => answer.likelihoods[c] < -1e299)) lines = [fill(words.certain, fields), words.noRival];
      if (isFar) lines[0] += ` ⚠ ${words.farVerdict}`;
      this.status.style.borderColor = winner.colour;
    });
    this.lines.forEach((line, index) => setText(line, lines[index] ?? ""));
    setText(this.reason, this.account(model, values)?.text ?? "");
  }
}
