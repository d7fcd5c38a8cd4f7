"""What `verify`, `merge` and `export` return."""

from dataclasses import asdict, dataclass, field


@dataclass
class Report:
    """What was `checked`, what is `unfinished` but sound, and the `problems`. Each item is one line of text."""

    checked: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    unfinished: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        """Whether there is no problem. What is unfinished is none."""
        return not self.problems

    def __bool__(self) -> bool:
        """So that `assert jobs.verify(out)` cannot pass on a folder with problems."""
        return self.ok

    def as_dict(self) -> dict[str, object]:
        """`ok` and the three lists, as `--json` prints them."""
        return {"ok": self.ok, **asdict(self)}

    def __str__(self) -> str:
        all_clear = "What is stored is sound, but the count is unfinished." if self.unfinished else "No problems found."
        verdict = [f"PROBLEM: {problem}" for problem in self.problems] or [all_clear]
        return "\n".join([*self.checked, *(f"unfinished: {line}" for line in self.unfinished), *verdict])
