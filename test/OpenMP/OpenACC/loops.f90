! Checks loops, private copies, reductions and atomics in each compute construct.
!
! RUN: spruce -fopenacc -O0 %s && env OMP_NUM_THREADS=3 ./a.out | FileCheck %s
! RUN: %offload -fopenacc -O2 %s && env OMP_NUM_THREADS=3 ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
module work
  implicit none
  integer, parameter :: n = 60
contains
  subroutine scale(x, by)
    !$acc routine vector
    integer, intent(inout) :: x(4)
    integer :: by, i
    !$acc loop vector
    do i = 1, 4
      x(i) = x(i) * by
    end do
  end subroutine

  subroutine privates(a, first, m, extra)
    integer :: a(:), first(0:), m, i, j, t, fixed(-1:2), sized(m)
    integer, optional :: extra
    integer, allocatable :: grown(:)
    allocate (grown(3:6))
    t = 7
    fixed = 5
    !$acc parallel loop private(fixed, sized, grown) firstprivate(first)
    do i = 1, n
      fixed = i
      call scale(fixed, m)
      sized = first(0)
      grown = [1, 2, 3, 4]
      t = fixed(-1) + sum(sized) + grown(6)
      if (present(extra)) t = t + extra
      a(i) = t
    end do
    if (any(a /= [(i * m + 2 * m + 4, i = 1, n)])) error stop 1
    if (t /= 7 .or. any(fixed /= 5)) error stop 2

    ! Gangs have an array each, and the lanes of a gang share one.
    !$acc parallel firstprivate(first)
    !$acc loop gang
    do i = 1, n
      first(1) = i
      a(i) = first(0) + first(1)
    end do
    !$acc end parallel
    if (any(a /= [(i + 2, i = 1, n)]) .or. first(1) /= 3) error stop 3
    !$acc parallel num_gangs(1) private(sized)
    t = 10
    !$acc loop vector
    do j = 1, m
      sized(j) = j * t
    end do
    !$acc loop vector
    do j = 1, m
      a(j) = sized(m + 1 - j)
    end do
    !$acc end parallel
    if (any(a(:3) /= [30, 20, 10]) .or. t /= 7) error stop 4
  end subroutine

  subroutine strings(text)
    character(*) :: text
    integer :: i, codes(n)
    logical :: seen, was
    seen = .true.
    !$acc parallel loop default(none) firstprivate(text) copyout(codes, was) copy(seen)
    do i = 1, n
      text(1:1) = achar(i)
      codes(i) = iachar(text(1:1)) + iachar(text(2:2))
      if (i /= n) cycle
      !$acc atomic capture
      was = seen
      seen = seen .or. .false.
      !$acc end atomic
    end do
    if (any(codes /= [(i + 98, i = 1, n)]) .or. text /= 'ab' .or. .not. was) error stop 5

    ! The variable of a BLOCK hides the host's.
    !$acc parallel loop
    do i = 1, n
      block
        integer :: seen(2)
        character(2) :: text
        seen = i
        text = 'no'
        codes(i) = sum(seen) + iachar(text(2:2)) - 109
      end block
    end do
    if (any(codes /= [(2 * i + 2, i = 1, n)]) .or. text /= 'ab') error stop 6
  end subroutine

  subroutine reductions()
    integer :: i, j, total, bits, counts(0:3), rows(n), t
    integer(8) :: least
    real(8) :: most
    complex :: z
    logical :: every, odd
    total = 5; bits = -1; counts = 1; least = 100; most = -9; z = 1
    every = .true.; odd = .false.
    !$acc parallel loop reduction(+:total, counts, z) reduction(iand:bits) reduction(min:least) &
    !$acc reduction(max:most) reduction(.and.:every) reduction(.neqv.:odd)
    do i = n, 1, -1
      total = total + i
      counts(mod(i, 4)) = counts(mod(i, 4)) + 1
      z = z + (0, 1)
      bits = iand(bits, ior(i, 64))
      least = min(least, i + 3_8)
      most = max(most, -1d0 * i)
      every = every .and. i > 0
      odd = odd .neqv. i <= 7
    end do
    if (total /= 1835 .or. any(counts /= 16) .or. z /= (1, n) .or. bits /= 64) error stop 10
    if (least /= 4 .or. most /= -1 .or. .not. (every .and. odd)) error stop 11

    !$acc parallel reduction(+:total)
    total = total + 1
    !$acc loop gang
    do i = 1, n
      t = 0
      !$acc loop vector reduction(+:t)
      do j = 1, i
        t = t + 2
      end do
      rows(i) = t
      total = total + 1
    end do
    !$acc end parallel
    if (total /= 1896 .or. any(rows /= [(2 * i, i = 1, n)])) error stop 12

    !$acc parallel num_gangs(n / 10) reduction(+:total)
    !$acc loop vector
    do i = 1, 2
      total = total + i
    end do
    !$acc end parallel
    !$acc parallel
    !$acc loop worker reduction(+:total)
    do i = 1, n
      total = total + 1
    end do
    !$acc end parallel
    if (total /= 1974) error stop 13
  end subroutine

  subroutine shapes()
    integer :: i, j, k, a(n, 5), b(n), tickets(n), next, mine
    a = 0
    !$acc parallel loop collapse(2)
    do j = 1, 5, 2
      do i = 1, n
        a(i, j) = a(i, j) + 1
      end do
    end do
    !$acc parallel loop tile(2, 4)
    do j = 1, 5
      do i = 1, n
        !$acc cache(a(i, j))
        a(i, j) = a(i, j) + 10
      end do
    end do
    !$acc parallel loop collapse(force:2)
    do j = 1, 5
      k = 100
      do i = 1, n
        a(i, j) = a(i, j) + k
      end do
    end do
    if (any(a(:, ::2) /= 111) .or. any(a(:, 2::2) /= 110)) error stop 20

    b = 0; next = 0; k = 2
    !$acc parallel loop copy(next)
    do i = 2, n, k
      if (i == 4) cycle
      do j = 1, n
        if (j * j >= i) exit
      end do
      b(i) = j
      !$acc atomic capture
      next = next + 1
      mine = next
      !$acc end atomic
      tickets(mine) = mine
    end do
    if (any(b(:10) /= [0, 2, 0, 0, 0, 3, 0, 3, 0, 4]) .or. b(n) /= 8) error stop 21
    if (next /= 29 .or. sum(tickets(:29)) /= 435) error stop 22
    !$acc serial loop
    do i = 2, n
      b(i) = b(i - 1) + 1
    end do
    if (b(n) /= n - 1) error stop 23
  end subroutine

  subroutine kernels(last, found)
    integer :: last, i, j, t, total, a(n), b(n, 3)
    logical :: found
    total = 0
    !$acc kernels
    a = 1
    do i = 2, n
      a(i) = a(i - 1) + 1
    end do
    do j = 1, 3
      do i = 1, n
        t = a(i) * j
        b(i, j) = t
      end do
    end do
    do i = 1, n
      last = b(i, 2)
      a(i) = last
    end do
    !$acc loop independent
    do i = 1, n
      if (a(i) == 14) found = .true.
    end do
    !$acc loop independent
    do i = 1, n
      total = total + a(i)
    end do
    do concurrent (i = 1:n, j = 1:2)
      b(i, j) = -b(i, j)
    end do
    where (a > 4) a = 0
    !$acc end kernels
    if (last /= 2 * n .or. .not. found .or. total /= 3660) error stop 30
    if (any(b(n, :) /= [-n, -2 * n, 3 * n]) .or. sum(a) /= 6) error stop 31
  end subroutine
end module

program main
  use work
  implicit none
  integer :: a(2 * n), first(2) = [2, 3], last
  logical :: found = .false.
  character(2) :: text = 'ab'
  call privates(a(::2), first, 3)
  call strings(text)
  call reductions()
  call shapes()
  call kernels(last, found)
  print '(a)', 'ok'
end program
