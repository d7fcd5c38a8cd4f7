// A board is { n, piece, pieces, blocked }, and is never changed in place. A square is [row, column], from 0.

const sameSquare = (a, b) => a[0] === b[0] && a[1] === b[1];
const includes = (squares, square) => squares.some((other) => sameSquare(square, other));
const except = (squares, others) => squares.filter((square) => !includes(others, square));
const isOnBoard = (n, square) => square.every((index) => index >= 0 && index < n);

function attacks(piece, [row, column], [otherRow, otherColumn]) {
  const diagonal = Math.abs(row - otherRow) === Math.abs(column - otherColumn);
  return row === otherRow || column === otherColumn || (diagonal && piece === "queen");
}

function attackingPairs({ piece, pieces }) {
  return pieces.flatMap((a, i) => pieces.slice(i + 1).filter((b) => attacks(piece, a, b)).map((b) => [a, b]));
}

// Empties the square, or else adds it to the list named by `kind`: "pieces" or "blocked".
function toggled(board, kind, square) {
  const emptied = { ...board, pieces: except(board.pieces, [square]), blocked: except(board.blocked, [square]) };
  return includes(board[kind], square) ? emptied : { ...emptied, [kind]: [...emptied[kind], square] };
}

// The pieces and blocked squares that `other` has and `board` has not.
function missingFrom(board, other) {
  return { pieces: except(other.pieces, board.pieces), blocked: except(other.blocked, board.blocked) };
}

function resized(board, n) {
  const fitting = (squares) => squares.filter((square) => isOnBoard(n, square));
  return { ...board, n, pieces: fitting(board.pieces), blocked: fitting(board.blocked) };
}

// For a board that came from the user's text.
function checkedBoard(board) {
  const { n, piece, pieces, blocked } = board;
  if (!(n >= 1 && n <= LARGEST_VIEW)) throw new InputError(`the size must be from 1 to ${LARGEST_VIEW}, not ${n}.`);
  if (!Object.hasOwn(OUTLINES, piece)) throw new InputError(`the piece must be queen or rook, not ${quoted(piece)}.`);
  const seen = new Set();
  for (const square of [...pieces, ...blocked]) {
    const name = squareName(square);
    if (!isOnBoard(n, square)) throw new InputError(`${name} is off the ${n} × ${n} board.`);
    if (seen.has(name)) throw new InputError(`${name} is given twice.`);
    seen.add(name);
  }
  return board;
}

// START is the board that the page was written with. If it has pieces or blocked squares, those are a puzzle's givens.
const IS_PUZZLE = START.pieces.length + START.blocked.length > 0;
const GIVENS_ATTACK = attackingPairs(START).length > 0;
const NO_GIVENS = { pieces: [], blocked: [] };

// How the puzzle differs from the board, in words that follow "the puzzle". Null if the board keeps to it.
function brokenRule(board) {
  if (!IS_PUZZLE) return null;
  if (board.n !== START.n) return `is ${START.n} × ${START.n}`;
  if (board.piece !== START.piece) return `is for ${START.piece}s`;
  const { pieces, blocked } = missingFrom(board, START);
  if (pieces.length) return `has a ${START.piece} on ${squareName(pieces[0])}`;
  if (blocked.length) return `blocks ${squareName(blocked[0])}`;
  return null;
}

// A pasted answer may leave givens out, and a list cannot hold a blocked square at all, so it gains them here.
// A given that the answer contradicts stays out, for `brokenRule` to name.
function withGivens(answer, isLocked) {
  if (answer.n !== START.n) return answer;
  if (!isLocked && answer.blocked.length) return answer; // it has blocked squares of its own choosing
  const isEmpty = (square) => !includes([...answer.pieces, ...answer.blocked], square);
  const isSafe = (square) => !answer.pieces.some((other) => attacks(answer.piece, square, other));
  const pieces = [...answer.pieces, ...START.pieces.filter(isEmpty).filter(isSafe)];
  const blocked = [...answer.blocked, ...START.blocked.filter(isEmpty)];
  return isLocked && pieces.length <= answer.n ? { ...answer, pieces, blocked } : { ...answer, blocked };
}
