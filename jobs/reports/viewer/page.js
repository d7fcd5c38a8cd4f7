const { n, queues, outlines } = SETUP;
const $ = (id) => document.getElementById(id);
const range = (length) => [...Array(length).keys()];
const several = (count, thing) => `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

let pieces = []; // [row, column]; during a search, its stack
let search = null;
let timer = null;

function attack([row, column], [otherRow, otherColumn]) {
  const diagonal = Math.abs(row - otherRow) === Math.abs(column - otherColumn);
  return row === otherRow || column === otherColumn || (diagonal && $("piece").value === "queen");
}

// One move of the search: fill the next row with its next safe square, or else take a piece back.
function step() {
  if (!search || search.finished) {
    pieces = [];
    search = { nextColumn: 0, visited: [1, ...Array(n).fill(0)], finished: false, move: "" };
  }
  const row = pieces.length;
  const safe = (column) => column >= search.nextColumn && !pieces.some((piece) => attack(piece, [row, column]));
  const column = row < n ? range(n).find(safe) : undefined;
  if (column !== undefined) {
    pieces.push([row, column]);
    search.visited[row + 1] += 1;
    search.nextColumn = 0;
    search.move = row + 1 === n ? "A solution." : `Placed row ${row}, column ${column}.`;
  } else if (row > 0) {
    search.nextColumn = pieces.pop()[1] + 1;
    search.move = `Went back to row ${row - 1}.`;
  } else {
    search.finished = true;
    search.move = "The search is finished.";
  }
}

function pause() {
  clearTimeout(timer);
  timer = null;
}

function play() {
  const stepsASecond = 2 ** $("speed").valueAsNumber;
  const steps = Math.ceil(stepsASecond / 32);
  timer = setTimeout(play, (1000 * steps) / stepsASecond);
  for (let i = 0; i < steps && timer; i++) {
    step();
    if (search.finished || (pieces.length === n && $("pause-at-solutions").checked)) pause();
  }
  draw();
}

function edit(newPieces) {
  pause();
  [pieces, search] = [newPieces, null];
  draw();
}

function toggle(row, column) {
  const others = pieces.filter(([r, c]) => r !== row || c !== column);
  edit(others.length < pieces.length ? others : [...pieces, [row, column]]);
}

function drawBoard(piece) {
  const pairs = pieces.flatMap((a, i) => pieces.slice(i + 1).filter((b) => attack(a, b)).map((b) => [a, b]));
  const [occupied, attacked] = [pieces, pairs.flat()].map((list) => new Set(list.map(([r, c]) => r * n + c)));
  squares.forEach((square, i) => {
    square.classList.toggle("occupied", occupied.has(i));
    square.classList.toggle("attacked", attacked.has(i));
    const content = occupied.has(i) ? piece + (attacked.has(i) ? ", attacked" : "") : "empty";
    square.ariaLabel = `row ${Math.floor(i / n)}, column ${i % n}: ${content}`;
    if (occupied.has(i)) square.querySelector("path").setAttribute("d", outlines[piece]);
  });
  $("attacks").innerHTML = pairs.map(([[r, c], [s, d]]) => `<path d="M${c}.5 ${r}.5L${d}.5 ${s}.5"/>`).join("");

  const solved = pieces.length === n && pairs.length === 0;
  const conflicts = pairs.length ? several(pairs.length, "attacking pair") : "no conflict";
  $("board").classList.toggle("solved", solved);
  $("status").ariaLive = timer ? "off" : "polite";
  $("status").textContent = search
    ? `${search.move} ${several(search.visited[n], "solution")} found.`
    : `${solved ? "A solution: " : ""}${pieces.length} of ${several(n, piece)}, ${conflicts}.`;
}

function drawDepths(piece) {
  const queue = queues[piece];
  const sizes = queue.map((text) => Number(text.replaceAll(",", "")));
  const depth = search && !search.finished ? pieces.length : -1;
  $("depths").innerHTML = range(n + 1)
    .map((d) => {
      const held = d > depth ? "" : d ? `column ${pieces[d - 1][1]}` : "empty board";
      const share = (100 * (sizes[d] ?? 0)) / Math.max(...sizes);
      return `<tr class="${d <= depth ? "held" : ""} ${d === depth ? "current" : ""}"><td>${d}</td>
        <td class="stack">${held}</td><td class="visited">${search ? search.visited[d].toLocaleString("en") : ""}</td>
        <td class="queue" style="--share: ${share}%">${queue[d] ?? "not counted"}</td></tr>`;
    })
    .join("");
  const widest = queue[sizes.indexOf(Math.max(...sizes))] + (queue.length <= n ? " or more" : "");
  $("memory").textContent =
    depth < 0
      ? `The stack never holds more than ${n + 1} boards. A queue would hold ${widest}.`
      : `At depth ${depth} the stack holds ${several(depth + 1, "board")}. A queue would hold ${queue[depth] ?? "too many to count here"}.`;
}

function draw() {
  const piece = $("piece").value;
  document.title = $("title").textContent = `${several(n, piece)} on a board of ${n} \u00d7 ${n}`;
  $("play").textContent = timer ? "Pause" : "Play";
  drawBoard(piece);
  drawDepths(piece);
}

// The board is one tab stop; the arrow keys move within it.
function focusSquare(row, column) {
  if (Math.min(row, column) < 0 || Math.max(row, column) >= n) return;
  squares.forEach((square, i) => (square.tabIndex = i === row * n + column ? 0 : -1));
  squares[row * n + column].focus();
}

const squareHtml = (row, column) =>
  `<div role="gridcell" class="square ${(row + column) % 2 ? "dark" : ""}" tabindex="${row + column ? -1 : 0}">
    <svg viewBox="0 0 1 1" aria-hidden="true"><path/></svg></div>`;
$("board").style.setProperty("--n", n);
$("board").innerHTML = range(n)
  .map((row) => `<div role="row">${range(n).map((column) => squareHtml(row, column)).join("")}</div>`)
  .join("");
$("attacks").setAttribute("viewBox", `0 0 ${n} ${n}`);
const squares = [...document.querySelectorAll(".square")];

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
squares.forEach((square, i) => {
  const [row, column] = [Math.floor(i / n), i % n];
  square.onclick = () => {
    focusSquare(row, column);
    toggle(row, column);
  };
  square.onkeydown = (event) => {
    if (event.key in ARROWS) focusSquare(row + ARROWS[event.key][0], column + ARROWS[event.key][1]);
    else if (event.key === " " || event.key === "Enter") toggle(row, column);
    else return;
    event.preventDefault();
  };
});
$("piece").value = SETUP.piece;
$("piece").onchange = () => edit(pieces);
$("clear").onclick = () => edit([]);
$("play").onclick = () => {
  (timer ? pause : play)();
  draw();
};
$("step").onclick = () => {
  pause();
  step();
  draw();
};
draw();
