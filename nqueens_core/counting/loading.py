"""Turns the name of a search into a back end. The process that counts does this, so each machine chooses its own."""

from typing import Any

from nqueens_core.counting.backend import Backend
from nqueens_core.counting.color_split.join.plans import ColorSplit
from nqueens_core.counting.plan import Plan
from nqueens_core.counting.registry import JOIN, LISTS, STACK, STACK_TWIN, searches_of


def load_backend(plan: Plan, search: str) -> Backend[Any]:
    """A back end that is ready to count what `plan` describes."""
    if search not in searches_of(plan):
        raise ValueError(f"the search {search!r} cannot count {plan.split}")
    if search in (STACK, STACK_TWIN):
        backend = _for_prefixes(search)
    else:
        backend = _for_blocks(search) if isinstance(plan, ColorSplit) else _for_slabs(search)
    backend.prepare(plan.total_work)
    return backend


# Each is imported only when it is wanted, since that loads Numba and takes a while.


def _for_prefixes(search: str) -> Backend[Any]:
    if search == STACK:
        from nqueens_core.counting.first_row import search as stack

        return stack.BACKEND
    from nqueens_core.counting.first_row import twin

    return twin.BACKEND


def _for_blocks(search: str) -> Backend[Any]:
    if search == JOIN:
        from nqueens_core.counting.color_split.join import backend

        return backend
    if search == LISTS:
        from nqueens_core.counting.color_split import blocks_by_lists

        return blocks_by_lists
    from nqueens_core.counting.color_split import blocks_by_twin

    return blocks_by_twin.BACKEND


def _for_slabs(search: str) -> Backend[Any]:
    if search == LISTS:
        from nqueens_core.counting.color_split.shared_lists import backend

        return backend
    if search == JOIN:
        from nqueens_core.counting.color_split import slabs_by_join

        return slabs_by_join
    from nqueens_core.counting.color_split import slabs_by_twin

    return slabs_by_twin.BACKEND
