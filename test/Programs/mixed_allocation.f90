! What direct code allocates, Flang's runtime can free, and the other way round.
!
! RUN: split-file %s %t.dir
! RUN: flang -c maker.f90 && spruce -O3 user.f90 maker.o && ./a.out | FileCheck %s
! RUN: spruce -O3 -c maker.f90 && flang user.f90 maker.o && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}

!--- maker.f90
module maker
  type bag
    character(:), allocatable :: s
  end type bag
contains
  subroutine make(n, text, bags)
    character, pointer :: text(:)
    type(bag), pointer :: bags(:)
    allocate (text(n))
    allocate (bags(n), source=bag(repeat('x', n)))
  end subroutine make
end module maker

!--- user.f90
use maker
character, pointer :: text(:)
type(bag), pointer :: bags(:)
do n = 0, 2100, 75
  call make(n, text, bags)
  if (any([(len(bags(i)%s) /= n, i=1, n)])) error stop 1
  deallocate (text, bags)
end do
print '(a)', 'ok'
end
