// Where the picture lies among the features: along two of them, or tilted through the data.

/** How many axes the picture has. */
export const axisCount = ({ axes, tilt }) => (tilt?.axes ?? axes).length;

/** Where a point lies on the picture. */
export function placeOf({ axes, tilt }, point) {
  if (!tilt) return axes.map((j) => point[j]);
  const offsets = tilt.columns.map((j, at) => (tilt.logged[at] ? Math.log(point[j]) : point[j]) - tilt.centre[at]);
  return tilt.axes.map((axis) => axis.reduce((sum, weight, at) => sum + weight * offsets[at], 0));
}

/** The point that a place on the picture stands for. */
export function pointAt({ axes, tilt, held }, place) {
  const point = held.map((value, j) => value ?? place[axes.indexOf(j)]);
  tilt?.columns.forEach((j, at) => {
    const value = tilt.lifts.reduce((sum, lift, axis) => sum + lift[at] * place[axis], tilt.centre[at]);
    point[j] = tilt.logged[at] ? Math.exp(value) : value;
  });
  return point;
}

/** Whether a point lies in a tilted picture's own plane, as a clicked one does. */
export function liesInPlane(model, point) {
  const lifted = model.tilt && pointAt(model, placeOf(model, point));
  return lifted && model.tilt.columns.every((j) => Math.abs(lifted[j] - point[j]) <= 1e-8 * Math.abs(point[j]) + 1e-300);
}
