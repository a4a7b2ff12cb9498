// Evaluates the quadratic forms that Python sent. Each is
// [mean x, mean y, w11, w21, w22, constant]: ln p = constant - |W (point - mean)|² / 2.

export function logDensity(form, x, y) {
  const dx = x - form[0];
  const u = form[2] * dx;
  const v = form[3] * dx + form[4] * (y - form[1]);
  return form[5] - 0.5 * (u * u + v * v);
}

/** The classes as the current values have them. */
export function currentClasses(classifier, values) {
  return classifier.classes.map((entry) => ({
    ...entry,
    form: Float64Array.from(values[entry.form]),
    prior: values[entry.prior],
    logPrior: Math.log(values[entry.prior]),
  }));
}

export function winnerAt(classes, x, y) {
  let winner = 0;
  let best = -Infinity;
  for (let c = 0; c < classes.length; c++) {
    const score = logDensity(classes[c].form, x, y) + classes[c].logPrior;
    if (score > best) {
      best = score;
      winner = c;
    }
  }
  return winner;
}

/** The answer under the pointer. A browser test holds it equal to Model.explain. */
export function answerAt(classes, x, y) {
  const likelihoods = classes.map(({ form }) => logDensity(form, x, y));
  const scores = likelihoods.map((value, c) => value + classes[c].logPrior);
  const ranking = [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
  const [winner, rival] = ranking;
  const weights = scores.map((score) => Math.exp(score - scores[winner]));
  const sum = weights.reduce((a, b) => a + b);
  const likelihood = likelihoods[winner] - likelihoods[rival];
  const prior = classes[winner].logPrior - classes[rival].logPrior;
  const share = classes[rival].prior / ranking.slice(1).reduce((a, c) => a + classes[c].prior, 0);
  const flip = 1 / (1 + Math.exp(likelihood) / share);
  const posteriors = weights.map((weight) => weight / sum);
  return { ranking, posteriors, likelihood, prior, flip, rival_flip: share * (1 - flip) };
}
