// What the page says: the verdict, what lies ahead of the search, and the table of depths.

const QUICK_SEARCH = 1_000; // steps

// Whatever pieces the user places, as with 2 or 3 queens.
function isPlainlyUnsolvable(board) {
  return new Search({ ...board, pieces: [] }).advance(QUICK_SEARCH, true).finished;
}

function lastMove(search) {
  if (search.wentBack) return `Went back to row ${search.rows[search.depth].row}.`;
  return `Placed ${squareName(search.pieces.at(-1))}.`;
}

// Two lines. A board that breaks the puzzle's rules is never called a solution.
function verdict({ state, activity }) {
  const { board, search, pairs, isComplete, isOffPuzzle, isRestoring } = state;
  const complete = isOffPuzzle ? "Complete, but not the puzzle." : "A solution.";
  const impossible = isPlainlyUnsolvable(board) ? "This board has no solution." : "";
  if (!search) {
    const conflicts = pairs.length ? several(pairs.length, "attacking pair") : "no conflict";
    const placed = `${board.pieces.length} of ${several(board.n, board.piece)}, ${conflicts}.`;
    return isComplete ? [complete, placed] : [placed, isOffPuzzle ? "This is not the puzzle." : impossible];
  }
  const found = isOffPuzzle ? `Not the puzzle: ${number(search.solutions)} found.` : `${several(search.solutions, "solution")} found.`;
  const none = impossible || "There is no solution from here.";
  if (search.finished) return ["The search is finished.", search.solutions || isOffPuzzle ? found : none];
  if (isRestoring) return [activity ? "Restoring the search…" : "Restoring is paused.", found];
  if (activity === "skipping") return ["Searching…", found];
  return [isComplete ? complete : lastMove(search), found];
}

function outlook({ state, activity }, stepsASecond) {
  const { search, pairs, canSearch, isOffPuzzle, isRestoring, savedSteps } = state;
  if (pairs.length) return "The search cannot start while pieces attack each other.";
  if (!canSearch) return "Take some pieces away, and the search will go on from the rest.";
  if (search?.finished) return `It took ${several(search.steps, "step")}.`;
  if (isRestoring) return `${number(search.steps)} of ${several(savedSteps, "step")}. “End search” gives it up.`;
  if (activity === "skipping") return `${several(search.steps, "step")} so far. Pause stops it.`;

  const ahead = state.lookAhead();
  const [steps, time] = [several(ahead.steps, "step"), `about ${duration(ahead.steps / stepsASecond)} at this speed`];
  const which = search?.solutions ? "next" : "first";
  const goal = isOffPuzzle ? "complete board" : "solution";
  if (ahead.finished) return `No ${goal} lies ahead. The search ends in ${steps}, ${time}.`;
  const distance = ahead.atSolution ? `The ${which} ${goal} is ${steps} away` : `No ${goal} in the next ${steps}`;
  return `${distance}, ${time}.`;
}

function drawVerdict(session, stepsASecond) {
  const { board, pairs, isSolution, isOffPuzzle } = session.state;
  const lines = board.piece === "queen" ? "row, column or diagonal" : "row or column";
  const heading = IS_PUZZLE && !isOffPuzzle ? "Puzzle: " : "";
  document.title = $("title").textContent = `${heading}${several(board.n, board.piece)} on ${board.n} × ${board.n}`;
  $("goal").textContent = `Place ${several(board.n, board.piece)} so that no two share a ${lines}.`;
  $("status").ariaLive = session.activity ? "off" : "polite";
  $("status").className = isSolution ? "good" : pairs.length ? "bad" : "";
  setText("status", verdict(session).join("\n").trim());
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
  const added = isSearching ? search.pieces.map(([row, column]) => `(${row}, ${column})`) : null;
  const stack = added ? ["your board", ...added] : [];
  const count = (value) => `<data value="${value}" title="${number(value)}">${shortNumber(value)}</data>`;
  const tableRow = (depth) => `<tr><td>${depth}</td><td class="stack">${stack[depth] ?? ""}</td>
    <td class="visited">${count(search?.visited[depth] ?? 0)}</td>
    <td class="boards" style="--share: ${(100 * Number(sizes[depth] ?? 0)) / Number(peak)}%">
      ${depth < sizes.length ? count(sizes[depth]) : "not counted"}</td></tr>`;
  $("depths").innerHTML = range(depths).map(tableRow).join("");

  const allCounted = sizes.length === depths;
  const now = isSearching ? ` It holds ${stack.length} now.` : "";
  $("not-counted").hidden = allCounted;
  $("memory").textContent =
    `A depth-first stack never holds more than ${several(depths, "board")} here.${now} ` +
    `A breadth-first queue would peak at ${shortNumber(peak)}${allCounted ? "" : " or more"}.`;
}
