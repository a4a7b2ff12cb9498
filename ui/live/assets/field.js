// Reads the log densities that Python sent on a grid; see core/figures/fields.py.

const tables = new Map();

/** How far behind the leader each code stands. */
function tableFor(codes, { fineness, knee }) {
  const top = 2 ** (8 * codes.BYTES_PER_ELEMENT) - 1;
  if (!tables.has(top)) {
    tables.set(top, Float64Array.from({ length: top + 1 }, (_, code) => knee * Math.expm1((code * 255) / top / fineness)));
  }
  return tables.get(top);
}

export function currentField(grid, values) {
  const { field: codes, row_field: rowCodes } = values;
  if (!codes) return {};
  const [columns, rows] = values.field_shape;
  return {
    codes, rowCodes, columns, rows,
    extent: grid.extent,
    behind: tableFor(codes, grid),
    rowsBehind: rowCodes && tableFor(rowCodes, grid),
    weights: values.field_weights,
    levels: values.field_level,
  };
}

/** A value's place among the nodes of one axis: the node before it, and how far it is past that. */
export function among(value, [low, high], nodes) {
  const place = Math.min(Math.max(((value - low) / (high - low)) * (nodes - 1), 0), nodes - 1);
  const node = Math.min(Math.floor(place), nodes - 2);
  return [node, place - node];
}

/** Class c's log density between the nodes i, i + 1 and j, j + 1, up to a constant. */
export function between({ codes, behind, columns, rows, weights }, c, i, across, j, up) {
  const at = (c * columns + i) * rows + j;
  const left = behind[codes[at]] + up * (behind[codes[at + 1]] - behind[codes[at]]);
  const right = behind[codes[at + rows]] + up * (behind[codes[at + rows + 1]] - behind[codes[at + rows]]);
  return -weights[c] - left - across * (right - left);
}

/** Class c's log density at a place on the plot. On a line, it is the real one. */
export function fieldAt(field, c, x, y) {
  const { codes, behind, columns, rows, weights, levels, extent } = field;
  const [i, across] = among(x, extent[0], columns);
  if (rows > 1) return between(field, c, i, across, ...among(y, extent[1], rows));
  const lead = (node) => behind[codes[c * columns + node]];
  const level = Math.log(Math.exp(levels[i]) * (1 - across) + Math.exp(levels[i + 1]) * across + 1e-300);
  return level - weights[c] - lead(i) - across * (lead(i + 1) - lead(i));
}

/** Class c's log density at one of the drawn rows. */
export function rowAt({ rowCodes, rowsBehind, weights }, c, row) {
  return -weights[c] - rowsBehind[rowCodes[(c * rowCodes.length) / weights.length + row]];
}

export const covers = ({ extent }, place) => extent.every(([low, high], j) => low <= place[j] && place[j] <= high);
