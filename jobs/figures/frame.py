"""What every figure shares: its size and style, and the way that a notebook shows it."""

from io import BytesIO

from matplotlib.figure import Figure

WIDTH = 7  # inches, about a page's text
GREY = "0.4"


class NotebookFigure(Figure):
    """IPython shows a plain `Figure` as a line of text, until pyplot has started the inline back end."""

    def _repr_png_(self) -> bytes:
        png = BytesIO()
        self.savefig(png, format="png")
        return png.getvalue()


class Figures(dict[str, Figure]):
    """Figures by name. A notebook shows them all, where it would show a plain dict as text."""

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(*self.values())  # type: ignore[no-untyped-call]


def new_figure(height: float = 4.2) -> Figure:
    return NotebookFigure(figsize=(WIDTH, height), layout="constrained")


def literal(text: str) -> str:
    """Matplotlib reads what stands between dollar signs as a formula."""
    return text.replace("$", r"\$")
