"""Compare a Fortran compiler with a reference on generated array statements.

Each seed gives one case, which is built twice: with constant and with run-time bounds.
Failures are shrunk, and kept as programs that check themselves.
"""

import sys

from ..fuzzing.campaign import main
from ..fuzzing.tester import Tester
from .features import FEATURES, feature_at
from .shrink import candidates
from .statements import generate_programs
from .tape import SUPPORT, batch_input, batch_source

DEFAULT_FLAGS = ["-O2", "-O3 -march=native", "-O1", "-O2 -fspruce-array-plan=temporary",
                 "-O2 -fspruce-array-plan=window", "-O2 -fspruce-array-plan=guard", "-O0"]

if __name__ == "__main__":
    sys.exit(main(Tester(
        name="difftest", description=__doc__, features=list(FEATURES), default_flags=DEFAULT_FLAGS,
        cases_a_batch=20, support=[SUPPORT], feature_at=feature_at, generate=generate_programs,
        batch_source=batch_source, batch_input=batch_input, simplifications=candidates)))
