"""Fortran and C programs that call each other with one signature."""

from __future__ import annotations

import random
import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from signatures import INT128, Scalar, Signature, String, Struct, Type


@dataclass
class Code:
    """Statements that store a value and that report it, and the reports expected."""

    f_set: list[str] = field(default_factory=list)
    c_set: list[str] = field(default_factory=list)
    f_see: list[str] = field(default_factory=list)
    c_see: list[str] = field(default_factory=list)
    expected: list[tuple[str, str]] = field(default_factory=list)

    def store(self, f: str, c: str) -> None:
        self.f_set.append(f)
        self.c_set.append(c + ";")

    def see(self, label: str, f: str, c: str, value: int | float) -> None:
        # Widening in the receiver exposes a missing sign or zero extension.
        family, ctype = ("real", "double") if isinstance(value, float) else ("int", "int64_t")
        self.f_see.append(f"call see_{family}({family}({f}, 8))")
        self.c_see.append(f"see_{family}(&({ctype}){{{c}}});")
        self.expected.append((label, f"{value:.17g}" if family == "real" else str(value)))


def add_scalar(code: Code, rng: random.Random, t: Scalar, f: str, c: str, whole: bool) -> None:
    """`whole` marks an entire argument or result, as opposed to a component."""

    def real() -> float:
        bits = 24 if t.kind == 4 else 53
        return rng.choice((-1, 1)) * (rng.getrandbits(bits) | 1) / 2.0 ** (bits - 10)

    def store_narrowed(value: int, f_expr: str) -> None:
        # Narrowing a wider value leaves unrelated bits in the top of the register.
        bits = 8 * t.kind
        wide = rng.randrange(1, 1 << (63 - bits)) << bits | value % (1 << bits)
        code.store(f"wide = {wide}_8", f"wide = {wide}")
        code.store(f"{f} = {f_expr}", f"{c} = ({t.c})wide")

    if t == INT128:
        high, low = rng.randrange(-(1 << 62), 1 << 62), rng.getrandbits(63)
        code.store(f"{f} = {(high << 64) + low}_16", f"{c} = {high} * ((__int128)1 << 64) + {low}")
        code.see(f"{f} (high)", f"shifta({f}, 64)", f"{c} >> 64", high)
        code.see(f"{f} (low)", f"ibits({f}, 0, 64)", c, low)
    elif t.family == "int":
        n = rng.choice((-1, -1, -1, 1)) * rng.randrange(1, 1 << (8 * t.kind - 1))
        if whole and t.kind < 8:
            shift = 64 - 8 * t.kind
            store_narrowed(n, f"int(shifta(shiftl(wide, {shift}), {shift}), {t.kind})")
        else:
            code.store(f"{f} = {n}_{t.kind}", f"{c} = {n}")
        code.see(f, f, c, n)
    elif t.family == "char":
        n = rng.randrange(1, 256)  # Plain char is signed on some targets only.
        if whole:
            store_narrowed(n, "char(iand(wide, 255_8))")
        else:
            code.store(f"{f} = char({n})", f"{c} = (char){n}")
        code.see(f, f"ichar({f})", f"{c} < 0 ? {c} + 256 : {c}", n)
    elif t.family == "bool":
        n = rng.randrange(2)
        code.store(f"{f} = {'.true.' if n else '.false.'}", f"{c} = {n}")
        code.see(f, f"merge(1, 0, {f})", c, n)
    elif t.family == "real":
        x = real()
        code.store(f"{f} = {x!r}_{t.kind}", f"{c} = {x!r}")
        code.see(f, f, c, x)
    elif t.family == "complex":
        x, y = real(), real()
        code.store(f"{f} = ({x!r}_{t.kind}, {y!r}_{t.kind})", f"{c} = CMPLX({x!r}, {y!r})")
        code.see(f"{f}%re", f"real({f})", f"creal({c})", x)
        code.see(f"{f}%im", f"aimag({f})", f"cimag({c})", y)
    else:
        n = rng.randrange(256)
        code.store(f"call make_ptr({n}_8, {f})", f"make_ptr(&(int64_t){{{n}}}, &{c})")
        code.f_see.append(f"call see_ptr({f})")
        code.c_see.append(f"see_ptr(&{c});")
        code.expected.append((f, str(n)))


