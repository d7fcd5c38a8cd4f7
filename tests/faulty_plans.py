"""Plans for real workers to fail on."""

import os
import signal

from nqueens_core.counting.first_row import FirstRow


class Raising(FirstRow):
    def count(self, unit):
        if unit == 2:
            raise ZeroDivisionError("planted")
        return super().count(unit)


class Deadly(FirstRow):
    def count(self, unit):
        if unit == 2:
            os.kill(os.getpid(), signal.SIGKILL)
        return super().count(unit)
