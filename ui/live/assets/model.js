// The classifier as the scene's values have it now, whether it came as forms or as a grid.

import { currentField, fieldAt, rowAt } from "./field.js";
import { inPlane, logDensity } from "./forms.js";
import { axisCount, placeOf, pointAt } from "./plane.js";

/** An overlay brings its own Gaussians, or its own grid. */
export function currentModel(classifier, values, { forms, priors, ownLosses, own } = {}) {
  const { features, axes, slice, grid, tilt } = classifier;
  const size = features.length;
  const held = features.map((_, j) => values[slice[j]]); // undefined for a feature on an axis
  const field = grid && !forms && currentField(grid, own ?? values);
  const dimensions = axes && axisCount(classifier);
  const origin = !field && pointAt({ axes, tilt, held }, [0, 0]);
  const steps = tilt?.lifts ?? axes?.map((column) => held.map((_, j) => Number(j === column)));
  const classes = classifier.classes.map((entry, c) => {
    const prior = priors?.[c] ?? values[entry.prior];
    const logPrior = Math.log(prior);
    if (field) return { ...entry, prior, logPrior };
    const form = Float64Array.from(forms?.[c] ?? values[entry.form]);
    if (entry.handle) form.set(entry.handle.keys.map((key) => values[key]));
    return { ...entry, form, plane: dimensions > 1 && inPlane(form, size, origin, steps), prior, logPrior };
  });
  const losses = ownLosses ?? values.losses; // decided by true, row after row
  const regrets = losses && Float64Array.from(losses, (loss, at) => loss - losses[(at % classes.length) * (classes.length + 1)]);
  return { size, dimensions, axes, tilt, held, classes, losses, regrets, field, exact: values.exact, known: classifier.points };
}

/** Class c's log density at the point whose values start at `at`. From a grid it is rough. */
function logDensityAt(model, c, point, at = 0) {
  return model.field ? fieldAt(model.field, c, ...placeOf(model, point)) : logDensity(model.classes[c].form, model.size, point, at);
}

const weights = new Float64Array(64);

/** Writes -ln of each decision's risk where its score stands, so that the highest wins again. */
export function writeMerits(merits, scores, at, count, regrets) {
  let best = -Infinity;
  for (let c = 0; c < count; c++) best = Math.max(best, scores[at + c]);
  for (let c = 0; c < count; c++) weights[c] = Math.exp(scores[at + c] - best);
  for (let c = 0; c < count; c++) {
    let risk = 1e-300;
    for (let other = 0; other < count; other++) risk += regrets[c * count + other] * weights[other];
    merits[at + c] = -Math.log(risk);
  }
}

const TIE_BREAK = 1e-10; // as in core/stats/losses.py: a tie goes to the earlier class

export function highest(values, at, count) {
  let found = 0;
  for (let c = 1; c < count; c++) if (values[at + c] > values[at + found] + TIE_BREAK) found = c;
  return found;
}

const scratch = new Float64Array(64);

function winnerBy({ classes, regrets }, logDensityOf) {
  for (let c = 0; c < classes.length; c++) scratch[c] = logDensityOf(c) + classes[c].logPrior;
  if (regrets) writeMerits(scratch, scratch, 0, classes.length, regrets);
  return highest(scratch, 0, classes.length);
}

export const winnerAt = (model, point) => winnerBy(model, (c) => logDensityAt(model, c, point));

/** The winner at a drawn row, whose values start at `at`. */
export function rowWinner(model, row, values, at) {
  return winnerBy(model, (c) => (model.field ? rowAt(model.field, c, row) : logDensityAt(model, c, values, at)));
}

/** The answer under the pointer. Browser tests hold it equal to Classifier.explain. */
export const answerAt = (model, point) => answerFrom(model, model.classes.map((_, c) => logDensityAt(model, c, point)));

/** A point's verdict never comes from a grid. It is undefined until Python has scored the point. */
export function exactAnswer(model, point) {
  if (!model.field) return answerAt(model, point);
  const [index, count] = [knownPlace(model, point), model.classes.length];
  return index < 0 ? undefined : answerFrom(model, [...model.exact.slice(index * count, (index + 1) * count)]);
}

export const knownPlace = ({ known }, point) => known.findIndex((other) => other.every((value, j) => value === point[j]));

function answerFrom({ classes, losses, regrets, field }, likelihoods) {
  const count = classes.length;
  const scores = likelihoods.map((value, c) => value + classes[c].logPrior);
  const merits = [...scores];
  if (regrets) writeMerits(merits, scores, 0, count, regrets);
  const ranking = [...merits.keys()].sort((a, b) => merits[b] - merits[a] + TIE_BREAK * (a - b));
  const [winner, rival] = ranking;
  const best = Math.max(...scores);
  const shares = scores.map((score) => Math.exp(score - best));
  const sum = shares.reduce((a, b) => a + b);
  const posteriors = shares.map((share) => share / sum);
  const likelihood = likelihoods[winner] - likelihoods[rival];
  const prior = classes[winner].logPrior - classes[rival].logPrior;
  const share = classes[rival].prior / ranking.slice(1).reduce((a, c) => a + classes[c].prior, 0);
  const flip = 1 / (1 + Math.exp(likelihood) / share);
  const nearest = field ? 0 : Math.min(...classes.map(({ form }, c) => 2 * (form.at(-1) - likelihoods[c]))); // squared distance
  const answer = { ranking, nearest, likelihoods, scores, posteriors, likelihood, prior, flip, rival_flip: share * (1 - flip) };
  if (!losses) return answer;
  const risks = classes.map((_, c) => posteriors.reduce((risk, p, other) => risk + losses[c * count + other] * p, 0));
  const threshold = Math.log(regrets[winner * count + rival] / regrets[rival * count + winner]) - prior;
  return { ...answer, risks, threshold };
}
