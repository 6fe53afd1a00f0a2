"""The element types, extents and kinds of storage that a statement's arrays may have."""

from __future__ import annotations

from dataclasses import dataclass

# No extent is a multiple of a vector's length, and three arrays fit in a second-level cache.
EXTENTS = {1: (12007, 1, 1), 2: (131, 93, 1), 3: (37, 19, 17)}


@dataclass(frozen=True)
class Element:
    name: str
    family: str
    declaration: str
    # How far the checksums may differ: sums in another order round differently.
    tolerance: float = 1e-9


ELEMENTS = [
    Element("real32", "real", "real(sp)", 2e-4),
    Element("real64", "real", "real(dp)"),
    Element("int32", "integer", "integer"),
    Element("int64", "integer", "integer(int64)"),
    Element("complex32", "complex", "complex(sp)", 2e-4),
    Element("complex64", "complex", "complex(dp)"),
    Element("particle", "record", "type(particle)"),
    Element("name", "string", "character(12)"),
]


@dataclass(frozen=True)
class Storage:
    """Where u, v and w are, as pieces of the program in `cases.py`.

    In the pieces, `$T` is the element type, `$colons` a deferred shape, and `$bounds` the extents.
    """

    name: str
    # Declarations in the module. The arrays that the main program allocates are among them.
    owners: str = "$T, allocatable, dimension($colons) :: all_u, all_v, all_w"
    # How the main program names an array, and any bounds other than 1 to the extent.
    owner: str = "all_{}"
    allocation: str = "$bounds"
    part: str = ""
    # The timed procedure's arguments, and how it names an array.
    dummies: str = "u, v, w"
    declarations: str = ""
    actuals: str = ""
    spelling: str = "{}"
    # What surrounds the statement.
    before: str = ""
    after: str = ""


def dummy_arrays(name: str, attributes: str, held: str = "allocatable") -> Storage:
    return Storage(name, f"$T, {held}, dimension($colons) :: all_u, all_v, all_w",
                   declarations=f"$T, {attributes} :: u, v, w")


def module_arrays(name: str, attributes: str) -> Storage:
    return Storage(name, f"$T, {attributes}, dimension($colons) :: u, v, w", "{}", dummies="")


def components(name: str, attributes: str, keyword: str, spelling: str = "model%now%{}",
               before: str = "", after: str = "") -> Storage:
    types = f"""type :: fields
    $T, {attributes}, dimension($colons) :: u, v, w
  end type
  type :: simulation
    integer :: steps = 0
    type(fields) :: now, levels(3)
  end type
  type(simulation) :: whole"""
    owner = "whole%levels(2)%{}" if "levels" in spelling else "whole%now%{}"
    return Storage(name, types, owner, dummies="model", actuals="whole", spelling=spelling,
                   declarations=f"{keyword}(simulation), intent(inout) :: model",
                   before=before, after=after)


EXPLICIT_SHAPE = dummy_arrays("explicit_shape", "dimension($bounds)")
STORAGES = [
    EXPLICIT_SHAPE,
    dummy_arrays("assumed_shape", "dimension($colons)"),
    dummy_arrays("contiguous", "contiguous, dimension($colons)"),
    dummy_arrays("optional_target", "optional, target, dimension($colons)"),
    dummy_arrays("allocatable", "allocatable, dimension($colons)"),
    dummy_arrays("pointer", "pointer, dimension($colons)", held="pointer"),
    Storage("inside_halo", allocation="$padded_bounds", part="($interior)",
            declarations="$T, dimension($colons) :: u, v, w"),
    Storage("local_pointer", dummies="whole_u, whole_v, whole_w",
            declarations="$T, target, dimension($bounds) :: whole_u, whole_v, whole_w\n"
                         "$T, pointer, dimension($colons) :: u, v, w",
            before="u => whole_u; v => whole_v; w => whole_w"),
    Storage("host", declarations="$T, dimension($colons) :: u, v, w",
            before="call internal()\ncontains\nsubroutine internal()", after="end subroutine"),
    module_arrays("module_allocatable", "allocatable"),
    module_arrays("module_pointer", "pointer"),
    components("component", "allocatable", "type"),
    components("pointer_component", "pointer", "class"),
    components("time_level", "allocatable", "class", "model%levels(lag)%{}"),
    components("associate_name", "allocatable", "class", "{}",
               "associate (u => model%now%u, v => model%now%v, w => model%now%w)", "end associate"),
]
