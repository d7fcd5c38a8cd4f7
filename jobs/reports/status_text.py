"""The rows of `status`, for a terminal."""

from typing import Any

from jobs.phrases import duration


def _describe(row: dict[str, Any]) -> list[str]:
    by_first_row = row["by_first_row"] and row["method"] != "first-row"
    name = (
        f"{row['piece']}s n={row['n']} by {row['method']}" + ", by first row" * by_first_row + ", afresh" * row["fresh"]
    )
    doubt = ", IN DOUBT" * row["in_doubt"]
    if row["units_done"] == row["units"]:
        return [f"{name}: finished{doubt}"]
    lines = [
        f"{name}: {'running' if row['running'] else 'stopped'}{doubt}",
        f"  {min(row['share_done'], 0.999):.1%} done, {row['units_done']:,} of {row['units']:,} units",
    ]
    if row["seconds_left"] is not None:
        whose = " for the shards that are running" * (row["shards"] > 1)
        lines.append(f"  {row['units_per_hour']:,.0f} units an hour, about {duration(row['seconds_left'])} left{whose}")
    if row["solutions"] is not None:
        lines.append(f"  solutions: about {row['solutions']:.4g} +/- {row['solutions_error']:.2g}")
    for state in ("missing", "stopped", "slow"):
        if row[f"{state}_shards"]:
            lines.append(f"  {state} shards of {row['shards']}: {row[f'{state}_shards']}")
    if to_start := ",".join(filter(None, [row["missing_shards"], row["stopped_shards"]])):
        lines.append(f"  to start them: sbatch --array={to_start}")
    return lines


def status_text(rows: list[dict[str, Any]]) -> str:
    return "\n".join(line for row in rows for line in _describe(row)) or "No job here has units to count."
