"""Work grows no faster than the ledger. It is counted in function calls, which no other load can change."""

import cProfile

import stored

import jobs
from jobs.ledger.lines import job_fields
from nqueens_core.counting.job import Job


def calls_of_status(folder):
    jobs.status(folder)  # which fills the caches
    with cProfile.Profile() as profile:
        jobs.status(folder)
    return sum(entry.callcount for entry in profile.getstats())


def test_reading_is_linear_in_the_results_of_a_unit(tmp_path):
    job, calls = Job.choose("queen", 20, "shared-lists"), []
    for times in (20, 110, 200):
        results = (stored.made_up(job.splits[0][1], 0, 8, "lists", slide=1, request=fresh) for fresh in range(times))
        stored.append(tmp_path / str(times), job_fields(job, "0/1"), *results)
        calls.append(calls_of_status(tmp_path / str(times)))
    # The last 90 results should cost what the 90 before them did. Quadratic work would cost 2.4 times as much.
    assert calls[2] - calls[1] < 1.1 * (calls[1] - calls[0])


def test_status_is_not_proportional_to_shards_times_units(tmp_path):
    job, calls = Job.choose("queen", 20, "shared-lists"), []
    for shards in (4, 400):
        results = (stored.made_up(job.splits[0][1], unit, 8, "lists") for unit in range(100))
        stored.append(tmp_path / str(shards), job_fields(job, f"0/{shards}"), *results)
        calls.append(calls_of_status(tmp_path / str(shards)))
    assert calls[1] < 2 * calls[0]
