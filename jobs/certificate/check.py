"""Checks the ledger beside this file, and adds up its counts and slide checks. Run it as `python check.py`.

It uses nothing of the program that counted. It holds every result in memory.
"""

import csv
import sys
from collections import Counter, defaultdict
from hashlib import sha256
from pathlib import Path

FOLDER = Path(__file__).parent
problems: list[str] = []


def read_results() -> dict[str, dict[int, str]]:
    """By split and unit: a line for each result, with its counts, its slide part, its search, and its checksum."""
    results: dict[str, dict[int, str]] = defaultdict(lambda: defaultdict(str))
    for path in sorted(FOLDER.glob("ledger/[!.]*.txt")):
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            for number, line in enumerate(file, 1):
                body, _, checksum = line.strip().rpartition("\t")
                if line.strip() and sha256(body.encode()).hexdigest()[:16] != checksum:
                    if line.endswith("\n"):  # a last line with no end was never finished
                        problems.append(f"{path.name}, line {number}: the checksum is wrong")
                elif body.startswith("result\t"):
                    _, split, unit, counts, slide, search, *_ = body.split("\t")
                    results[split][int(unit)] += f"{counts}\t{slide}\t{search}\t{checksum}\n"
    return results


def winner(votes: list[str], what: str) -> str:
    (best, most), *others = Counter(votes).most_common()
    if others and others[0][1] == most:
        problems.append(f"{what} is disputed")
    return best


def what_stands(lines: str, name: str) -> tuple[int, str]:
    """A unit's count, by the most searches, and its slide part, by the most results with that count."""
    results = [line.split("\t") for line in set(lines.splitlines())]
    counts = winner([counts for counts, _ in {(result[0], result[2]) for result in results}], name)
    parts = [result[1] for result in results if result[0] == counts and result[1]]
    return sum(map(int, counts.split(","))), winner(parts, f"the slide part of {name}") if parts else ""


def check_split(split: str, families: list[dict[str, str]], units: dict[int, str]) -> None:
    count = 0
    for family in families:
        numbers = range(int(family["first_unit"]), int(family["first_unit"]) + int(family["units"]))
        slide = with_part = 0
        for unit in (unit for unit in units if unit in numbers):
            its_count, part = what_stands(units[unit], f"unit {unit} of {split}")
            count, slide, with_part = count + its_count, (slide + int(part or 0)) % 2**64, with_part + bool(part)
        if family["family"]:
            print(f"{split}, family {family['family']}: slide check {slide if with_part == len(numbers) else 'absent'}")
        if with_part == len(numbers) and slide:
            problems.append(f"the slide check of {split} fails in family {family['family']}")
    expected, claimed = sum(int(family["units"]) for family in families), families[0]["count_of_split"]
    print(f"{split}: {len(units)} of {expected} units add up to {count}")
    if claimed and (sorted(units) != list(range(expected)) or count != int(claimed)):
        problems.append(f"{split} should have {expected} units that add up to {claimed}")


def compare_methods(counts: dict[str, str]) -> None:
    """Each method has a split of its own, and those that count all the queens of one board must agree."""
    by_size = defaultdict(set)
    for split, count in counts.items():
        if count and split.startswith(("first-row", "color-split", "shared-lists")):
            by_size[split.partition("/")[2]].add(count)
    problems.extend(f"two whole counts of {size} differ" for size, found in by_size.items() if len(found) > 1)


if __name__ == "__main__":
    stored, splits = read_results(), defaultdict(list)
    for row in csv.DictReader((FOLDER / "splits.csv").read_text(encoding="utf-8-sig").splitlines()):
        splits[row["split"]].append(row)
    for name, rows in splits.items():
        check_split(name, rows, stored[name])
    compare_methods({name: rows[0]["count_of_split"] for name, rows in splits.items()})
    print("\n".join(f"PROBLEM: {problem}" for problem in problems) or "Every line and every sum is as stated.")
    sys.exit(bool(problems))
