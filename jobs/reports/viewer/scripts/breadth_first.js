// What a breadth-first search would hold. It really holds each depth, so it takes up to 24 * MOST_HELD bytes.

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
  let [boards, queued, peak] = [new PartialBoards(board.piece, 1), 1, 1];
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
