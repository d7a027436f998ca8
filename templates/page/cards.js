// Draws the verdict, the machine and a card for each environment.
import { address, button, byId, fill, folded, language, make, say } from "./common.js";
import { drawFinding, stepRows } from "./findings.js";
import { startFix } from "./job.js";

/** The cards are shown in this order, each with the colour of its state. */
const COLOURS = {
  broken: "error",
  unreadable: "warning",
  doubtful: "warning",
  healthy: "fine",
  checking: "idle",
};
const ORDER = Object.keys(COLOURS);

/** A card is drawn again only when it changes, so that it keeps the focus and what is unfolded. */
const drawn = new Map();

/** @param {object[]} layers */
function drawStack(layers) {
  const drawFact = (layer) => (fact, index) =>
    make("p", {}, layer.labels[index] && [make("b", {}, layer.labels[index]), " "], fact);
  const drawLayer = (layer) => [
    make(
      `li.layer.${layer.state}`,
      {},
      make("strong", {}, layer.name),
      make("div", {}, layer.facts.map(drawFact(layer))),
    ),
    layer !== layers.at(-1) && make(`li.link.${layer.state}`, {}, layer.link),
  ];
  return make("ol.stack", {}, layers.map(drawLayer));
}

/** @param {object} fault */
function drawCause(fault) {
  const needsHands = !fault.fixable && fault.steps.length > 0;
  return [
    make("p.cause", {}, fault.message),
    needsHands && [make("p", {}, say("by-hand")), make("dl", {}, stepRows(fault.steps))],
  ];
}

/**
 * @param {object} card
 * @param {number} index
 */
function drawDiagnosis(card, index) {
  const faults = card.findings.filter((one) => one.severity !== "note" && !one.optional);
  const optional = card.findings.filter((one) => one.optional);
  const canFix = faults.some((one) => one.fixable);
  const errors = faults.filter((one) => one.severity === "error");
  const causes = errors.length > 0 ? errors : faults;
  const stack = drawStack(card.layers);
  const report = { href: address("report", { card: index }), download: "", title: say("report-hint") };
  return [
    causes.length > 0 ? causes.map(drawCause) : make("p.cause", {}, card.headline),
    causes.length < faults.length && make("p.faint", {}, say("more-warnings", { count: faults.length - causes.length })),
    optional.length > 0 &&
      make("p.faint", {}, say("optional-libraries", { names: optional.map((one) => one.subject).join(", ") })),
    make(
      "div.row",
      {},
      canFix && [
        button(say("fix"), () => startFix(index), ".primary.fix"),
        make("span.faint", {}, say("fix-hint")),
      ],
      !canFix && optional.some((one) => one.fixable) && button(say("add-optional"), () => startFix(index)),
      make("span.grow", {}),
      make("a.button.report", report, say("save-report")),
    ),
    card.health === "broken" ? stack : folded(say("stack"), stack),
    card.findings.length > 0 && folded(say("evidence"), card.findings.map((one) => drawFinding(one))),
  ];
}

/**
 * @param {object} card
 * @param {number} index
 */
function drawCard(card, index) {
  const key = language + JSON.stringify(card);
  if (drawn.get(index)?.key !== key) {
    const element = make(
      `article.card.${COLOURS[card.health]}`,
      { id: `card-${index}`, tabIndex: -1 },
      make(
        "div.row",
        {},
        make("span.badge", {}, say(card.health)),
        make("h3", {}, card.name),
        make("span.faint", {}, [card.frameworks, card.kind].filter(Boolean).join(" · ")),
      ),
      make("p.faint", {}, card.path),
      card.findings ? drawDiagnosis(card, index) : make("p.cause", {}, card.headline),
    );
    drawn.set(index, { key, element });
  }
  return drawn.get(index).element;
}

/** @param {object} overview */
function verdictOf({ cards, is_searching }) {
  const count = (...states) => cards.filter((card) => states.includes(card.health)).length;
  if (is_searching || count("checking") > 0) {
    return ["note", say("searching")];
  }
  if (count("broken") > 0) {
    return ["error", say("some-broken", { count: count("broken") })];
  }
  if (count("doubtful", "unreadable") > 0) {
    return ["warning", say("some-doubtful", { count: count("doubtful", "unreadable") })];
  }
  return count("healthy") > 0 ? ["fine", say("all-healthy")] : ["warning", say("none-found")];
}

/**
 * @param {string} colour
 * @param {string} text
 */
export function showVerdict(colour, text) {
  Object.assign(byId("verdict"), { className: `banner ${colour}`, textContent: text });
}

/** @param {object} overview */
export function showEnvironments(overview) {
  const [colour, text] = verdictOf(overview);
  showVerdict(colour, text);
  byId("search").disabled = overview.is_searching;
  byId("machine").textContent = (overview.machine ?? [])
    .slice(0, 2)
    .map((layer) => `${layer.name}: ${layer.facts.join("; ")}`)
    .join("  ·  ");
  const entries = [...overview.cards.entries()];
  const elements = entries
    .filter(([, card]) => card.health in COLOURS)
    .sort(([, a], [, b]) => ORDER.indexOf(a.health) - ORDER.indexOf(b.health))
    .map(([index, card]) => drawCard(card, index));
  const list = byId("cards");
  [...list.children].filter((old) => !elements.includes(old)).forEach((old) => old.remove());
  elements.forEach((element, place) => {
    if (list.children[place] !== element) {
      list.insertBefore(element, list.children[place] ?? null);
    }
  });
  const idle = entries.filter(([, card]) => card.health === "no-framework");
  const [title, lines] = byId("idle").children;
  byId("idle").hidden = idle.length === 0;
  title.textContent = say("without-framework", { count: idle.length });
  const drawLine = ([index, card]) =>
    make("li", { id: `card-${index}`, tabIndex: -1 }, `${card.name} (${card.kind}) `, make("span.faint", {}, card.path));
  fill(lines, idle.map(drawLine));
  fill(byId("gaps"), overview.gaps.map((gap) => make("p", {}, gap)));
}
