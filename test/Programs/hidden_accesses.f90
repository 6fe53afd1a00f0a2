! Reads and writes that a statement's own text does not show.
!
! RUN: spruce -O0 -fopenmp -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O3 -g -march=native -fopenmp -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module hidden
  use checks
  implicit none
contains
  subroutine host_targets()
    integer, target :: a(4), k
    integer, pointer :: p(:), q
    integer :: before, after
    p => a
    q => k
    call ramp(a)
    p(:) = reversed()
    call same('result for a pointer to a host variable', a, [4, 3, 2, 1])
    p = p + opposite([1, 2, 3, 4])
    call same('elemental reads what a pointer assigns', a, [5, 5, 5, 5])
    k = 1
    before = q
    call bump()
    after = q
    call same('internal procedure changes a pointee', [before, after], [1, 2])
  contains
    function reversed()
      integer :: reversed(4), i
      do i = 1, 4
        reversed(i) = a(5 - i)
      end do
    end function reversed
    elemental integer function opposite(i)
      integer, intent(in) :: i
      opposite = a(5 - i)
    end function opposite
    subroutine bump()
      k = k + 1
    end subroutine bump
  end subroutine host_targets

  subroutine directives(first)
    integer, intent(in) :: first
    integer :: n, before, added, captured, old
    n = first
    before = n
    !$omp atomic
    n = n + 1
    added = n
    !$omp atomic capture
    old = n
    n = n*2
    !$omp end atomic
    captured = n
    call same('atomic', [before, added, old, captured], [3, 4, 4, 8])
  end subroutine directives

  ! Only the first two iterations use a(1:2), but all of them use a(1:n).
  subroutine short_section(a, b, y, n)
    integer :: n, a(n + 2), b(n), y(n)
    y = [a(1:2), b(3:n)] + a(1:n)
    a(3:n + 2) = y
  end subroutine short_section

  subroutine short_pointer(p, q, b, y, n)
    integer, pointer :: p(:), q(:)
    integer :: n, b(n), y(n)
    y = [p(1:2), b(3:n)] + p(1:n)
    q(1:n) = y
  end subroutine short_pointer

  subroutine shifts(x, dim)
    integer, intent(in) :: x(:, :)
    integer, intent(in), optional :: dim
    integer, pointer :: nothing
    nothing => null()
    call same('absent DIM', cshift(x, 1, dim), reshape([21, 11, 22, 12], [2, 2]))
    call same('absent DIM, end-off', eoshift(x, 1, dim=dim), reshape([21, 0, 22, 0], [2, 2]))
    call same('null DIM', cshift(x, 1, nothing), reshape([21, 11, 22, 12], [2, 2]))
  end subroutine shifts
end module hidden

function first_entry() result(r)
  integer :: r(4), e(4)
  entry second_entry() result(e)
  r = [1, 2, 3, 4]
  r = reversed()
contains
  function reversed()
    integer :: reversed(4), i
    do i = 1, 4
      reversed(i) = e(5 - i)
    end do
  end function reversed
end function first_entry

program hidden_accesses
  use hidden
  implicit none
  interface
    function first_entry()
      integer :: first_entry(4)
    end function first_entry
  end interface
  integer, target :: a(42)
  integer, pointer :: p(:), q(:)
  integer :: zeros(40) = 0, y(40), m(2, 2), i

  call host_targets()
  call directives(3)
  call same('results of entries share storage', first_entry(), [4, 3, 2, 1])
  call ramp(a)
  call short_section(a, zeros, y, 40)
  call same('long section after a short one', a, [1, 2, 2, 4, (i, i = 3, 40)])
  call ramp(a)
  p => a
  q => a(3:)
  call short_pointer(p, q, zeros, y, 40)
  call same('long pointer section after a short one', a, [1, 2, 2, 4, (i, i = 3, 40)])
  call ramp(m)
  call shifts(m)
  call finish()
end program hidden_accesses
