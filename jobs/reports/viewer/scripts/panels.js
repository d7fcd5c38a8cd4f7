// What the page says: the verdict, what lies ahead of the search, and the table of depths.

const QUICK_SEARCH = 1_000; // steps

// Whatever pieces the user places, as with 2 or 3 queens.
function isPlainlyUnsolvable(board) {
  return new Search({ ...board, pieces: [] }).advance(QUICK_SEARCH, true).finished;
}

function lastMove(search) {
  if (search.atSolution) return "A solution.";
  if (search.wentBack) return `Went back to row ${search.rows[search.depth].row}.`;
  const [row, column] = search.pieces.at(-1);
  return `Placed row ${row}, column ${column}.`;
}

function verdict({ state: { board, search, pairs, isSolution }, activity }) {
  const impossible = isPlainlyUnsolvable(board) ? "This board has no solution." : "";
  if (!search) {
    const conflicts = pairs.length ? several(pairs.length, "attacking pair") : "no conflict";
    const placed = `${board.pieces.length} of ${several(board.n, board.piece)}, ${conflicts}.`;
    return isSolution ? `A solution.\n${placed}` : `${placed}\n${impossible}`;
  }
  const found = `${several(search.solutions, "solution")} found.`;
  const none = impossible || "There is no solution from here.";
  if (search.finished) return `The search is finished.\n${search.solutions ? found : none}`;
  return `${activity && activity !== "playing" ? "Searching…" : lastMove(search)}\n${found}`;
}

function outlook({ state, activity }, stepsASecond) {
  const { search, pairs, isSolution } = state;
  if (isSolution) return "Take some pieces away, and the search will go on from the rest.";
  if (pairs.length) return "The search cannot start while pieces attack each other.";
  if (search?.finished) return `It took ${several(search.steps, "step")}.`;
  if (activity && activity !== "playing") return `${several(search.steps, "step")} so far. Pause stops it.`;

  const ahead = state.lookAhead();
  const [steps, time] = [several(ahead.steps, "step"), `about ${duration(ahead.steps / stepsASecond)} at this speed`];
  const which = search?.solutions ? "next" : "first";
  if (ahead.finished) return `No solution lies ahead. The search ends in ${steps}, ${time}.`;
  const distance = ahead.atSolution ? `The ${which} solution is ${steps} away` : `No solution in the next ${steps}`;
  return `${distance}, ${time}. “Next solution” skips ahead.`;
}

function drawVerdict(session, stepsASecond) {
  const { board, search, pairs, isSolution } = session.state;
  const lines = board.piece === "queen" ? "row, column or diagonal" : "row or column";
  document.title = $("title").textContent = `${several(board.n, board.piece)} on ${board.n} × ${board.n}`;
  $("goal").textContent = `The puzzle: place ${several(board.n, board.piece)} so that no two share a ${lines}.`;
  $("status").ariaLive = session.activity ? "off" : "polite";
  $("status").className = isSolution || search?.atSolution ? "good" : pairs.length ? "bad" : "";
  $("status").textContent = verdict(session).trim();
  $("outlook").textContent = outlook(session, stepsASecond);
}

const countsByBoard = new WeakMap();

function drawDepths({ board, search, pairs, isSearching }) {
  $("depths").parentElement.hidden = pairs.length > 0;
  if (pairs.length) {
    $("not-counted").hidden = true;
    $("memory").textContent = "There is nothing to search while pieces attack each other.";
    return;
  }
  if (!countsByBoard.has(board)) countsByBoard.set(board, countBreadthFirst(board));
  const { sizes, peak } = countsByBoard.get(board);
  const depths = board.n - board.pieces.length + 1;
  const added = isSearching ? search.pieces.map(([row, column]) => `row ${row}, col ${column}`) : null;
  const stack = added ? ["your board", ...added] : [];
  const tableRow = (depth) => `<tr><td>${depth}</td><td class="stack">${stack[depth] ?? ""}</td>
    <td class="visited">${number(search?.visited[depth] ?? 0)}</td>
    <td class="boards" style="--share: ${(100 * Number(sizes[depth] ?? 0)) / Number(peak)}%">
      ${depth < sizes.length ? number(sizes[depth]) : "not counted"}</td></tr>`;
  $("depths").innerHTML = range(depths).map(tableRow).join("");

  const allCounted = sizes.length === depths;
  const now = isSearching ? ` It holds ${stack.length} now.` : "";
  $("not-counted").hidden = allCounted;
  $("memory").textContent =
    `A depth-first stack never holds more than ${several(depths, "board")} here.${now} ` +
    `A breadth-first queue would peak at ${number(peak)}${allCounted ? "" : " or more"}.`;
}
