"""Run lit, and close with a count of the results. usage: run.py LIT TEST_FOLDER"""

import collections
import json
import subprocess
import sys
from pathlib import Path

lit, folder = sys.argv[1:]
report = Path(folder, "results.json")
report.unlink(missing_ok=True)
status = subprocess.call([lit, "-sv", "--no-progress-bar", "-o", report, folder])
codes = collections.Counter(test["code"] for test in json.loads(report.read_text())["tests"])
passed, skipped = codes["PASS"], codes["UNSUPPORTED"]
print(f"{passed} passed, {codes.total() - passed - skipped} failed, {skipped} skipped")
sys.exit(status)
