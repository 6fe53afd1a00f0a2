"""Build a program for an NVIDIA GPU, and make ./a.out run it on simulated_driver.c.

usage: simulate_gpu.py OPTIONS_OF_SPRUCE...

The simulation runs the LLVM IR from which the PTX was made, with LLVM's device runtime linked in.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path


def run(*command: str | Path, text: str | None = None) -> str:
    return subprocess.check_output(command, input=text, text=True)


def retarget(code: str) -> str:
    for name, parameters in re.findall(r"ptx_kernel void @(\w+)\((.*)", code):
        code += f"@{name}_words = constant i64 {parameters.count('%')}\n"
    for pattern, replacement in [
        (r"^target .*", ""),
        (r' "target-(cpu|features)"="[^"]*"| syncscope\("\w*"\)| ptx_kernel', ""),
        (r"@llvm\.nvvm\.([\w.]+)", lambda name: "@sim_" + name[1].replace(".", "_")),
        (r"@(malloc|free|__assertfail)\b", r"@sim_\1"),
        # Only an intrinsic may have these.
        (r" immarg\b| nocallback\b", ""),
    ]:
        code = re.sub(pattern, replacement, code, flags=re.MULTILINE)
    return code


for stale in Path().glob("*.precodegen.bc"):
    stale.unlink()
run("spruce", *sys.argv[1:], "-o", "program",
    "-Xoffload-linker", "--save-temps", "-Wl,--save-temps")
[bitcode] = Path().glob("*.precodegen.bc")
run("clang", "-w", "-shared", "-fPIC", Path(__file__).with_name("simulated_driver.c"),
    "-o", "libcuda.so")
run("clang", "-w", "-c", "-fPIC", "-fsanitize-coverage=func,trace-loads,trace-stores",
    "-x", "ir", "-", "-o", "image.o", text=retarget(run("llvm-dis", bitcode, "-o", "-")))
run("clang", "-shared", "-Wl,-Bsymbolic", "image.o", "-L.", "-lcuda", "-lm", "-o", "image.so")
here = shlex.quote(os.getcwd())
Path("a.out").write_text(
    f'#!/bin/sh\nLD_LIBRARY_PATH={here} SIMULATED_IMAGE={here}/image.so exec {here}/program "$@"\n')
Path("a.out").chmod(0o755)
