"""Fail unless the second command launches more kernels than the first, with no more copies."""

import os
import shlex
import subprocess
import sys


def observe(command):
    log = subprocess.run(shlex.split(command), env=os.environ | {"LIBOMPTARGET_INFO": "48"},
                         capture_output=True, text=True)
    assert log.returncode == 0, log.stderr[-500:]
    return log.stderr.count("Launching kernel"), log.stderr.count("Copying data")


(few, early), (many, late) = map(observe, sys.argv[1:])
assert few < many and early == late, (few, early, many, late)
