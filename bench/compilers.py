"""Finds the compilers, and prepares for the programs that they build."""

from __future__ import annotations

import os
import platform
import re
import resource
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from .measure import Compiler


def find_compiler(command: str, flags: str) -> Compiler:
    program, *options = shlex.split(command) or [""]
    path = shutil.which(program) or sys.exit(f"bench: no such compiler: {program}")
    name = Path(program).name
    if name == "gfortran":
        version = subprocess.check_output([path, "-dumpversion"], text=True).strip()
        name += "-" + version.split(".")[0]
    if name == "ifx":
        flags = flags.replace("-march=native", "-xHost")
    return Compiler(" ".join([name, *options]),
                    (os.path.abspath(path), *options, *shlex.split(flags)))


def installed_peers() -> list[str]:
    """The best reference for plain loops comes last."""
    named = {"ifx": os.environ.get("IFX"), "flang-22": None, "gfortran": os.environ.get("GFORTRAN")}
    return [command or name for name, command in named.items() if command or shutil.which(name)]


def processor() -> str:
    model = re.search(r"^model name\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return model[1] if model else platform.machine()


def lift_stack_limit() -> None:
    # flang keeps automatic arrays on the stack, however large they are.
    _, largest_stack = resource.getrlimit(resource.RLIMIT_STACK)
    resource.setrlimit(resource.RLIMIT_STACK, (largest_stack, largest_stack))