def add_value(code: Code, rng: random.Random, t: Type, f: str, c: str, whole: bool = True) -> None:
    """Give a random value to the object named `f` in Fortran and `c` in C."""
    if isinstance(t, Scalar):
        add_scalar(code, rng, t, f, c, whole)
    elif isinstance(t, String):
        text = "".join(rng.choices(string.ascii_letters, k=t.length))
        code.store(f"{f} = '{text}'", f'memcpy({c}, "{text}", {t.length})')
        code.see(f"len({f})", f"len({f}, 8)", f"{c}_len", t.length)
        for i, letter in enumerate(text, 1):
            code.see(f"{f}({i}:{i})", f"ichar({f}({i}:{i}))", f"{c}[{i - 1}]", ord(letter))
    else:
        for i, (member, extent) in enumerate(t.fields, 1):
            for f_at, c_at in [(f"({j + 1})", f"[{j}]") for j in range(extent)] or [("", "")]:
                add_value(code, rng, member, f"{f}%m{i}{f_at}", f"{c}.m{i}{c_at}", False)


class Case:
    """One signature, its values, and its source text in both languages."""

    def __init__(self, number: int, sig: Signature) -> None:
        self.number, self.sig = number, sig
        self.args = {f"a{i}": t for i, t in enumerate(sig.args, 1)}
        self.structs: dict[Struct, str] = {}
        self.inputs, self.output = Code(), Code()
        rng = random.Random(number)
        for name, t in self.args.items():
            self.name_structs(t)
            add_value(self.inputs, rng, t, name, name)
        if sig.result:
            self.name_structs(sig.result)
            add_value(self.output, rng, sig.result, "r", "r")
        self.expected = self.inputs.expected + self.output.expected

    def name_structs(self, t: Type) -> None:
        if isinstance(t, Struct) and t not in self.structs:
            for member, _ in t.fields:
                self.name_structs(member)
            self.structs[t] = f"t{self.number}_{len(self.structs)}"

    def f_type(self, t: Type) -> str:
        if isinstance(t, String):
            return f"character({t.length})"
        return t.fortran if isinstance(t, Scalar) else f"type({self.structs[t]})"

    def c_type(self, t: Scalar | Struct) -> str:
        return t.c if isinstance(t, Scalar) else f"struct {self.structs[t]}"

    def fortran_types(self) -> Iterator[str]:
        for t, name in self.structs.items():
            yield f"type, bind(c) :: {name}"
            for i, (member, extent) in enumerate(t.fields, 1):
                yield f"{self.f_type(member)} :: m{i}" + (f"({extent})" if extent else "")
            yield "end type"

    def fortran(self) -> Iterator[str]:
        n, sig, names = self.number, self.sig, ", ".join(self.args)
        unit = "function" if sig.result else "subroutine"
        result = [f"{self.f_type(sig.result)} :: r"] if sig.result else []
        wide = "integer(8), volatile :: wide"

        def header(name: str) -> Iterator[str]:
            suffix = (" result(r)" if sig.result else "") + (" bind(c)" if sig.bind_c else "")
            yield from (f"{unit} {name}({names}){suffix}", "use common", *result)
            for arg, t in self.args.items():
                declared = "character(*)" if isinstance(t, String) else self.f_type(t)
                yield f"{declared}{', value' if sig.bind_c else ''} :: {arg}"

        def driver(name: str, procedure: str, *body: str) -> Iterator[str]:
            yield from (f"subroutine {name}{n}(p) bind(c)", "use common", "type(c_funptr) :: p")
            yield from ("interface", *header(procedure), "end", "end interface", *body, "end")

        def caller(callee: str, *setup: str) -> Iterator[str]:
            yield from (f"procedure(c{n}), pointer :: pointee", wide, *result)
            yield from (f"{self.f_type(t)} :: {name}" for name, t in self.args.items())
            yield from (*setup, *self.inputs.f_set)
            call = f"{callee}({names})"
            if isinstance(sig.result, Struct):  # Assigning one may need the runtime.
                yield from (f"call report({call})", "contains", "subroutine report(r)")
                yield from (*result, *self.output.f_see, "end subroutine")
            else:
                yield from (f"r = {call}" if sig.result else f"call {call}", *self.output.f_see)

        yield from (*header(f"f{n}"), wide, *self.inputs.f_see, *self.output.f_set, "end")
        yield from driver("address", f"f{n}", f"p = c_funloc(f{n})")
        # Two callers, so that one call cannot leave the right registers for the other.
        yield from driver("direct", f"c{n}", *caller(f"c{n}"))
        associate = "call c_f_procpointer(p, pointee)"
        yield from driver("indirect", f"c{n}", *caller("pointee", associate))

    def c_types(self) -> Iterator[str]:
        for struct, name in self.structs.items():
            yield f"struct {name} {{"
            for i, (member, extent) in enumerate(struct.fields, 1):
                yield f"{self.c_type(member)} m{i}" + (f"[{extent}];" if extent else ";")
            yield "};"

    def c(self) -> Iterator[str]:
        n, sig = self.number, self.sig
        yield from self.c_types()

        # Without BIND(C), a CHARACTER result is a leading (address, length) pair
        # and the lengths of CHARACTER arguments follow all the other arguments.
        params: list[tuple[str, str]] = []  # (declaration, actual argument)
        trailing: list[tuple[str, str]] = []
        variables, loads, returns = ["volatile int64_t wide;"], [], "void"
        for name, t in ({"r": sig.result} | self.args).items():
            if isinstance(t, String):
                variables.append(f"char {name}[{t.length + 1}]; size_t {name}_len = {t.length};")
                params.append((f"char *{name}", name))
                (params if name == "r" else trailing).append((f"size_t {name}_len", f"{name}_len"))
            elif t:
                variables.append(f"{self.c_type(t)} {name};")
                if name == "r":
                    returns = self.c_type(t)
                elif sig.bind_c:
                    params.append((f"{self.c_type(t)} {name}", name))
                else:
                    params.append((f"{self.c_type(t)} *{name}_ref", f"&{name}"))
                    loads.append(f"{self.c_type(t)} {name} = *{name}_ref;")
        formals = ", ".join(formal for formal, _ in params + trailing) or "void"
        actuals = ", ".join(actual for _, actual in params + trailing)
        c_name, f_name = (f"{side}{n}{'' if sig.bind_c else '_'}" for side in "cf")
        assign = "" if returns == "void" else "r = "

        yield from (f"{returns} {c_name}({formals}) {{", variables[0], *loads, *self.inputs.c_see)
        if isinstance(sig.result, String):
            yield f"if (r_len != {sig.result.length}) abort();"
        yield from ([f"{returns} r;"] if assign else [])
        yield from (*self.output.c_set, "return r; }" if assign else "}")

        yield f"{returns} {f_name}({formals});"
        yield f"void address{n}(proc *), direct{n}(proc *), indirect{n}(proc *);"
        yield from (f"static void run{n}(int mode) {{", *variables)
        # The spare element keeps an oversized C_FUNPTR from hiding every other result.
        yield f"proc p[2] = {{(proc){c_name}}};"
        yield f"if (mode >= 2) {{ (mode == 2 ? direct{n} : indirect{n})(p); return; }}"
        yield from (f"address{n}(p);", *self.inputs.c_set)
        yield f"if (mode == 0) {assign}{f_name}({actuals});"
        yield f"else {assign}(({returns} (*)({formals}))p[0])({actuals});"
        yield from (*self.output.c_see, "}")


