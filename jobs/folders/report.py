"""What `verify` and `merge` return."""

from dataclasses import dataclass, field


@dataclass
class Report:
    """`checked` says what was looked at, and `problems` what is wrong. Each item is one line of text."""

    checked: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.problems

    def __bool__(self) -> bool:
        """So that `assert jobs.verify(out)` cannot pass on a folder with problems."""
        return self.ok

    def as_dict(self) -> dict[str, object]:
        return {"ok": self.ok, "checked": self.checked, "problems": self.problems}

    def __str__(self) -> str:
        verdict = [f"PROBLEM: {problem}" for problem in self.problems] or ["No problems found."]
        return "\n".join([*self.checked, *verdict])
