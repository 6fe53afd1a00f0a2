! DO loops whose pointers are loaded once, whose order changes, or that keep a MAX or MIN.
!
! RUN: spruce -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O1 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O3 -g -march=native -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module loops
  use, intrinsic :: ieee_arithmetic
  use checks
  implicit none
  type holder
    integer, pointer :: p(:) => null()
    type(holder), pointer :: next => null()
  end type holder
  integer, target :: ones(4) = 1, tens(4) = 10
  integer, pointer :: current(:)
  type(holder) :: state
contains
  subroutine switch()
    current => tens
    state%p => tens
  end subroutine switch

  subroutine unreached(h, n, p)
    type(holder), intent(in) :: h
    integer, intent(in) :: n
    integer, pointer, optional :: p(:)
    integer :: i, j, total
    total = 0
    do i = 5, n
      total = total + h%next%p(i)
    end do
    call holds('no trips', i == 5)
    do i = n, 5, -2
      total = total + p(i)
    end do
    call holds('no trips backward', i == n)
    do concurrent(i=1:n, j=n:1)
      h%next%p(i) = j
    end do
    do i = 1, n
      if (associated(h%next)) total = total + h%next%p(i)
      if (present(p)) total = total + p(i)
    end do
    call holds('guarded', total == 0 .and. i == n + 1)
  end subroutine unreached

  subroutine changed()
    type(holder), target :: h(2)
    type(holder), pointer :: at
    integer :: i, k, got(4)
    current => ones
    do i = 1, 4
      got(i) = current(i)
      if (i == 2) call switch()
    end do
    call same('by a call', got, [1, 1, 10, 10])
    h = [holder(ones, h(2)), holder(tens, h(1))]
    at => h(1)
    do i = 1, 4
      got(i) = at%p(i)
      at => at%next
    end do
    call same('along a list', got, [1, 10, 1, 10])
    k = 1
    do i = 1, 4
      got(i) = h(k)%p(i)
      k = 3 - k
    end do
    call same('by a subscript', got, [1, 10, 1, 10])
    do i = 1, 4
      got(i) = h(1)%p(i)
      if (i == 3) at = h(2)
    end do
    call same('by assignment of its holder', got, [1, 1, 1, 10])
  end subroutine changed

  ! A pointer argument may be associated anew under its other name.
  subroutine aliased(label, p, q)
    character(*), intent(in) :: label
    integer, pointer :: p(:), q(:)
    integer :: i, got(4)
    p => ones
    got(1) = p(1)
    call switch()
    got(2) = p(1)
    q => ones
    got(3) = p(1)
    current => tens
    state%p => tens
    got(4) = p(1)
    call same(label, got, [1, 10, 1, 10])
    p => ones
    do i = 1, 4
      got(i) = p(i)
      if (i == 2) call switch()
    end do
    call same(label//', in a loop', got, [1, 1, 10, 10])
  end subroutine aliased

  subroutine concurrent(n)
    integer, intent(in) :: n
    integer :: a(n, -1:3, 2), want(n, -1:3, 2), i, j, k, t
    integer(1) :: small
    a = 0
    want = 0
    do k = 1, 2
      do j = 3, -1, -2
        do i = 2, n
          if (i /= j) want(i, j, k) = 100*i + 10*j + k
        end do
      end do
    end do
    do concurrent(i=2:n, small=1:2, j=3:-1:-2, i /= j) local(t)
      t = 100*i + 10*j
      a(i, j, small) = t + small
    end do
    call holds('DO CONCURRENT', all(a == want))
  end subroutine concurrent

  subroutine extrema(n)
    integer, intent(in) :: n
    real(8) :: x(n), most, least, clamped, before(n), chosen
    integer :: i
    x = [(mod(7*i, n) - 20, i=1, n)]
    most = -99
    least = 99
    clamped = 0
    do i = 1, n
      before(i) = most
      most = max(x(i), most, -50d0)
      least = min(least, abs(x(i)) + 1)
      clamped = min(max(clamped, x(i)), 5d0)
    end do
    call holds('MAX and MIN', all([most, least, clamped, before(3)] == [n - 21, 1, 5, -6]))
    x(n) = ieee_value(most, ieee_quiet_nan)
    most = 0
    chosen = 0
    do i = 1, n
      most = max(most, x(i))
      chosen = merge(chosen, x(i), chosen > x(i))
    end do
    call holds('MAX passes over a NaN, but MERGE does not', most == n - 21 .and. ieee_is_nan(chosen))
  end subroutine extrema
end module loops

program main
  use loops
  implicit none
  call unreached(holder(), 4 + command_argument_count())
  call changed()
  call aliased('a module''s pointer', current, current)
  call aliased('a component', state%p, state%p)
  call concurrent(5)
  call extrema(100 + command_argument_count())
  call finish()
end program main