FORTRAN_PRELUDE = """module common
use iso_c_binding
interface
subroutine see_int(x) bind(c); integer(8) :: x; end
subroutine see_real(x) bind(c); real(8) :: x; end
subroutine see_ptr(p) bind(c); import; type(c_ptr) :: p; end
subroutine make_ptr(n, p) bind(c); import; integer(8) :: n; type(c_ptr) :: p; end
end interface"""

C_PRELUDE = r"""#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#define CMPLX __builtin_complex
#define creal __real__
#define cimag __imag__
#define OPAQUE __attribute__((weak, noinline))
typedef void (*proc)(void);
static char anchor[256];
OPAQUE void see_int(int64_t *x) { printf(" %" PRId64, *x); }
OPAQUE void see_real(double *x) { printf(" %.17g", *x); }
OPAQUE void see_ptr(void **p) { printf(" %" PRIdPTR, (intptr_t)*p - (intptr_t)anchor); }
OPAQUE void make_ptr(int64_t *n, void **p) { *p = anchor + *n; }
/* A mismatch can crash or hang, so each call has a process of its own. */
static void run(void (*test)(int)) {
  for (int mode = 0, status = -1; mode < 4; mode++) {
    if (fork() == 0) { alarm(10); test(mode); exit(0); }
    wait(&status);
    printf(" %d\n", status);
    fflush(stdout);
  }
}"""


def fortran_source(cases: Sequence[Case]) -> str:
    types = [line for case in cases for line in case.fortran_types()]
    procedures = [line for case in cases for line in case.fortran()]
    return "\n".join([FORTRAN_PRELUDE, *types, "end module", *procedures, ""])


def c_source(cases: Sequence[Case]) -> str:
    functions = [line for case in cases for line in case.c()]
    calls = [f"run(run{case.number});" for case in cases]
    return "\n".join([C_PRELUDE, *functions, "int main(void) {", *calls, "}", ""])
