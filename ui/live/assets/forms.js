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
export function inPlane(form, size, held) {
  const pull = (entry) => held.reduce((sum, value, j) => sum + form[entry + j] * (value - form[j + 2]), 0);
  const [w00, w01, w11] = [form[size], form[size + 1], form[2 * size]];
  const dy = -pull(2 * size + 1) / w11;
  const dx = -(pull(size + 2) + w01 * dy) / w00;
  const centre = [form[0] + dx, form[1] + dy];
  return Float64Array.of(...centre, w00, w01, w11, logDensity(form, size, [...centre, ...held]));
}
