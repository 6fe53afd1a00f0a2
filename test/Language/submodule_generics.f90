! A generic of a submodule may name what that defines by MODULE PROCEDURE.
! RUN: split-file %s %t.dir
! RUN: spruce -c parent.f90 && spruce child.f90 parent.o && ./a.out | FileCheck %s
! RUN: cat parent.f90 child.f90 > whole.f90 && spruce whole.f90 && ./a.out | FileCheck %s
! CHECK: 12
! Builds for gfortran wait for this file.
! RUN: test -s shapes@areas.smod

!--- parent.f90
module shapes
  interface
    module integer function square(side)
      integer, intent(in) :: side
    end function
    module subroutine report
    end subroutine
  end interface
end module
submodule (shapes) areas
  interface area
    procedure square
  end interface
contains
  module procedure square
    square = side**2
  end procedure
  integer function cube_face()
    cube_face = area(2)
  end function
end submodule
!--- child.f90
submodule (shapes:areas) reports
contains
  module procedure report
    print *, area(2) + 2*cube_face()
  end procedure
end submodule
use shapes
call report
end
