// Joins the controls to the session, and the session to what is drawn.

const session = new Session(draw);
const boardView = new BoardView(action(chooseSquare));

const settings = () => ({
  stepsASecond: 2 ** $("speed").valueAsNumber,
  pauseAtSolutions: $("pause-at-solutions").checked,
});

// The address bar is written only when the board or the search changes, so a faulty link stays there to be corrected.
let savedAddress = null;

function saveAddress() {
  if (session.state.address === savedAddress) return;
  savedAddress = session.state.address;
  showAddress(savedAddress);
}

function loadAddress(url) {
  session.pause();
  explainFaults("notice", "The address was not loaded", () => {
    const { board, steps } = readAddress(new URL(url).hash);
    session.restore(board, steps);
  });
  savedAddress = session.state.address;
}

function drawControls() {
  const { address, board, canSearch, isSearching, isRestoring, isOffPuzzle, shown } = session.state;
  const usable = {
    play: canSearch,
    step: canSearch && !isRestoring,
    skip: canSearch && !isRestoring,
    undo: session.past.length > 0,
    redo: session.future.length > 0,
    clear: shown.pieces.length > session.lockedGivens.pieces.length,
    unblock: board.blocked.length > session.lockedGivens.blocked.length,
    keep: isSearching,
    end: isSearching,
    back: address !== addressOf(START, 0) || !session.isLocked,
    lock: !isOffPuzzle,
  };
  // Unlike `disabled`, this leaves the keyboard's focus where it is.
  for (const [id, isUsable] of Object.entries(usable)) $(id).ariaDisabled = !isUsable;
  setText("play", session.activity ? "Pause" : "Play");
  $("lock").checked = session.isLocked;
  setText("text", gridText(board));
  $("pace").textContent = $("speed").ariaValueText = `${plural(settings().stepsASecond, "step")} a second`;
}

// Apart from `draw`, which would undo a choice that is being made while the search plays.
function drawMenus() {
  $("size").value = session.state.board.n;
  $("piece").value = session.state.board.piece;
}

function draw() {
  boardView.draw(session.state);
  drawVerdict(session, settings().stepsASecond);
  drawDepths(session.state);
  drawForPrint(session.state);
  drawControls();
  if (!session.activity) saveAddress();
}

// Adds a sentence to the notice beside the board.
function notify(sentence) {
  $("notice").textContent = `${$("notice").textContent} ${sentence}`.trim();
}

const SECONDS_AFLOAT = 8; // for which a notice may cover other things. It then goes back to its own place.
let floatTimer = null; // while it may

// Keeps a new notice in view, without scrolling away from the control that is in use.
function placeNotice() {
  const { top, bottom } = $("messages").getBoundingClientRect();
  const isFocusHigh = document.activeElement.getBoundingClientRect().top < innerHeight / 2;
  if (floatTimer === null || (top >= 0 && bottom <= innerHeight)) delete $("notice").dataset.edge;
  else $("notice").dataset.edge = isFocusHigh ? "bottom" : "top";
}

function floatNotice() {
  clearTimeout(floatTimer);
  floatTimer = setTimeout(() => {
    floatTimer = null;
    placeNotice();
  }, 1000 * SECONDS_AFLOAT);
  placeNotice();
}

// Such as "2 given queens and 1 blocked square", or "" if there are none.
function inWords({ pieces, blocked }, piece) {
  const own = missingFrom(START, { pieces, blocked });
  const counts = {
    [`given ${piece}`]: pieces.length - own.pieces.length,
    [piece]: own.pieces.length,
    "given blocked square": blocked.length - own.blocked.length,
    "blocked square": own.blocked.length,
  };
  const phrases = Object.entries(counts).filter(([, count]) => count).map(([thing, count]) => plural(count, thing));
  return new Intl.ListFormat("en-GB").format(phrases);
}

// Says what an action took off the board. `button` reverses the action.
function reportLosses(before, after, button) {
  const lost = missingFrom(after, before);
  const count = lost.pieces.length + lost.blocked.length;
  if (count) notify(`Removed ${inWords(lost, before.piece)}. ${button} brings ${count === 1 ? "it" : "them"} back.`);
}

// Says which givens a pasted board gained: those that were there before it, and those that were not.
function reportGains(before, pasted, after) {
  const gained = missingFrom(pasted, after);
  const added = missingFrom(before, gained);
  for (const [verb, squares] of [["Kept", missingFrom(added, gained)], ["Added", added]]) {
    const words = inWords(squares, after.piece);
    if (words) notify(`${verb} ${words}.`);
  }
}

// Wraps all that the user does. The last messages go, a refusal or a loss is reported, and the page is drawn.
function action(work) {
  return (argument) => {
    for (const id of ["notice", "copied", "refusal"]) $(id).textContent = "";
    const { state } = session;
    const before = state.shown;
    explainFaults("notice", "Not changed", () => work(argument));
    const wasUndo = session.future.at(-1) === state;
    // A step of the search stays in the same state, so a piece that it takes back is no loss.
    if (session.state !== state) reportLosses(before, session.state.shown, wasUndo ? "Redo" : "Undo");
    drawMenus();
    draw();
    floatNotice();
  };
}

