add_spruce_dialect()
foreach(group ABI Arrays Calls Checks Directives Flang Intrinsics Loops Memory OpenACC OpenMP
              Parallel Phases Records Synchronization)
  add_spruce_passes(${group})
endforeach()
add_spruce_passes(Reductions)
