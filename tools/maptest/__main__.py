"""Print a program that maps random derived types in random ways, and checks the results.

It prints `ok`, or the seed and the name of each variable that is wrong.
"""

import argparse

from .program import make_program

parser = argparse.ArgumentParser(prog="python3 -m tools.maptest", description=__doc__)
parser.add_argument("--seed", type=int, default=0, help="the seed of the first case")
parser.add_argument("--count", type=int, default=10, help="the number of cases")
arguments = parser.parse_args()
print(make_program(range(arguments.seed, arguments.seed + arguments.count)), end="")
