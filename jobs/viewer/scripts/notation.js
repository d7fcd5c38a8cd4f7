// A board as text. The reader takes only a text that is wholly one board, so that it never reads another than was meant.

const LONGEST_TEXT = 500_000; // characters: more than the longest form, a drawing of a full 32 × 32 board

function gridText({ n, piece, pieces, blocked }) {
  const rows = range(n).map(() => Array(n).fill(SYMBOLS.empty));
  for (const [row, column] of pieces) rows[row][column] = SYMBOLS[piece];
  for (const [row, column] of blocked) rows[row][column] = SYMBOLS.blocked;
  return rows.map((row) => row.join(" ")).join("\n");
}

const filledLines = (text) => text.split("\n").filter((line) => line.trim());

// Each row is a string of symbols. `1` is a piece of either kind.
function readRows(rows) {
  const n = rows.length;
  const uneven = rows.findIndex((row) => row.length !== n);
  if (uneven >= 0) {
    const shape = `it has ${plural(n, "row")}, but row ${uneven} has ${plural(rows[uneven].length, "square")}`;
    throw new InputError(`${shape}. Paste one whole board.`);
  }
  const holding = (wanted) =>
    rows.flatMap((line, row) => [...line].flatMap((symbol, column) => (wanted.includes(symbol) ? [[row, column]] : [])));
  const kinds = Object.keys(OUTLINES).filter((piece) => holding([SYMBOLS[piece]]).length);
  if (kinds.length > 1) throw new InputError("it has both queens and rooks.");
  return { n, piece: kinds[0], pieces: holding([SYMBOLS.queen, SYMBOLS.rook, "1"]), blocked: holding([SYMBOLS.blocked]) };
}

const readGrid = (text) => readRows(filledLines(text.toUpperCase()).map((line) => line.replace(/\s/g, "")));
const readMatrix = (text) => readRows(text.match(/\[[^[\]]+\]/g).map((row) => row.replace(/[^01]/g, "")));

function readFen(text) {
  const emptySquares = (count) => {
    if (count > LARGEST_VIEW) throw new InputError(`${quoted(count)} squares do not fit in a row of ${LARGEST_VIEW}.`);
    return SYMBOLS.empty.repeat(count);
  };
  return readRows(text.toUpperCase().replace(/\d+/g, emptySquares).split("/"));
}

// The numbers may count from 0 or from 1, and the one below that stands for an empty row.
function readColumns(text, base) {
  const columns = text.match(/-?\d+/g).map(Number);
  const n = columns.length;
  const tooLarge = columns.find((column) => column > n);
  if (tooLarge) throw new InputError(`${tooLarge} is too large for a list of ${plural(n, "column")}.`);
  const zeros = columns.filter((column) => column === 0).length;
  const ask = "Choose where the columns count from.";
  if (base === null && zeros > 1) throw new InputError(`0 is repeated, so it may stand for an empty square or row. ${ask}`);
  if (base === null && !zeros && !columns.includes(n)) throw new InputError(`the list holds neither 0 nor ${n}. ${ask}`);
  const first = base ?? (zeros ? 0 : 1);
  const pieces = columns.map((column, row) => [row, column - first]).filter(([, column]) => column !== -1);
  const stray = pieces.find((square) => !isOnBoard(n, square));
  if (stray) throw new InputError(`a board of size ${n}, counted from ${first}, has no column ${stray[1] + first}.`);
  return { n, pieces, blocked: [] };
}

// As `nqueens solve --format svg` draws it.
function readSvg(text) {
  const title = text.match(/<title>(\d+) by \1 board with (\d+) (queen|rook)s<\/title>/);
  const squares = (pattern) => [...text.matchAll(pattern)].map(([, x, y]) => [Number(y), Number(x)]);
  const pieces = squares(/<path class="piece" transform="translate\((\d+) (\d+)\)"/g);
  if (Number(title?.[2]) !== pieces.length) throw new InputError("the drawing is not one that nqueens made.");
  return { n: Number(title[1]), piece: title[3], pieces, blocked: squares(/<rect class="blocked" x="(\d+)" y="(\d+)"/g) };
}

// Only as `nqueens solve` writes it, with the pieces counted from 0 and the blocked squares from 1.
const CSPLIB = /^letting n = (\d+)\s+letting init = (\[(?:\[\d+,\d+\],?)*\])\s+letting blocks = (\[(?:\[\d+,\d+\],?)*\])$/;

function readCsplib(text) {
  const [, n, init, blocks] = text.match(CSPLIB);
  const squares = (list, base) => [...list.matchAll(/(\d+),(\d+)/g)].map(([, row, column]) => [row - base, column - base]);
  return { n: Number(n), pieces: squares(init, 0), blocked: squares(blocks, 1) };
}

function isColumnList(text) {
  const inBrackets = text.match(/^\[(.*)\]$/s) ?? text.match(/^\((.*)\)$/s);
  // Before a closing bracket, a comma adds no entry, as in Python.
  const entries = (inBrackets?.[1].replace(/,\s*$/, "") ?? text).trim().split(/\s*[,;]\s*|\s+/);
  const isOneList = inBrackets || !text.includes("\n") || filledLines(text).length === entries.length;
  const isOneSquare = text.startsWith("(") && entries.length === 2; // as in (1, 2)
  return isOneList && !isOneSquare && entries.every((entry) => /^(-1|0|[1-9]\d*)$/.test(entry));
}

const NOTATIONS = [
  { name: "a grid", read: readGrid, fits: (text) => /^[QR.#\s]+$/i.test(text) },
  { name: "a list of columns", read: readColumns, fits: isColumnList },
  { name: "FEN", read: readFen, fits: (text) => /^[QR\d]+(\/[QR\d]+)+$/i.test(text) },
  { name: "a 0/1 matrix", read: readMatrix, fits: (text) => /^\[(\[([01],?)+\],?)+\]$/.test(text.replace(/\s/g, "")) },
  { name: "a CSPLib file", read: readCsplib, fits: (text) => CSPLIB.test(text) },
  { name: "a drawing", read: readSvg, fits: (text) => text.startsWith("<svg") && text.endsWith("</svg>") },
];

function whyUnreadable(text) {
  const [stray] = text.match(/^[,;]|[,;](?=\s*([,;]|$))/) ?? [];
  if (stray) {
    const name = stray === "," ? "comma" : "semicolon";
    return `a ${name} has nothing on one side. Remove it, or write the number for an empty row there.`;
  }
  const advice = "Paste one board with nothing around it, or use nqueens view --board FILE, which reads more notations.";
  return `${quoted(text)} is not a board that this page reads. ${advice}`;
}

// `piece` is used where the text names none. `base` is 0, 1 or null.
function readBoard(pasted, piece, base) {
  const text = pasted.trim();
  if (!text) throw new InputError("the box is empty.");
  if (text.length > LONGEST_TEXT) throw new InputError("the text is too long to be one board.");
  if (/^\t|\t\t|\t$/m.test(pasted)) throw new InputError("a tab stands beside a blank cell. Fill it, or remove the tab.");
  const notation = NOTATIONS.find(({ fits }) => fits(text));
  if (!notation) throw new InputError(whyUnreadable(text));
  const found = notation.read(text, base);
  return { board: checkedBoard({ ...found, piece: found.piece ?? piece }), notation: notation.name };
}
