# flake8: noqa: F821
# (lit defines `config`.)
import os
import platform
import shlex
import sys

import lit.formats

config.name = "Spruce"
# Each test runs in a folder of its own, so that module files cannot collide.
config.test_format = lit.formats.ShTest(
    preamble_commands=["rm -rf %t.dir && mkdir -p %t.dir && cd %t.dir"])
config.suffixes = [".f90", ".F90", ".fir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.available_features.add(platform.machine())

config.environment["PATH"] = os.pathsep.join(
    [config.spruce_bin, config.llvm_bin, os.environ["PATH"]])
config.environment["OMP_NUM_THREADS"] = "2"
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

python = shlex.quote(sys.executable)
root = shlex.quote(os.path.dirname(config.test_source_root))
inputs = f"{root}/test/Inputs"
allocators = ["malloc", "calloc", "realloc", "posix_memalign"]
config.substitutions += [
    ("%python", python),
    *((f"%{tester}", f"env PYTHONPATH={root} {python} -m tools.{tester} "
       "--fc 'spruce -fspruce-verify-phases' --keep failures")
      for tester in ("difftest", "looptest", "progtest")),
    ("%bench_threads", f"env PYTHONPATH={root} {python} -m bench.threads --fc spruce"),
    ("%bench", f"env PYTHONPATH={root} {python} -m bench --fc spruce"),
    ("%cliffs", f"env PYTHONPATH={root} {python} -m bench.cliffs --fc spruce"),
    ("%inputs", inputs),
    ("%hlfir", "spruce -fc1 -emit-hlfir -o -"),
    # Stands for `spruce` in a command that links.
    ("%spruce_counting_allocations",
     f"clang -c {inputs}/count_allocations.c && spruce -I {inputs} count_allocations.o -Wl,"
     + ",".join(f"--wrap={name}" for name in allocators)),
    ("%with_small_stack", "sh -c 'ulimit -s 8192 && exec \"$@\"' sh"),
    ("%valgrind", "valgrind -q --error-exitcode=1 --leak-check=full"),
]
