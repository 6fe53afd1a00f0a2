! Statements and loops whose threads or kernels could race, on sizes from none to several pieces.
! RUN: %threads %everything %s -o threads && ./threads
! RUN: env OMP_NUM_THREADS=1 ./threads && env OMP_NUM_THREADS=7 ./threads
! RUN: %device %everything -O1 %s -o device && ./device
module cases
  implicit none
contains
  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop what
  end subroutine

  subroutine stencil(u, n)
    integer, intent(in) :: n
    integer, intent(inout) :: u(0:4, 0:n + 1)
    u(1:3, 1:n) = u(1:3, 0:n - 1) + 2*u(1:3, 2:n + 1) - u(0:2, 1:n)
  end subroutine

  subroutine column(n, x, y)
    integer :: n, x(n), y(n), k, work(n)
    work = 2*x
    y(1) = work(n)
    do k = 2, n
      y(k) = y(k - 1) + work(k)
    end do
  end subroutine

  subroutine loops(n)
    integer, intent(in) :: n
    integer :: a(n, n), b(n, n), w(n), i, j, t, last, total, most, seen
    logical :: odd
    do j = n, 1, -1
      do i = 1, n
        a(i, j) = i - 3*j
      end do
    end do
    call expect(j == 0, 'final index')
    b = 0
    last = -7
    do j = 1, n
      w = a(:, j)
      last = j
      do i = 1, j
        if (mod(i, 2) == 0) then
          t = w(i)
        else
          t = -w(n + 1 - i)
        end if
        b(i, j) = t
      end do
    end do
    call expect(last == merge(n, -7, n > 0), 'last value')
    do j = 1, n
      do i = 1, n
        if (b(i, j) /= merge(merge(i - 3*j, 3*j - n - 1 + i, mod(i, 2) == 0), 0, i <= j)) error stop 'triangle'
      end do
    end do
    total = 5
    most = -huge(most)
    odd = .false.
    do j = 1, n
      do i = 1, n
        total = total - a(i, j)
        most = max(a(i, j), most)
        odd = odd .neqv. i == j
      end do
    end do
    call expect(total == 5 + n*n*(n + 1) .and. (odd .eqv. mod(n, 2) == 1), 'accumulations')
    call expect(most == merge(n - 3, -huge(most), n > 0), 'maximum')
    most = -100
    do j = 1, n
      if (abs(a(1, j) + 5) > most) most = abs(a(1, j) + 5)
    end do
    call expect(most == merge(max(3*n - 6, 3), -100, n > 0), 'test and assignment')
    call expect(all(findloc(a, 4 - 3*n) == merge([1, n - 1], [0, 0], n > 1)), 'search')
    call expect((any(a(:, :) < -60) .eqv. n > 20) .and. all(a < n), 'quantifiers')
    ! Neither a running total nor a value that only some trips assign is private.
    total = 0
    seen = 0
    do j = 1, n
      total = total + j
      if (j == 2) seen = 9
      b(1, j) = total + seen
    end do
    call expect(all(b(1:min(n, 1), :) == reshape([(j*(j + 1)/2 + merge(9, 0, j > 1), j = 1, n)], [min(n, 1), n])), 'scan')
    do j = 1, n
      call column(n, a(:, j), b(:, j))
    end do
    do j = 1, n
      if (b(n, j) /= 2*(n - 3*j) + n*(n + 1) - 2 - 6*j*(n - 1)) error stop 'columns'
    end do
  end subroutine

  subroutine concurrent(n)
    integer, intent(in) :: n
    integer :: to(n), a(n), bins(0:2), scratch(2), i
    real :: total
    to = [(n + 1 - i, i = 1, n)]
    a = 1
    total = 0
    do concurrent (i = 1:n) reduce(+: total)
      total = total + i
    end do
    do concurrent (i = 1:n)
      scratch = [i, 2]
      a(to(i)) = a(to(i)) + product(scratch)
    end do
    bins = 0
    do concurrent (i = 1:n) reduce(+: bins)
      bins(mod(i, 3)) = bins(mod(i, 3)) + 1
    end do
    call expect(total == n*(n + 1)/2 .and. all(a == 1 + 2*to) .and. sum(bins) == n, 'concurrent')
  end subroutine

  subroutine shifted(p, q)
    integer, pointer :: p(:), q(:)
    integer :: i
    do i = 1, size(p)
      p(i) = q(i) + 1
    end do
  end subroutine

  subroutine extrema(x, masked, at, back)
    real, intent(in) :: x(:)
    real, intent(out) :: masked
    integer, intent(out) :: at, back
    masked = maxval(x, mask=.not. x > 0)
    at = maxloc(x, 1)
    back = minloc(x, 1, back=.true.)
  end subroutine

  subroutine products(n)
    integer, intent(in) :: n
    real :: a(n, 9), b(9, n), c(n, n), rows(n)
    integer :: i, j
    forall (i = 1:n, j = 1:9) a(i, j) = i + j
    b = transpose(a) - 1
    c = matmul(a, b)
    rows = matmul(a, [(1.0, j = 1, 9)]) + sum(a, dim=2)
    do j = 1, n
      if (rows(j) /= 18*j + 90) error stop 'rows'
      do i = 1, n
        if (c(i, j) /= 9*i*(j - 1) + 45*(i + j - 1) + 285) error stop 'product'
      end do
    end do
  end subroutine
end module

program main
  use cases
  implicit none
  integer, parameter :: sizes(*) = [0, 1, 2, 5, 23]
  integer, target :: line(40)
  integer, pointer :: p(:), q(:)
  integer, allocatable :: u(:, :), old(:, :)
  real :: x(12), masked
  character(7) :: names(9), joined(9)
  integer :: k, n, i, j, at, back

  do k = 1, size(sizes)
    n = sizes(k)
    u = reshape([(mod(i*i, 17), i = 1, 5*(n + 2))], [5, n + 2])
    old = u
    call stencil(u, n)
    do j = 2, n + 1
      do i = 2, 4
        if (u(i, j) /= old(i, j - 1) + 2*old(i, j + 1) - old(i - 1, j)) error stop 'window'
      end do
    end do
    call loops(n)
    call concurrent(n)
    call products(n)
  end do

  do i = 1, size(names)
    names(i) = repeat('x', mod(i, 4))
  end do
  do i = 1, size(names)
    joined(i) = trim(names(i))//'.'//names(size(names) + 1 - i)
  end do
  do i = 2, size(names)
    names(i) = 'y'//names(i - 1)
  end do
  call expect(joined(6) == 'xx.' .and. joined(7) == 'xxx.xxx' .and. names(3) == 'yyx', 'strings')

  line = 0
  p => line(2:20)
  q => line(1:19)
  call shifted(p, q)
  q => line(20:2:-1)
  p => line(22:40)
  call shifted(p, q)
  call expect(line(20) == 19 .and. line(22) == 20 .and. line(40) == 2, 'pointers')

  ! Only the last piece has an element that the mask selects.
  x = 3
  x(12) = real(z'FF800000')
  call extrema(x, masked, at, back)
  call expect(masked < -huge(x) .and. at == 1 .and. back == 12, 'infinity')
  x(1:4) = real(z'7FC00000')
  x(12) = 3
  call extrema(x, masked, at, back)
  call expect(masked /= masked .and. at == 5 .and. back == 12, 'NaN')
  x = [1., -0., 0., (1., i = 1, 8), 0.]
  call extrema(x, masked, at, back)
  call expect(sign(1., masked) < 0, 'signed zero')
end program
