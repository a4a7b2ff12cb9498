// Evaluates the quadratic forms that Python sent: ln p = constant - |W (point - mean)|² / 2.
// A form is the mean, the rows of the upper triangle of W, and the constant.

/** At the point of `size` values that starts at `at`. */
export function logDensity(form, size, point, at = 0) {
  let [sum, entry] = [0, size];
  for (let i = 0; i < size; i++) {
    let z = 0;
    for (let j = i; j < size; j++) z += form[entry++] * (point[at + j] - form[j]);
    sum += z * z;
  }
  return form[entry] - 0.5 * sum;
}

/** What is left of a form when all but its first two values are held. */
function inPlane(form, size, held) {
  const pull = (entry) => held.reduce((sum, value, j) => sum + form[entry + j] * (value - form[j + 2]), 0);
  const [w00, w01, w11] = [form[size], form[size + 1], form[2 * size]];
  const dy = -pull(2 * size + 1) / w11;
  const dx = -(pull(size + 2) + w01 * dy) / w00;
  const centre = [form[0] + dx, form[1] + dy];
  return Float64Array.of(...centre, w00, w01, w11, logDensity(form, size, [...centre, ...held]));
}

/** The classifier as the current values have it; an overlay brings its own Gaussians. */
export function currentModel(classifier, values, { forms, priors, ownLosses } = {}) {
  const size = classifier.features.length;
  const held = classifier.slice.map((key) => values[key]);
  const classes = classifier.classes.map((entry, c) => {
    const form = Float64Array.from(forms?.[c] ?? values[entry.form]);
    if (entry.handle) form.set(entry.handle.keys.map((key) => values[key]));
    const prior = priors?.[c] ?? values[entry.prior];
    return { ...entry, form, plane: size > 1 && inPlane(form, size, held), prior, logPrior: Math.log(prior) };
  });
  const losses = ownLosses ?? values.losses; // decided by true, row after row
  const regrets = losses && Float64Array.from(losses, (loss, at) => loss - losses[(at % classes.length) * (classes.length + 1)]);
  return { size, held, classes, losses, regrets };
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

export function highest(values, at, count) {
  let found = 0;
  for (let c = 1; c < count; c++) if (values[at + c] > values[at + found]) found = c;
  return found;
}

const scratch = new Float64Array(64);

export function winnerAt({ classes, size, regrets }, point, at = 0) {
  for (let c = 0; c < classes.length; c++) scratch[c] = logDensity(classes[c].form, size, point, at) + classes[c].logPrior;
  if (regrets) writeMerits(scratch, scratch, 0, classes.length, regrets);
  return highest(scratch, 0, classes.length);
}

/** The answer under the pointer. Browser tests hold it equal to Model.explain. */
export function answerAt({ classes, size, losses, regrets }, point) {
  const count = classes.length;
  const likelihoods = classes.map(({ form }) => logDensity(form, size, point));
  const scores = likelihoods.map((value, c) => value + classes[c].logPrior);
  const merits = [...scores];
  if (regrets) writeMerits(merits, scores, 0, count, regrets);
  const ranking = [...merits.keys()].sort((a, b) => merits[b] - merits[a]);
  const [winner, rival] = ranking;
  const best = Math.max(...scores);
  const shares = scores.map((score) => Math.exp(score - best));
  const sum = shares.reduce((a, b) => a + b);
  const posteriors = shares.map((share) => share / sum);
  const likelihood = likelihoods[winner] - likelihoods[rival];
  const prior = classes[winner].logPrior - classes[rival].logPrior;
  const share = classes[rival].prior / ranking.slice(1).reduce((a, c) => a + classes[c].prior, 0);
  const flip = 1 / (1 + Math.exp(likelihood) / share);
  const nearest = Math.min(...classes.map(({ form }, c) => 2 * (form.at(-1) - likelihoods[c]))); // squared distance
  const answer = { ranking, nearest, likelihoods, scores, posteriors, likelihood, prior, flip, rival_flip: share * (1 - flip) };
  if (!losses) return answer;
  const risks = classes.map((_, c) => posteriors.reduce((risk, p, other) => risk + losses[c * count + other] * p, 0));
  const threshold = Math.log(regrets[winner * count + rival] / regrets[rival * count + winner]) - prior;
  return { ...answer, risks, threshold };
}
