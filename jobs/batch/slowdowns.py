"""How much longer a unit takes by another search. A plan knows the work of its own search only."""

from nqueens_core.counting.plan import Plan
from nqueens_core.counting.registry import JOIN, LISTS, SCALAR, STACK, STACK_TWIN, search_of

# By the plan's own search and the other one, from docs/internals/measurement.md.
TIMES_THE_COUNT = {
    (LISTS, JOIN): 3.5,
    (JOIN, LISTS): 4,
    (JOIN, SCALAR): 100,
    (LISTS, SCALAR): 10,
    (STACK, STACK_TWIN): 20,
}
JOINS_LAG_A_SIZE = 1.37  # past n=24, which gives the 23 times that were measured at n=30


def slowdown(plan: Plan, search: str) -> float:
    searches = search_of(plan), search
    lag = JOINS_LAG_A_SIZE ** max(0, plan.n - 24) if searches == (LISTS, JOIN) else 1
    return TIMES_THE_COUNT.get(searches, 1) * lag
