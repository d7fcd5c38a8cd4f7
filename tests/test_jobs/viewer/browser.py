"""What a user does on the page, and what the page shows."""

from playwright.sync_api import expect

from nqueens_core import Board

THREE_QUEENS = Board(8, [(1, 4), (4, 2), (7, 3)])


def squares(page, kind):
    matching = page.evaluate("kind => [...document.querySelectorAll('.square')].map(s => s.matches(kind))", f".{kind}")
    return {divmod(i, round(len(matching) ** 0.5)) for i, is_matching in enumerate(matching) if is_matching}


def shown(page):
    return Board(int(page.input_value("#size")), squares(page, "occupied"), blocked=squares(page, "blocked"))


def click_square(page, row, column):
    page.click(f'[aria-label^="row {row}, column {column}:"]', force=True)


def press(page, *buttons):
    """By a real click, but with no wait for the button to stand still."""
    for button in buttons:
        page.click(f"#{button}", force=True)


def table_column(page, kind):
    return list(map(int, page.eval_on_selector_all(f"td.{kind} data", "all => all.map(data => data.value)")))


def says(page, element, text):
    expect(page.locator(f"#{element}")).to_contain_text(text, timeout=20_000)


def play_to_the_end(page):
    page.fill("#speed", "12")
    page.uncheck("#pause-at-solutions")
    press(page, "play")
    says(page, "status", "finished")


def paste(page, text):
    page.fill("#pasted", text)
    press(page, "load")


def random_board(rng, n, most_pieces):
    every = rng.sample([(r, c) for r in range(n) for c in range(n)], n * n)
    pieces = rng.randint(0, most_pieces)
    return Board(n, every[:pieces], blocked=every[pieces : pieces + rng.choice([0, n])])
