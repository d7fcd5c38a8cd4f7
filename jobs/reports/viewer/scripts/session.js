// The user's work: the board, the search that goes on from it, and every earlier state for Undo.

const STEPS_AT_ONCE = 1_000_000; // few enough that the page stays responsive
const STEPS_FORESEEN = 1_000_000;
const FRAMES_A_SECOND = 32;

// One board of the user's, with its search if one was begun.
class State {
  #scout = null;

  constructor(board, search = null) {
    this.board = board;
    this.search = search;
    this.pairs = attackingPairs(board);
    this.isSolution = board.pieces.length === board.n && this.pairs.length === 0;
    this.canSearch = !this.isSolution && this.pairs.length === 0;
  }

  get isSearching() {
    return this.search !== null && !this.search.finished;
  }

  // The user's pieces and the search's together.
  get shown() {
    return { ...this.board, pieces: [...this.board.pieces, ...(this.search?.pieces ?? [])] };
  }

  // A second search runs ahead, to the next solution, the end, or STEPS_FORESEEN further on.
  lookAhead() {
    const steps = this.search?.steps ?? 0;
    if (!this.#scout || this.#scout.steps <= steps) {
      this.#scout = (this.search?.copy() ?? new Search(this.board)).advance(STEPS_FORESEEN, true);
    }
    const { atSolution, finished } = this.#scout;
    return { steps: this.#scout.steps - steps, atSolution, finished };
  }
}

class Session {
  state = new State(START);
  past = [];
  future = [];
  activity = null; // "playing", "skipping" or "replaying"
  #timer = null;
  #replayTo = 0;

  constructor(onChange) {
    this.onChange = onChange;
  }

  get steps() {
    return this.activity === "replaying" ? this.#replayTo : (this.state.search?.steps ?? 0);
  }

  pause() {
    clearTimeout(this.#timer);
    this.activity = null;
  }

  edit(board, search = null) {
    this.pause();
    this.past.push(this.state);
    this.future = [];
    this.state = new State(board, search);
  }

  // Typing 12 in the menu of sizes passes through 1, so a run of resizings all start from the same board.
  resize(n) {
    const original = this.state.beforeResizing ?? this.state.board;
    this.edit(resized(original, n));
    this.state.beforeResizing = original;
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  restore(board, steps) {
    this.edit(board);
    if (!steps || !this.state.canSearch) return;
    const search = (this.state.search = new Search(board));
    this.#replayTo = steps;
    this.#repeat("replaying", () => {
      search.advance(Math.min(steps - search.steps, STEPS_AT_ONCE), false);
      return { done: search.steps === steps };
    });
  }

  step() {
    this.#search().step();
  }

  skip() {
    const search = this.#search();
    this.#repeat("skipping", () => ({ done: search.advance(STEPS_AT_ONCE, true).atSolution }));
  }

  // `settings` is asked again at every frame.
  play(settings) {
    const search = this.#search();
    this.#repeat("playing", () => {
      const { stepsASecond, pauseAtSolutions } = settings();
      const steps = Math.ceil(stepsASecond / FRAMES_A_SECOND);
      search.advance(steps, pauseAtSolutions);
      return { done: pauseAtSolutions && search.atSolution, wait: (1000 * steps) / stepsASecond };
    });
  }

  #travel(from, to) {
    if (from.length === 0) return;
    this.pause();
    to.push(this.state);
    this.state = from.pop();
  }

  // The search in progress, paused, or else a new one.
  #search() {
    this.pause();
    if (!this.state.isSearching) this.edit(this.state.board, new Search(this.state.board));
    return this.state.search;
  }

  #repeat(activity, work) {
    const { done, wait = 0 } = work();
    this.activity = done || this.state.search.finished ? null : activity;
    if (!this.activity) return;
    this.#timer = setTimeout(() => {
      this.#repeat(activity, work);
      this.onChange();
    }, wait);
  }
}
