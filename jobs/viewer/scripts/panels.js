// What the page says: the verdict, what lies ahead of the search, and the table of depths.

const QUICK_SEARCH = 1_000; // steps: enough to finish the smallest boards, and few enough to take at every drawing

// Whatever pieces the user places, as with 2 or 3 queens.
function isPlainlyUnsolvable(board) {
  return new Search({ ...board, pieces: [] }).advance(QUICK_SEARCH, true).finished;
}

// A board that breaks the puzzle's rules is never called a solution.
const goalOf = ({ isOffPuzzle }) => (isOffPuzzle ? "complete board" : "solution");

function lastMove(search) {
  if (search.wentBack) return `Went back to row ${search.rows[search.depth].row}.`;
  return `Placed ${squareName(search.pieces.at(-1))}.`;
}

// The lines that say how far the user or the search has come.
function progress({ state, activity }) {
  const { board, search, pairs, isComplete, isOffPuzzle, isRestoring } = state;
  const complete = isOffPuzzle ? "Complete, but not the puzzle." : "A solution.";
  if (!search) {
    const conflicts = pairs.length ? plural(pairs.length, "attacking pair") : "no conflict";
    const placed = `${board.pieces.length} of ${plural(board.n, board.piece)}, ${conflicts}.`;
    return isComplete ? [complete, placed] : [placed];
  }
  const found = `${plural(search.solutions, goalOf(state))} found.`;
  if (search.finished) return ["The search is finished.", search.solutions ? found : `There is no ${goalOf(state)} from here.`];
  if (isRestoring) return [activity ? "Restoring the search…" : "Restoring is paused.", found];
  if (activity === "skipping") return ["Searching…", found];
  return [isComplete ? complete : lastMove(search), found];
}

// Why the board cannot become a solution, or "".
function obstacle(state) {
  if (state.isOffPuzzle) return `Unlike this board, the puzzle ${state.brokenRule}.`;
  if (GIVENS_ATTACK) return "The givens attack each other, so the puzzle has no solution.";
  if (!state.search && !state.hidesHints && isPlainlyUnsolvable(state.board)) return "This board has no solution.";
  return "";
}

function outlook({ state, activity }, stepsASecond) {
  const { search, pairs, canSearch, hidesHints, isRestoring, savedSteps } = state;
  if (pairs.length) return "The search cannot start while pieces attack each other.";
  if (!canSearch) return "Take some pieces away, and the search will go on from the rest.";
  if (hidesHints) return "For a hint, press Step. The search tells whether a solution lies ahead.";
  if (search?.finished) return `It took ${plural(search.steps, "step")}.`;
  if (isRestoring) return `${withCommas(search.steps)} of ${plural(savedSteps, "step")}. “End search” gives it up.`;
  if (activity === "skipping") return `${plural(search.steps, "step")} so far. Pause stops it.`;

  const ahead = state.lookAhead();
  const steps = plural(ahead.steps, "step");
  const time = `about ${duration(ahead.steps / stepsASecond)} at this speed`;
  const goal = goalOf(state);
  const which = search?.solutions ? "next" : "first";
  if (ahead.finished) return `No ${goal} lies ahead. The search ends in ${steps}, ${time}.`;
  const distance = ahead.atSolution ? `The ${which} ${goal} is ${steps} away` : `No ${goal} in the next ${steps}`;
  return `${distance}, ${time}.`;
}

function drawVerdict(session, stepsASecond) {
  const { board, pairs, isSolution, isOffPuzzle } = session.state;
  const lines = board.piece === "queen" ? "row, column or diagonal" : "row or column";
  const heading = IS_PUZZLE && !isOffPuzzle ? "Puzzle: " : "";
  document.title = $("title").textContent = `${heading}${plural(board.n, board.piece)} on ${board.n} × ${board.n}`;
  $("goal").textContent = `Place ${plural(board.n, board.piece)} so that no two share a ${lines}.`;
  $("status").ariaLive = session.activity ? "off" : "polite";
  $("status").className = isSolution ? "good" : pairs.length ? "bad" : "";
  setText("status", [...progress(session), obstacle(session.state)].join("\n").trim());
  $("outlook").textContent = outlook(session, stepsASecond);
}

// On paper there are no controls to explain the marks, and the grid is that of the picture beside it.
function drawForPrint({ board, search, shown, isOffPuzzle }) {
  const legend = [
    $("goal").textContent,
    IS_PUZZLE && !isOffPuzzle && "A frame marks what the puzzle gives.",
    board.blocked.length && "A cross marks a blocked square.",
    search?.pieces.length && `The search placed the blue ${board.piece}s.`,
  ];
  $("legend").textContent = legend.filter(Boolean).join(" ");
  $("printed-text").textContent = gridText(shown);
}

const countsByBoard = new WeakMap();

function breadthFirstCounts(board) {
  if (!countsByBoard.has(board)) countsByBoard.set(board, countBreadthFirst(board));
  return countsByBoard.get(board);
}

// Compares the memory of the two searches. `counts` is null while hints are hidden.
function memoryText(depths, stack, counts) {
  const now = stack.length ? ` It holds ${stack.length} now.` : "";
  const depthFirst = `A depth-first stack never holds more than ${plural(depths, "board")} here.${now}`;
  if (!counts) return `${depthFirst} Start the search to compare a breadth-first queue.`;
  if (counts.peak <= depths) return "This search is too small for its memory to matter. Try a larger or an emptier board.";
  const orMore = counts.sizes.length < depths ? " or more" : "";
  return `${depthFirst} A breadth-first queue would peak at ${rounded(counts.peak)}${orMore}.`;
}

const countMarkup = (count) => `<data value="${count}" title="${withCommas(count)}">${rounded(count)}</data>`;

function boardsCell(counts, depth) {
  if (!counts) return "<td>?</td>";
  if (depth >= counts.sizes.length) return "<td>not counted</td>";
  const percent = (100 * Number(counts.sizes[depth])) / Number(counts.peak);
  return `<td class="boards" style="--share: ${percent}%">${countMarkup(counts.sizes[depth])}</td>`;
}

function drawDepths({ board, search, pairs, hidesHints, isSearching }) {
  $("depth-first").classList.toggle("hides-hints", hidesHints);
  $("depths").parentElement.hidden = $("table-key").hidden = pairs.length > 0;
  if (pairs.length) {
    $("memory").textContent = "There is nothing to search while pieces attack each other.";
    return;
  }
  const counts = hidesHints ? null : breadthFirstCounts(board);
  const depths = board.n - board.pieces.length + 1;
  const stack = isSearching ? ["your board", ...search.pieces.map(([row, column]) => `(${row}, ${column})`)] : [];
  const tableRow = (depth) => `<tr><td>${depth}</td><td class="stack">${stack[depth] ?? ""}</td>
    <td class="visited">${countMarkup(search?.visited[depth] ?? 0)}</td>${boardsCell(counts, depth)}</tr>`;
  $("depths").innerHTML = range(depths).map(tableRow).join("");
  $("not-counted").hidden = !counts || counts.sizes.length === depths;
  $("memory").textContent = memoryText(depths, stack, counts);
}
