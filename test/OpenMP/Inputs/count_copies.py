"""Check a program's host-device copies, as libomptarget logs them, against a budget.

The program takes a number of time steps. More steps must add launches, and no copies.
"""

import argparse
import os
import re
import subprocess


def observe(program: str, steps: int) -> tuple[int, list[int]]:
    """Return the number of launches and the size of each copy."""
    log = subprocess.run([program, str(steps)], env=os.environ | {"LIBOMPTARGET_INFO": "48"},
                         capture_output=True, text=True, check=True).stderr
    sizes = re.findall(r"Copying data .*?Size=(\d+)", log)
    return log.count("Launching kernel"), [int(size) for size in sizes]


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--bytes", type=int, required=True, help="the most that ten steps may move")
parser.add_argument("program")
arguments = parser.parse_args()
(few, early), (many, sizes) = observe(arguments.program, 5), observe(arguments.program, 10)
assert many > few, "the steps launch no kernels"
assert len(sizes) == len(early), f"five more steps make {len(sizes) - len(early)} more copies"
assert 0 < sum(sizes) <= arguments.bytes, f"{sum(sizes)} bytes move"
