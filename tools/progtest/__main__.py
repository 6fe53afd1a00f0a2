"""Compare a Fortran compiler with a reference on generated whole programs.

They run with an allocator that finds leaks, and poisons freed memory.
Failures are shrunk, and kept as programs that check themselves.
"""

import sys

from ..fuzzing.campaign import main
from ..fuzzing.tester import Tester
from .cases import generate
from .features import CASES_A_FAMILY, FEATURES, feature_at
from .program import ALLOCATOR, HARNESS, batch_input, batch_source
from .shrink import simplifications

DEFAULT_FLAGS = ["-O2", "-O0", "-O3 -march=native", "-O1",
                 "-O2 -fopenmp -fdo-concurrent-to-openmp=host", "-O2 -fimport-procedures"]

if __name__ == "__main__":
    sys.exit(main(Tester(
        name="progtest", description=__doc__, features=list(FEATURES), default_flags=DEFAULT_FLAGS,
        cases_a_batch=CASES_A_FAMILY, support=[HARNESS, ALLOCATOR], feature_at=feature_at,
        generate=generate, batch_source=batch_source, batch_input=batch_input,
        simplifications=simplifications)))