// Runs `read`, and on bad input shows why in the element `id`.
function explainFaults(id, opening, read) {
  try {
    read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    $(id).textContent = `${opening}: ${error.message}`;
  }
}

function chooseSquare(square) {
  const { board, isSearching, isRestoring } = session.state;
  if (isSearching) {
    if (!isRestoring) session.pause();
    const doing = isRestoring ? "being restored" : "paused";
    notify(`The search is ${doing}. To move pieces, choose “Edit this board” or “End search”.`);
  } else if ($("blocking").checked) {
    session.edit(toggled(board, "blocked", square));
  } else if (includes(except(board.blocked, session.lockedGivens.blocked), square)) {
    notify("That square is blocked. To open it, tick “Block squares” and choose it again.");
  } else {
    session.edit(toggled(board, "pieces", square));
  }
}

// For Play, Step and Next solution, which begin a new search once the last one has finished.
function searching(work) {
  return () => {
    if (session.state.search?.finished) notify("The search had finished, so it has started again.");
    work();
  };
}

// A refusal stays beside the box, where the text can be corrected. Otherwise the page and the focus go up to the verdict.
function loadPasted() {
  explainFaults("refusal", "Not loaded", () => {
    const base = $("base").value === "" ? null : Number($("base").value);
    const { board, notation } = readBoard($("pasted").value, session.state.board.piece, base);
    const before = session.state.board;
    session.edit(withGivens(board, session.isLocked));
    notify(`Read as ${notation}: ${plural(board.pieces.length, board.piece)} on ${board.n} × ${board.n}.`);
    reportGains(before, board, session.state.board);
    $("status").focus();
  });
  if ($("refusal").textContent) $("refusal").scrollIntoView({ block: "nearest" });
  else scrollTo(0, 0);
}

function copyText() {
  getSelection().selectAllChildren($("text"));
  const { board, isSearching } = session.state;
  const copied = isSearching ? "Copied, without the search's pieces." : "Copied.";
  // navigator.clipboard is missing where the page is served over plain HTTP.
  const outcome = document.execCommand("copy") ? copied : "Selected. Copy it with your keyboard.";
  const showsNoRook = board.piece === "rook" && board.pieces.length === 0;
  $("copied").textContent = showsNoRook ? `${outcome} It shows no rook, so give the commands --piece rook.` : outcome;
}

function backToPuzzle() {
  const [before, wasLocked] = [session.state.board, session.isLocked];
  session.backToPuzzle();
  const putBack = inWords(missingFrom(before, START), START.piece);
  if (putBack) notify(`Put back ${putBack}.`);
  if (!wasLocked) notify("The givens are locked again.");
}

const BUTTONS = {
  play: searching(() => (session.activity ? session.pause() : session.play(settings))),
  step: searching(() => session.step()),
  skip: searching(() => session.skip()),
  undo: () => session.undo(),
  redo: () => session.redo(),
  keep: () => session.edit(session.state.shown),
  end: () => session.edit(session.state.board),
  clear: () => session.edit({ ...session.state.board, pieces: session.lockedGivens.pieces }),
  unblock: () => session.edit({ ...session.state.board, blocked: session.lockedGivens.blocked }),
  back: backToPuzzle,
  load: loadPasted,
  copy: copyText,
  print: () => print(),
};
for (const [id, work] of Object.entries(BUTTONS)) {
  $(id).onclick = () => {
    if ($(id).ariaDisabled !== "true") action(work)();
  };
}
$("size").append(...range(LARGEST_VIEW).map((i) => new Option(i + 1)));
$("size").onchange = action(() => session.resize(Number($("size").value)));
$("piece").onchange = action(() => session.edit({ ...session.state.board, piece: $("piece").value }));
$("lock").onclick = (event) => {
  if ($("lock").ariaDisabled === "true") event.preventDefault();
};
$("lock").onchange = action(() => (session.wantsLock = $("lock").checked));
$("puzzle").hidden = !IS_PUZZLE;
$("speed").oninput = draw;
$("most-held").textContent = withCommas(MOST_HELD);

addEventListener("keydown", (event) => {
  const isUndoKey = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
  if (!isUndoKey || event.target === $("pasted")) return;
  event.preventDefault();
  $(event.shiftKey ? "redo" : "undo").click();
});
addEventListener("scroll", placeNotice);
addEventListener("hashchange", action((event) => loadAddress(event.newURL)));
// Browsers limit how often an address may change, so a running search is not saved at every step.
setInterval(saveAddress, 1000);

loadAddress(location.href);
session.past = []; // opening a link is not a change to undo
drawMenus();
draw();
