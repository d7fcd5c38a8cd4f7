// Draws the board, and turns clicks and keys on it into squares.

const $ = (id) => document.getElementById(id);

// Text that is left alone keeps its selection, and a screen reader does not read it out again.
function setText(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

const CROSS = "M.3 .3L.7 .7M.7 .3L.3 .7";
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

class BoardView {
  #n = 0;
  #cells = [];

  constructor(onChoose) {
    const squareOf = (event) => {
      const index = this.#cells.indexOf(event.target.closest(".square"));
      return index < 0 ? null : this.#square(index);
    };
    $("board").onclick = (event) => {
      const square = squareOf(event);
      if (!square) return; // a drag from one square to another
      this.#focus(square);
      onChoose(square);
    };
    $("board").onkeydown = (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      const square = squareOf(event);
      if (event.key in ARROWS) this.#focus(square.map((index, axis) => index + ARROWS[event.key][axis]));
      else if (event.key === " " || event.key === "Enter") onChoose(square);
      else return;
      event.preventDefault();
    };
  }

  draw({ board, search, pairs, isSolution, isOffPuzzle }) {
    if (board.n !== this.#n) this.#build(board.n);
    const contents = [];
    const fill = (squares, classes, label, outline) => {
      for (const square of squares) contents[this.#index(square)] = { classes, label, outline };
    };
    const { piece } = board;
    fill(board.blocked, "blocked", "blocked", CROSS);
    fill(board.pieces, "occupied", piece, OUTLINES[piece]);
    fill(pairs.flat(), "occupied attacked", `${piece}, attacked`, OUTLINES[piece]);
    fill(search?.pieces ?? [], "occupied added", `${piece}, placed by the search`, OUTLINES[piece]);
    const givens = new Set(isOffPuzzle ? [] : [...START.pieces, ...START.blocked].map((square) => this.#index(square)));

    this.#cells.forEach((cell, index) => {
      const { classes = "", label = "empty", outline = "" } = contents[index] ?? {};
      const [row, column] = this.#square(index);
      const fullLabel = `${squareName([row, column])}: ${givens.has(index) ? "given, " : ""}${label}`;
      if (cell.ariaLabel === fullLabel) return;
      cell.ariaLabel = fullLabel;
      cell.className = `square ${(row + column) % 2 ? "dark" : ""} ${classes}`;
      cell.classList.toggle("given", givens.has(index));
      cell.querySelector("path").setAttribute("d", outline);
    });
    const center = ([row, column]) => `${column + 0.5} ${row + 0.5}`;
    const line = ([from, to]) => `<path d="M${center(from)}L${center(to)}"/>`;
    $("attacks").innerHTML = pairs.slice(0, MOST_ATTACKS_DRAWN).map(line).join("");
    $("frame").classList.toggle("solved", isSolution);
  }

  #index([row, column]) {
    return row * this.#n + column;
  }

  #square(index) {
    return [Math.floor(index / this.#n), index % this.#n];
  }

  #build(n) {
    const focused = this.#cells.indexOf(document.activeElement);
    const nearest = focused < 0 ? null : this.#square(focused).map((index) => Math.min(index, n - 1));
    const drawing = `<svg viewBox="0 0 1 1" aria-hidden="true"><rect x=".07" y=".07" width=".86" height=".86" rx=".1"/><path/></svg>`;
    const cell = `<div role="gridcell" class="square" tabindex="-1">${drawing}</div>`;
    $("board").innerHTML = `<div role="row">${cell.repeat(n)}</div>`.repeat(n);
    const number = (index) => `<div class="number"><span>${index}</span></div>`;
    $("row-numbers").innerHTML = $("column-numbers").innerHTML = range(n).map(number).join("");
    $("diagram").style.setProperty("--n", n);
    $("attacks").setAttribute("viewBox", `0 0 ${n} ${n}`);
    this.#n = n;
    this.#cells = [...$("board").querySelectorAll(".square")];
    this.#cells[0].tabIndex = 0;
    if (nearest) this.#focus(nearest);
  }

  // The board is one tab stop; the arrow keys move within it.
  #focus(square) {
    if (!isOnBoard(this.#n, square)) return;
    const cell = this.#cells[this.#index(square)];
    $("board").querySelector('[tabindex="0"]').tabIndex = -1;
    cell.tabIndex = 0;
    cell.focus();
  }
}
