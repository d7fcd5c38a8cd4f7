"""What a caller asks a run to count."""

from dataclasses import dataclass

from jobs import arguments
from jobs.batch.schedule import WHOLE, Shard
from jobs.tables.schema import tables_of
from nqueens_core.counting.job import Job
from nqueens_core.errors import InputError
from nqueens_core.limits import MOST_COUNTED, check_piece


@dataclass(frozen=True)
class Request:
    piece: str
    sizes: range
    method: str
    by_first_row: bool
    fresh: bool
    shard: Shard
    jobs: list[Job]  # one for each size, as a new folder would get them

    def covers(self, piece: str, n: int) -> bool:
        return piece == self.piece and n in self.sizes

    @property
    def rows_to_count(self) -> set[tuple[str, int]]:
        """Each as its table and its n. A shard makes none."""
        return {(name, job.n) for job in self.jobs for name in tables_of(job) if self.shard == WHOLE}

    @classmethod
    def checked(
        cls,
        max_n: int,
        *,
        min_n: int,
        piece: str,
        method: str,
        by_first_row: bool,
        fresh: bool,
        shard: str | tuple[int, int] | None,
    ) -> "Request":
        check_piece(piece)
        max_n = arguments.in_range(max_n, "max_n", 0, MOST_COUNTED[piece])
        min_n = arguments.in_range(min_n, "min_n", 0)
        if min_n > max_n:
            raise InputError(f"min_n {min_n} is above max_n {max_n}", "min_n", "max_n")
        sizes = range(min_n, max_n + 1)
        jobs = [Job.choose(piece, n, method, bool(by_first_row)) for n in sizes]
        return cls(piece, sizes, method, bool(by_first_row), bool(fresh), Shard.parse(shard), jobs)
