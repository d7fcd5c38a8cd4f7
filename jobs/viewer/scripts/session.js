// The user's work: the board, the search that goes on from it, and every earlier state for Undo.

const STEPS_AT_ONCE = 1_000_000; // few enough that the page stays responsive
const FRAMES_A_SECOND = 32; // a power of two, as the speeds are, so that a frame has a whole number of steps

// One board of the user's, with its search if one was begun.
class State {
  #searchAhead = null;
  beforeResizing = null; // the board from which `Session.resize` made this one

  // `savedSteps` is how far the search had come when its address was saved.
  constructor(board, search = null, savedSteps = 0) {
    this.board = board;
    this.search = search;
    this.savedSteps = savedSteps;
    this.brokenRule = brokenRule(board);
    this.isOffPuzzle = this.brokenRule !== null;
    this.pairs = attackingPairs(board);
    this.canSearch = board.pieces.length < board.n && this.pairs.length === 0;
  }

  // All n pieces are shown, and none attacks another.
  get isComplete() {
    return this.search ? this.search.atSolution : this.board.pieces.length === this.board.n && this.pairs.length === 0;
  }

  get isSolution() {
    return this.isComplete && !this.isOffPuzzle;
  }

  // What lies ahead would give a puzzle's every move away, so it is told only once a search has been asked for.
  get hidesHints() {
    return IS_PUZZLE && !this.isOffPuzzle && !this.search;
  }

  get isSearching() {
    return this.search !== null && !this.search.finished;
  }

  get isRestoring() {
    return this.isSearching && this.search.steps < this.savedSteps;
  }

  // It keeps its place while a restored search catches up.
  get address() {
    return addressOf(this.board, this.isRestoring ? this.savedSteps : (this.search?.steps ?? 0));
  }

  // The user's pieces and the search's together.
  get shown() {
    return { ...this.board, pieces: [...this.board.pieces, ...(this.search?.pieces ?? [])] };
  }

  // A copy of the search runs on to the next solution, to the end, or for STEPS_AT_ONCE. It serves until it is overtaken.
  lookAhead() {
    const steps = this.search?.steps ?? 0;
    if (!this.#searchAhead || this.#searchAhead.steps <= steps) {
      this.#searchAhead = (this.search?.copy() ?? new Search(this.board)).advance(STEPS_AT_ONCE, true);
    }
    const { atSolution, finished } = this.#searchAhead;
    return { steps: this.#searchAhead.steps - steps, atSolution, finished };
  }
}

class Session {
  state = new State(START);
  past = [];
  future = [];
  activity = null; // "playing", "skipping" to the next solution, or "restoring" a search from the address
  wantsLock = true;
  #timer = null;

  constructor(onChange) {
    this.onChange = onChange;
  }

  get isLocked() {
    return IS_PUZZLE && this.wantsLock && !this.state.isOffPuzzle;
  }

  // The pieces and blocked squares that no edit may remove.
  get lockedGivens() {
    return this.isLocked ? START : NO_GIVENS;
  }

  pause() {
    clearTimeout(this.#timer);
    this.activity = null;
  }

  // Every change that the user makes to the board comes through here.
  edit(board) {
    const state = new State(board);
    if (this.isLocked && state.isOffPuzzle) {
      throw new InputError(`the puzzle ${state.brokenRule}. To change that, untick “Lock the puzzle”.`);
    }
    this.#enter(state);
  }

  backToPuzzle() {
    this.edit(START);
    this.wantsLock = true;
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
    const hasSearch = steps > 0 && new State(board).canSearch;
    this.#enter(hasSearch ? new State(board, new Search(board), steps) : new State(board));
    if (hasSearch) this.#catchUp();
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
    if (this.state.isRestoring) return this.#catchUp();
    const search = this.#search();
    this.#repeat("playing", () => {
      const { stepsASecond, pauseAtSolutions } = settings();
      const steps = Math.ceil(stepsASecond / FRAMES_A_SECOND);
      search.advance(steps, pauseAtSolutions);
      return { done: pauseAtSolutions && search.atSolution, wait: (1000 * steps) / stepsASecond };
    });
  }

  #catchUp() {
    const { search, savedSteps } = this.state;
    this.#repeat("restoring", () => {
      search.advance(Math.min(savedSteps - search.steps, STEPS_AT_ONCE), false);
      return { done: search.steps === savedSteps };
    });
  }

  #enter(state) {
    this.pause();
    this.past.push(this.state);
    this.future = [];
    this.state = state;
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
    const { board, isSearching } = this.state;
    if (!isSearching) this.#enter(new State(board, new Search(board)));
    return this.state.search;
  }

  // Calls `work` now, and again after each `wait` in milliseconds, until it is `done` or the search has finished.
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
