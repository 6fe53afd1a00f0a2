"""Compare the LLVM signatures of random BIND(C) procedures with those clang gives C's.

usage: compare_with_clang.py TRIPLE SEED COUNT

This covers the targets that cannot be run. Definitions, declarations, direct
calls and indirect calls are all compared. Files go in the current folder.
"""

import random
import re
import subprocess
import sys
from pathlib import Path

from signatures import random_signature
from sources import Case, fortran_source

# These tell the optimizer something, and leave the convention as it is.
HINTS = r" (noundef|noalias|dso_local|hidden|writable|dead_on_\w+|contract)\b"
C_PRELUDE = [f"typedef __INT{bits}_TYPE__ int{bits}_t;" for bits in (8, 16, 32, 64)]


def c_source(case):
    n, result = case.number, case.sig.result
    formals = ", ".join(f"{case.c_type(t)} {name}" for name, t in case.args.items())
    head = f"{case.c_type(result) if result else 'void'} {{}}({formals or 'void'})"
    call = f"{'return ' if result else ''}c{n}({', '.join(case.args)});"
    return [*case.c_types(), head.format(f"c{n}") + ";", head.format(f"f{n}") + f" {{ {call} }}"]


def drop_values(parameters):
    """Take the trailing name or constant off each parameter."""
    pieces, depth, start = [], 0, 0
    for at, letter in enumerate(parameters + ","):
        depth += (letter in "([{<") - (letter in ")]}>")
        if letter == "," and depth == 0:
            pieces.append(parameters[start:at].strip())
            start = at + 1
    value = r" (%[\w.]+|-?[\d.]+(e[-+]\d+)?|0x\w+|true|false|null)$"
    return ", ".join(re.sub(r"(?<!align)" + value, "", piece) for piece in pieces)


class Module:
    def __init__(self, path):
        self.text = Path(path).read_text()
        self.structs = dict(re.findall(r"^(%\S+) = type (.*)", self.text, re.M))

    def spell_out(self, text):
        return re.sub(r"%[\w.]+", lambda name: self.spell_out(self.structs[name[0]]), text)

    def signature(self, keyword, callee, inside=None):
        text = self.text
        if inside:
            text = re.search(rf"^define [^\n]*@{inside}\(.*?^}}", text, re.M | re.S)[0]
        result, parameters = re.search(rf"\b{keyword} (.*) {callee}\((.*)\)", text).groups()
        # Each language names the pointee its own way.
        parameters = re.sub(r"\b(sret|byval|byref)\([^)]*\)", r"\1", parameters)
        return self.spell_out(re.sub(HINTS, "", f" {result} ({drop_values(parameters)})"))


def main():
    triple, seed, count = sys.argv[1:]
    rng = random.Random(int(seed))
    cases = []
    while len(cases) < int(count):
        if (signature := random_signature(rng, has_int128=True)).bind_c:
            cases.append(Case(len(cases), signature))

    Path("f.f90").write_text(fortran_source(cases))
    Path("c.c").write_text("\n".join(C_PRELUDE + [line for c in cases for line in c_source(c)]))
    subprocess.run(["spruce", "-fc1", "-triple", triple, "-emit-llvm", "f.f90", "-o", "f.ll"],
                   check=True)
    subprocess.run(["clang", f"--target={triple}", "-S", "-emit-llvm", "c.c",
                    *(["-nogpulib"] if triple.startswith("amdgcn") else [])], check=True)

    ours, theirs = Module("f.ll"), Module("c.ll")
    failed = 0
    for case in cases:
        f, c, n = f"@f{case.number}", f"@c{case.number}", case.number
        call = theirs.signature("call", c)
        pairs = {
            "definition": (ours.signature("define", f), theirs.signature("define", f)),
            "declaration": (ours.signature("declare", c), theirs.signature("declare", c)),
            "call": (ours.signature("call", c), call),
            "indirect call": (ours.signature("call", r"%\d+", inside=f"indirect{n}"), call),
        }
        wrong = [f"  {site}: {got}\n  clang: {want}"
                 for site, (got, want) in pairs.items() if got != want]
        if wrong:
            failed += 1
            print(f"FAIL {n}: {case.sig}", *wrong, sep="\n")
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
