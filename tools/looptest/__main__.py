"""Compare a Fortran compiler with a reference on generated DO and DO CONCURRENT nests.

Each seed gives one nest or a few, with the variables that they work on.
Failures are shrunk, and kept as programs that check themselves.
"""

import sys

from ..difftest.features import feature_at
from ..difftest.tape import SUPPORT, batch_input, batch_source
from ..fuzzing.campaign import main
from ..fuzzing.tester import Tester
from .features import FEATURES
from .nests import generate
from .shrink import simplifications

PLAN = "-fspruce-array-plan="
DEFAULT_FLAGS = ["-O2", f"-O2 {PLAN}reordered", "-O3 -march=native", f"-O2 {PLAN}jammed",
                 f"-O1 {PLAN}reordered", f"-O2 {PLAN}fused", "-O3",
                 f"-O3 -march=native {PLAN}reordered", f"-O3 -march=native {PLAN}jammed",
                 f"-O3 -march=native {PLAN}fused", "-O0"]

if __name__ == "__main__":
    sys.exit(main(Tester(
        name="looptest", description=__doc__, features=list(FEATURES), generate=generate,
        simplifications=simplifications, default_flags=DEFAULT_FLAGS, cases_a_batch=25,
        support=[SUPPORT], feature_at=feature_at, batch_source=batch_source,
        batch_input=batch_input)))
