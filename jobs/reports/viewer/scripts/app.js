// Joins the controls to the session, and the session to what is drawn.

const session = new Session(draw);
const boardView = new BoardView(action(chooseSquare));

const settings = () => ({
  stepsASecond: 2 ** $("speed").valueAsNumber,
  pauseAtSolutions: $("pause-at-solutions").checked,
});
const saveAddress = () => keepInAddress(session.state.board, session.steps);

function drawControls() {
  const { board, canSearch, isSearching, shown } = session.state;
  const usable = {
    play: canSearch,
    step: canSearch,
    skip: canSearch,
    undo: session.past.length > 0,
    redo: session.future.length > 0,
    clear: shown.pieces.length + board.blocked.length > 0,
    keep: isSearching,
    end: isSearching,
  };
  // Unlike `disabled`, this leaves the keyboard's focus where it is.
  for (const [id, isUsable] of Object.entries(usable)) $(id).ariaDisabled = !isUsable;
  setText("play", session.activity ? "Pause" : "Play");
  setText("clear", shown.pieces.length === 0 && board.blocked.length > 0 ? "Unblock all" : "Clear");
  setText("text", gridText(shown));
  $("pace").textContent = $("speed").ariaValueText = `${several(settings().stepsASecond, "step")} a second`;
  $("rook-option").hidden = board.piece !== "rook";
}

// Text that is left alone keeps its selection.
function setText(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

function draw() {
  boardView.draw(session.state);
  drawVerdict(session, settings().stepsASecond);
  drawDepths(session.state);
  drawControls();
  if (!session.activity) saveAddress();
}

// Wraps something that the user does: the last messages go, and the page is drawn afterwards.
function action(work) {
  return (argument) => {
    for (const id of ["notice", "copied", "loaded"]) $(id).textContent = "";
    work(argument);
    $("size").value = session.state.board.n;
    $("piece").value = session.state.board.piece;
    draw();
  };
}

// Runs `read`, and on bad input shows why in the element `id`.
function explainFaults(id, opening, read) {
  try {
    read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    $(id).className = "bad";
    $(id).textContent = `${opening}: ${error.message}`;
  }
}

function chooseSquare(square) {
  const { board, isSearching } = session.state;
  if (isSearching) {
    session.pause();
    $("notice").textContent = "The search is paused. To move pieces, choose “Edit this board” or “End search”.";
  } else if ($("blocking").checked) {
    session.edit(toggled(board, "blocked", square));
  } else if (includes(board.blocked, square)) {
    $("notice").textContent = "That square is blocked. To open it, tick “Block squares” and choose it again.";
  } else {
    session.edit(toggled(board, "pieces", square));
  }
}

function clear() {
  const { shown } = session.state;
  session.edit({ ...shown, pieces: [], blocked: shown.pieces.length ? shown.blocked : [] });
}

function loadPasted() {
  explainFaults("loaded", "Not loaded", () => {
    const base = $("base").value === "" ? null : Number($("base").value);
    const { board, notation } = readBoard($("pasted").value, session.state.board.piece, base);
    session.edit(board);
    $("loaded").className = "good";
    $("loaded").textContent = `Read as ${notation}: ${several(board.pieces.length, board.piece)} on ${board.n} × ${board.n}.`;
    $("diagram").scrollIntoView({ block: "nearest" });
  });
}

function loadAddress(url) {
  explainFaults("notice", "The address was not loaded", () => {
    const { board, steps } = readAddress(new URL(url).hash);
    session.restore(board, steps);
  });
}

function copyText() {
  getSelection().selectAllChildren($("text"));
  // navigator.clipboard is missing where the page is served over plain HTTP.
  $("copied").textContent = document.execCommand("copy") ? "Copied." : "Selected. Copy it with your keyboard.";
}

const BUTTONS = {
  play: () => (session.activity ? session.pause() : session.play(settings)),
  step: () => session.step(),
  skip: () => session.skip(),
  undo: () => session.undo(),
  redo: () => session.redo(),
  keep: () => session.edit(session.state.shown),
  end: () => session.edit(session.state.board),
  clear,
  load: loadPasted,
  copy: copyText,
  print: () => print(),
};
for (const [id, work] of Object.entries(BUTTONS)) {
  $(id).onclick = () => $(id).ariaDisabled === "true" || action(work)();
}
$("size").append(...range(LARGEST_VIEW).map((i) => new Option(i + 1)));
$("size").onchange = action(() => session.resize(Number($("size").value)));
$("piece").onchange = action(() => session.edit({ ...session.state.board, piece: $("piece").value }));
$("speed").oninput = draw;
$("most-held").textContent = number(MOST_HELD);

addEventListener("keydown", (event) => {
  const isUndoKey = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
  if (!isUndoKey || event.target === $("pasted")) return;
  event.preventDefault();
  $(event.shiftKey ? "redo" : "undo").click();
});
addEventListener("hashchange", action((event) => loadAddress(event.newURL)));
// Browsers limit how often an address may change, so a running search is not saved at every step.
setInterval(saveAddress, 1000);

action(() => {
  loadAddress(location.href);
  session.past = [];
})();
