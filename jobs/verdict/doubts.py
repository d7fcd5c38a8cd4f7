"""Weighs all that a folder has for one board. docs/internals/verdict.md gives the rules."""

from dataclasses import dataclass, field
from itertools import combinations

from jobs.ledger.standing import DISPUTED, describe
from jobs.ledger.totals import MOST_NAMED, Total, name_units
from jobs.phrases import plural
from jobs.tables.folder import StoredRows
from jobs.tables.schema import Row
from jobs.verdict.checks import (
    Contradiction,
    claimed_solutions,
    contradictions,
    contradictions_of_estimate,
    known_counts,
)
from jobs.verdict.counts import BY_COLUMN, counts_of_job, counts_of_rows, differing_counts
from jobs.verdict.trust import Trust
from nqueens_core.counting.job import Job


@dataclass
class Doubt:
    """The evidence that a count is wrong, and the totals whose units could explain it, the likeliest kind first."""

    trust: Trust
    reasons: list[str] = field(default_factory=list)
    disputed: list[Total] = field(default_factory=list)
    distrusted: list[Total] = field(default_factory=list)  # some units rest on a host or a search that was overruled
    miscounted: list[Total] = field(default_factory=list)  # the sum or a slide check is wrong
    tables: set[str] = field(default_factory=set)  # how to delete each row that could be the wrong one
    awaits_units: bool = False  # a row may rest on an overruled result, and only the whole count can tell


@dataclass
class _Witness:
    """A job or a table's row, with the counts that it gives."""

    name: str
    counts: Row
    totals: dict[str, Total] = field(default_factory=dict)  # of a job
    how_to_delete: str = ""  # a row


class Evidence:
    def __init__(self, piece: str, n: int, jobs: dict[Job, dict[str, Total]], stray_rows: list[StoredRows]) -> None:
        """`stray_rows` are those that none of the jobs could have written."""
        self._piece, self._n, self._known = piece, n, known_counts(piece, n)
        self._count_of = {total: count for totals in jobs.values() for count, total in totals.items()}
        self._sums = {total: sum(total.counts()) for total in self._count_of if total.has_a_sum}
        self._witnesses = [
            *(_Witness(f"the count by {job.method}", counts_of_job(job, its), its) for job, its in jobs.items()),
            *(_Witness(stored.where, counts_of_rows(stored), {}, stored.how_to_delete) for stored in stray_rows),
        ]
        self.doubt = Doubt(Trust(self._count_of))
        for total in self._count_of:
            self._weigh_disputes(total)
            self._weigh_trust(total)
            self._weigh_slide_checks(total)
        for job, totals in jobs.items():
            if totals and any(stored.rows[0].get("method") == job.method for stored in stray_rows):
                self._weigh_unfinished_recount(totals["solutions"])
        self._weigh_witnesses()

    def _is_confirmed(self, total: Total) -> bool:
        """By a published count or claim, or by another search's whole count. An unfinished total is left to them."""
        count = self._count_of[total]
        if count in self._known:
            others = [self._known[count][1]]
        else:
            alike = (other for other in self._sums if other.is_whole and self._count_of[other] == count)
            others = [self._sums[other] for other in alike if other.own_search != total.own_search]
            if count == "solutions" and (claim := claimed_solutions(self._piece, self._n)):
                others.append(claim)
        return self._sums[total] in others if total in self._sums else bool(others)

    def _weigh_disputes(self, total: Total) -> None:
        if disputed := total.units_that_are(DISPUTED):
            self.doubt.disputed.append(total)
            for unit in disputed[:MOST_NAMED]:
                self._add(f"unit {unit} of {total.plan.split} is disputed: {describe(total.results[unit])}")
            if rest := disputed[MOST_NAMED:]:
                self._add(f"also disputed: {name_units(rest, len(rest), total.plan)}")

    def _weigh_trust(self, total: Total) -> None:
        trust = self.doubt.trust
        if not self._is_confirmed(total) and (units := sum(1 for _ in trust.unbelieved_units(total))):
            self.doubt.distrusted.append(total)
            self._add(f"{trust.describe()}, which leaves {plural(units, 'unit')} of {total.plan.split} unconfirmed")

    def _weigh_slide_checks(self, total: Total) -> None:
        for family, holds in total.slide_checks().items():
            # An overruled part cannot be expected to fit, so a total that is confirmed otherwise may do without.
            if holds is False and not (total.has_overruled_slide(family) and self._is_confirmed(total)):
                self.doubt.miscounted.append(total)
                self._add(f"the slide check of {total.plan.split} fails in family {family}")

    def _weigh_unfinished_recount(self, total: Total) -> None:
        """The table's row may have come from the very result that is now contradicted."""
        if total.differing and not total.is_whole and not self._is_confirmed(total):
            self.doubt.awaits_units = True
            self._add(f"the row may rest on a wrong result, and only {total.describe_progress()} are stored")

    def _weigh_witnesses(self) -> None:
        """One that is wrong by itself casts no doubt on the others."""
        plausible = []
        for witness in self._witnesses:
            board = self._piece, self._n, witness.counts
            found = contradictions(*board) or contradictions_of_estimate(*board)
            for reason, counts in found:
                self._suspect([witness], Contradiction(f"in {witness.name}, {reason}", counts))
            if not found:
                plausible.append(witness)
        for one, other in combinations(plausible, 2):
            for count in differing_counts(one.counts, other.counts):
                reason = f"{count} is {one.counts[count]} in {one.name}, but {other.counts[count]} in {other.name}"
                self._suspect([one, other], Contradiction(reason, [count]))

    def _suspect(self, witnesses: list[_Witness], contradiction: Contradiction) -> None:
        self._add(contradiction.reason)
        for witness in witnesses:
            if witness.how_to_delete:
                self.doubt.tables.add(witness.how_to_delete)
            elif BY_COLUMN in contradiction.counts:  # which a right sum does not confirm
                self.doubt.miscounted.append(witness.totals["solutions"])
            for count, total in witness.totals.items():
                if count in contradiction.counts and not self._is_confirmed(total):
                    self.doubt.miscounted.append(total)

    def _add(self, reason: str) -> None:
        if reason not in self.doubt.reasons:
            self.doubt.reasons.append(reason)
