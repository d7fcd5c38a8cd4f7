// A page that was written with pieces or blocked squares is a puzzle, and those squares are its givens.

const IS_PUZZLE = START.pieces.length + START.blocked.length > 0;
const NO_GIVENS = { pieces: [], blocked: [] };

// A rule of the puzzle that the board breaks, in words, or null.
function brokenRule(board) {
  if (!IS_PUZZLE) return null;
  if (board.n !== START.n) return `the puzzle is ${START.n} × ${START.n}`;
  if (board.piece !== START.piece) return `the puzzle is for ${START.piece}s`;
  const { pieces: [piece], blocked: [blocked] } = missingFrom(board, START);
  if (blocked) return `the puzzle blocks ${squareName(blocked)}`;
  return piece ? `the puzzle has a ${START.piece} on ${squareName(piece)}` : null;
}

// Adds each of `givens` whose square is empty, since an answer may leave them out: a list cannot hold a blocked square.
function withGivens(board, givens) {
  const taken = [...board.pieces, ...board.blocked];
  const completed = (kind) => [...board[kind], ...except(givens[kind], taken)];
  return { ...board, pieces: completed("pieces"), blocked: completed("blocked") };
}
