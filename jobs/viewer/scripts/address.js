// The board in the address: #n=8&piece=queen&pieces=0.3,2.1&blocked=4.4&steps=12, where a square is row.column.
// A search is kept as its number of steps and is replayed, so that no address can show a count that is not true.

function addressOf({ n, piece, pieces, blocked }, steps) {
  const listed = (squares) => squares.map((square) => square.join(".")).join(",");
  const fields = Object.entries({ n, piece, pieces: listed(pieces), blocked: listed(blocked), steps });
  return `#${fields.filter(([, value]) => value).map((field) => field.join("=")).join("&")}`;
}

function readAddress(hash) {
  if (!hash) return { board: START, steps: 0 };
  const fields = Object.fromEntries(new URLSearchParams(hash.slice(1)));
  const { n = "", piece = "queen", pieces, blocked, steps = "0", ...others } = fields;
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw new InputError(`${quoted(unknown)} is not part of a board.`);

  const wholeNumber = (name, text) => {
    if (!/^\d{1,15}$/.test(text)) throw new InputError(`${name} must be a whole number, not ${quoted(text)}.`);
    return Number(text);
  };
  const square = (text) => {
    if (!/^\d+\.\d+$/.test(text)) throw new InputError(`a square is row.column, not ${quoted(text)}.`);
    return text.split(".").map(Number);
  };
  const squares = (text) => (text ? text.split(",").map(square) : []);
  const board = checkedBoard({ n: wholeNumber("n", n), piece, pieces: squares(pieces), blocked: squares(blocked) });
  return { board, steps: wholeNumber("steps", steps) };
}

// A page that is as it was written has a bare address, so that a reload shows a file that was written again.
function showAddress(address) {
  const hash = address === addressOf(START, 0) ? "" : address;
  history.replaceState(null, "", location.href.split("#")[0] + hash);
}
