// Small helpers, mostly for wording.

const range = (length) => [...Array(length).keys()];
const withCommas = (count) => count.toLocaleString("en");
const plural = (count, thing) => `${withCommas(count)} ${thing}${Number(count) === 1 ? "" : "s"}`;
const quoted = (text) => `“${text.length > 20 ? `${text.slice(0, 20)}…` : text}”`;
const squareName = ([row, column]) => `row ${row}, column ${column}`;

// Short enough for a phone's table: from a billion on, as 6.23 × 10⁹.
function rounded(count) {
  if (count < 1e9) return withCommas(count);
  const [digits, power] = Number(count).toExponential(2).split("e+");
  return `${digits}\u00a0×\u00a010${power.replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit])}`;
}

function duration(seconds) {
  const units = Object.entries({ day: 86400, hour: 3600, minute: 60 });
  const [unit, length] = units.find(([, unitLength]) => seconds >= 2 * unitLength) ?? ["second", 1];
  return plural(Math.max(1, Math.round(seconds / length)), unit);
}

// A fault in what the user gave. The page shows its message, as text.
class InputError extends Error {}
