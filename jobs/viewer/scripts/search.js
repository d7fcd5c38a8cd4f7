// The depth-first search, one step at a time, and the breadth-first one that it is compared with.
// A set of columns is a 32-bit number, with bit c for column c.

const lowestBit = (bits) => bits & -bits;
const columnOf = (bit) => 31 - Math.clz32(bit);

// The rows that the search has to fill, from the top. `allowed` leaves out the columns that are blocked or attacked
// by the user's pieces. `gap` is the distance to the next such row.
function openRows({ n, piece, pieces, blocked }) {
  const rows = range(n).filter((row) => !pieces.some((square) => square[0] === row));
  const isAllowed = (square) => !includes(blocked, square) && !pieces.some((other) => attacks(piece, square, other));
  return rows.map((row, i) => ({
    row,
    allowed: range(n).reduce((bits, column) => (isAllowed([row, column]) ? bits | (1 << column) : bits), 0),
    gap: (rows[i + 1] ?? row) - row,
  }));
}

// Many partial boards, each kept as the columns of its next open row that its added pieces attack.
class PartialBoards {
  constructor(piece, length) {
    this.length = length;
    this.usesDiagonals = piece === "queen";
    [this.down, this.downRight, this.downLeft] = range(3).map(() => new Int32Array(length));
  }

  safeColumns(i, openRow) {
    const onDiagonals = this.usesDiagonals ? this.downRight[i] | this.downLeft[i] : 0;
    return openRow.allowed & ~(this.down[i] | onDiagonals);
  }

  // Board i becomes board j of `parents`, with one more piece in `openRow`.
  setChild(i, parents, j, openRow, bit) {
    this.down[i] = parents.down[j] | bit;
    this.downRight[i] = (parents.downRight[j] | bit) << openRow.gap;
    this.downLeft[i] = (parents.downLeft[j] | bit) >>> openRow.gap;
  }
}

class Search {
  // The board's own pieces must not attack each other.
  constructor(board) {
    this.rows = openRows(board);
    const depths = this.rows.length + 1;
    this.stack = new PartialBoards(board.piece, depths);
    this.tried = new Int32Array(depths); // at each depth, the columns that it has been through
    this.placed = new Int32Array(depths); // and the last of them
    this.visited = new Float64Array(depths); // can pass 2^32
    this.visited[0] = 1;
    this.depth = this.steps = 0;
    this.wentBack = this.finished = false;
  }

  get atSolution() {
    return this.depth === this.rows.length && !this.finished;
  }

  get solutions() {
    return this.visited[this.rows.length];
  }

  get pieces() {
    return range(this.depth).map((depth) => [this.rows[depth].row, columnOf(this.placed[depth])]);
  }

  // structuredClone copies the fields, but not the classes.
  copy() {
    const copy = Object.setPrototypeOf(structuredClone(this), Search.prototype);
    Object.setPrototypeOf(copy.stack, PartialBoards.prototype);
    return copy;
  }

  // Fills the next open row's next safe square, or else takes a piece back.
  step() {
    const { depth, rows, stack, tried } = this;
    const bit = depth < rows.length ? lowestBit(stack.safeColumns(depth, rows[depth]) & ~tried[depth]) : 0;
    this.steps += 1;
    this.wentBack = bit === 0;
    if (bit) {
      stack.setChild(depth + 1, stack, depth, rows[depth], bit);
      this.placed[depth] = bit;
      tried[depth] |= bit;
      tried[depth + 1] = 0;
      this.visited[depth + 1] += 1;
      this.depth += 1;
    } else if (depth > 0) {
      this.depth -= 1;
    } else {
      this.finished = true;
    }
  }

  advance(mostSteps, stopAtSolution) {
    for (let i = 0; i < mostSteps && !this.finished; i++) {
      this.step();
      if (stopAtSolution && this.atSolution) break;
    }
    return this;
  }
}

// The breadth-first search really holds two depths, at 12 bytes a board. This limit keeps it to 48 MB.
const MOST_HELD = 2_000_000;

function countBits(bits) {
  let count = 0;
  for (; bits; bits ^= lowestBit(bits)) count += 1;
  return count;
}

// With no blocked square, each open row can take any open column. The queue never shrinks before the last depth.
function countFreeRooks(rowsToFill) {
  const sizes = [1n]; // exact past 2^53
  for (let choices = rowsToFill; choices > 0; choices--) sizes.push(sizes.at(-1) * BigInt(choices));
  return { sizes, peak: sizes.at(-1) };
}

function nextDepth(piece, boards, openRow, size) {
  const children = new PartialBoards(piece, size);
  for (let parent = 0, child = 0; parent < boards.length; parent++) {
    for (let safe = boards.safeColumns(parent, openRow); safe; safe ^= lowestBit(safe)) {
      children.setChild(child++, boards, parent, openRow, lowestBit(safe));
    }
  }
  return children;
}

// sizes[d] is the number of boards at depth d, up to the first that passes MOST_HELD. peak is the most that the
// queue holds until then, when each turn takes one board from its front and adds that board's children to its back.
function countBreadthFirst(board) {
  const rows = openRows(board);
  if (board.piece === "rook" && board.blocked.length === 0) return countFreeRooks(rows.length);
  const sizes = [1];
  let boards = new PartialBoards(board.piece, 1);
  let [queued, peak] = [1, 1];
  for (const openRow of rows) {
    for (let i = 0; i < boards.length; i++) {
      queued += countBits(boards.safeColumns(i, openRow)) - 1;
      peak = Math.max(peak, queued);
    }
    sizes.push(queued);
    if (queued > MOST_HELD) break;
    boards = nextDepth(board.piece, boards, openRow, queued);
  }
  return { sizes, peak };
}
