! RUN: spruce -O2 -fno-backtrace -I %S/Inputs %s && %S/Inputs/each-case | FileCheck %s
! CHECK: status 2 {{.*}}failed_copy.f90:{{[0-9]+}}: {{.*}}cannot allocate 2000000000 bytes of memory for the copy of a component
! CHECK-NEXT: status 0 1.
include 'cases.inc'

program failed_copy
  use cases
  type :: field
    real, allocatable :: values(:)
  end type field
  type(field) :: old, new
  allocate (old%values(merge(500000000, 5, case_number() == 1)))
  old%values(1) = 1
  new = old
  print *, new%values(hidden(1))
end program failed_copy
