//===- Passes.td - Repairing and raising what Flang makes -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "spruce/Dialect/SprucePass.td"

def KeepEnvironment : SprucePass<"spruce-keep-environment"> {
  let summary = "Mark the procedures whose floating-point flags and modes matter";
  let description = [{
    Those are the procedures that read a flag or set a mode, those that can
    access the IEEE flags or modes and be called from another file, and all that
    they call. It must run before any canonicalization, which would erase the
    evidence of a USE statement.
  }];
  let options = [
    Option<"everywhere", "everywhere", "bool", "false", "Mark every procedure">
  ];
}

def CheckStatements : SprucePass<"spruce-check-statements"> {
  let summary = "Stop at ALLOCATE or DEALLOCATE of a variable in the wrong state";
  let description = [{
    Runs first, at every level, while the statements are as lowering wrote them.
  }];
}

def RepairPointerResults : SprucePass<"spruce-repair-pointer-results"> {
  let summary = "Give lower bounds of one to what is assigned a pointer result";
  let description = [{
    A function reference is no whole array, so LBOUND of it is one. Flang gives
    an allocatable left side the bounds of the pointer.
  }];
}

def RepairAssignments : SprucePass<"spruce-repair-assignments"> {
  let summary = "Avoid the faults in Flang's lowering of assignment";
  let description = [{
    Keeps the lower bounds of an array component or an optional dummy that an
    allocatable takes, and copies plain records with memmove.
    It runs at every level.
  }];
}

def RepairClones : SprucePass<"spruce-repair-clones"> {
  let summary = "Destroy the private records of SINGLE, SECTIONS and TEAMS";
  let description = [{
    Lowering makes these copies in line, where other constructs have a recipe.
    A polymorphic allocatable also gets its dynamic type here. This must run
    before any pass that copies or outlines code.
  }];
}

def DestroyCopies : SprucePass<"spruce-destroy-copies"> {
  let summary = "Free the copy of a variable that nothing else frees";
  let description = [{
    Lowering leaves the copy that parentheses make of a record. This runs just
    before bufferization, at every level.
  }];
}

def RepairOrderedAssignments : SprucePass<"spruce-repair-ordered-assignments"> {
  let summary = "Prepare WHERE and FORALL for Flang's general lowering";
  let description = [{
    Makes that lowering save a right side of strings or records that may overlap
    a left side, and reallocate a whole allocatable that FORALL assigns to. It
    runs at every level.
  }];
}

def LowerOrderedAssignments : SprucePass<"spruce-lower-ordered-assignments"> {
  let summary = "Run Flang's lowering on the WHERE and FORALL that are left";
  let description = [{
    Its answers about aliases are checked against Spruce's. Afterwards, vector
    subscripts are freed after their loops, a saved function result that would be
    freed before its use is copied, and stored strings whose length has become a
    constant are retyped.
  }];
}

def RaiseWhere : SprucePass<"spruce-raise-where"> {
  let summary = "Turn WHERE, and assignment through vector subscripts, into sweeps";
  let description = [{
    Each mask and each assignment becomes one spruce.sweep. Constructs with
    defined assignment, or with types that are not plain data, are left to
    Flang.
  }];
}

def RaiseForall : SprucePass<"spruce-raise-forall"> {
  let summary = "Turn FORALL into sweeps";
  let description = [{
    Handles rectangular index spaces that hold intrinsic assignments of plain
    data. Others are left to Flang.
  }];
}

def RaiseIntrinsics : SprucePass<"spruce-raise-intrinsics"> {
  let summary = "Turn references to intrinsic functions into spruce.intrinsic";
  let description = [{
    Takes HLFIR's operations and the runtime's calls alike, for each function
    that lib/Intrinsics defines. A call stays if its result is polymorphic or has
    length parameters.
  }];
}

def RaiseIdioms : SprucePass<"spruce-raise-idioms"> {
  let summary = "Recognize the intrinsic functions that lowering spells out";
  let description = [{
    LEN_TRIM, NINT, FLOOR and CEILING become spruce.intrinsic. In
    `e = max(e, x)` inside a loop, a number is made to beat a NaN, and either of
    two zeros may stand, so that the loop can accumulate in any order. That part
    runs at every level, so that all treat NaNs alike.
  }];
  let options = [
    Option<"optimize", "optimize", "bool", "true",
           "Also raise what only an expansion can lower">
  ];
}

def RaiseConstructors : SprucePass<"spruce-raise-constructors"> {
  let summary = "Turn array constructors of numbers into elemental expressions";
  let description = [{
    Takes those of up to 16 scalars, and those of up to 8 scalars and arrays.
  }];
}

def BlockLists : SprucePass<"spruce-block-lists"> {
  let summary = "Transfer the implied DO loops of unformatted I/O in blocks";
  let description = [{
    Takes loops whose items are of intrinsic types, whose trips all transfer
    the same number of bytes, and that call no impure procedure.
  }];
}

def FoldInitialValues : SprucePass<"spruce-fold-initial-values"> {
  let summary = "Make each large array in an initial value one constant";
  let description = [{
    Arrays that hold addresses or descriptors stay. This runs just before the
    conversion to LLVM, at every level.
  }];
}

def CheckLoops : SprucePass<"spruce-check-loops"> {
  let summary = "Add the checks of -fcheck=do";
  let description = [{
    Runs while the loops are as lowering wrote them.
  }];
}

def RaiseLoops : SprucePass<"spruce-raise-loops"> {
  let summary = "Turn DO and DO CONCURRENT into spruce.nest";
  let description = [{
    Loops that hold nothing but one another, with rectangular bounds, become one
    nest. A DO loop stays if it holds a directive, if something in it may
    redefine its variable, or if that may wrap.
  }];
}

def RestoreIntrinsics : SprucePass<"spruce-restore-intrinsics"> {
  let summary = "Give each spruce.intrinsic that is left back to Flang";
  let description = [{
    It becomes the operation or the runtime call that it was raised from.
  }];
}
