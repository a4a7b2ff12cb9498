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

function whitened(form, size, step) {
  let entry = size;
  return step.map((_, i) => {
    let z = 0;
    for (let j = i; j < size; j++) z += form[entry++] * step[j];
    return z;
  });
}

const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const less = (a, b, times) => a.map((value, i) => value - times * b[i]);

/** The form in two dimensions that is left on the plane through `origin` along two `steps`. */
export function inPlane(form, size, origin, steps) {
  const [offset, across, up] = [less(origin, form, 1), ...steps].map((step) => whitened(form, size, step));
  const w00 = Math.hypot(...across);
  const w01 = dot(across, up) / w00;
  const upright = less(up, across, w01 / w00);
  const w11 = Math.hypot(...upright);
  const y = -dot(offset, upright) / w11 ** 2;
  const x = -(dot(offset, across) / w00 + w01 * y) / w00;
  const rest = less(less(offset, across, -x), up, -y);
  return Float64Array.of(x, y, w00, w01, w11, form.at(-1) - 0.5 * dot(rest, rest));
}
