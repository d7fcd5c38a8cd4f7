"""Back ends for real workers to fail on."""

import os
import signal

from nqueens_core.counting.backend import Backend
from nqueens_core.counting.registry import ROW_SEARCH


class Raising(Backend):
    def count(self, plan, unit):
        if unit == 2:
            raise ZeroDivisionError("planted")
        return super().count(plan, unit)


class Deadly(Backend):
    def count(self, plan, unit):
        if unit == 2:
            os.kill(os.getpid(), signal.SIGKILL)
        return super().count(plan, unit)


RAISING, DEADLY = Raising(ROW_SEARCH.module), Deadly(ROW_SEARCH.module)
