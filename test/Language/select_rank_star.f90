! RANK(*) keeps the dynamic type of a polymorphic selector, whatever its rank.
! RUN: spruce %s && ./a.out | FileCheck %s
! RUN: spruce -O2 -fcheck=all %s && ./a.out | FileCheck %s
! CHECK: 5 50
module cells
  type :: cell
    integer :: id
  end type
  type, extends(cell) :: heavy
    integer :: mass
  end type
contains
  subroutine pass_on(x)
    class(cell) :: x(2, *)
    call show(x)
  end subroutine
  subroutine show(x)
    class(cell) :: x(..)
    select rank (x)
    rank (1)
      error stop 1
    rank (*)
      select type (fifth => x(5))
      type is (heavy)
        print *, x(5)%id, fifth%mass
      end select
    end select
  end subroutine
end module
use cells
type(heavy) :: grid(2, 3)
grid = reshape([(heavy(i, 10*i), i=1, 6)], [2, 3])
call pass_on(grid)
end
