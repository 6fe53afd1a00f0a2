! A local pointer into a TARGET that is reached through host association.
!
! RUN: spruce -O0 -I %inputs %s && ./a.out
! RUN: spruce -O2 -I %inputs %s && ./a.out
include 'checks.inc'

subroutine host()
  use checks
  implicit none
  integer, target :: a(5)

  call ramp(a)
  call by_forall()
  call same('forall', a, [1, 1, 2, 3, 4])
  call ramp(a)
  call by_where()
  call same('where', a, [1, 1, 2, 3, 4])
  call ramp(a)
  call by_section()
  call same('section', a, [1, 2, 4, 6, 8])

contains

  subroutine by_forall()
    integer, pointer :: p(:)
    integer :: i
    p => a(2:)
    forall (i = 1:4) p(i) = a(i)
  end subroutine by_forall

  subroutine by_where()
    integer, pointer :: p(:)
    p => a(2:)
    where (p > 0) p = a(:4)
  end subroutine by_where

  subroutine by_section()
    integer, pointer :: p(:)
    p => a(2:)
    p = 2*a(:4)
  end subroutine by_section
end subroutine host

program host_target_alias
  use checks
  implicit none
  call host()
  call finish()
end program host_target_alias
