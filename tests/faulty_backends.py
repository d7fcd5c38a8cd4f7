"""Back ends for real workers to fail on."""

import os
import signal

from nqueens_core.counting.backend import Backend
from nqueens_core.counting.registry import ROW_SEARCH
from nqueens_core.errors import InputError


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


class Misconfigured(Backend):
    def prepare(self):
        raise InputError("a bad setting")


RAISING, DEADLY, MISCONFIGURED = (kind(ROW_SEARCH.module) for kind in (Raising, Deadly, Misconfigured))
