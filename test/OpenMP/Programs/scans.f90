! SCAN gives each iteration the reduction of those before it, on any number of threads.
!
! RUN: spruce -fopenmp -O0 %s && env OMP_NUM_THREADS=3 ./a.out
! RUN: spruce -fopenmp -O2 %s && env OMP_NUM_THREADS=3 ./a.out && env OMP_NUM_THREADS=1 ./a.out
module scans
  implicit none
  type :: text
    character(:), allocatable :: letters
  end type
  ! The order of the operands matters here.
  !$omp declare reduction(append : text : omp_out%letters = omp_out%letters // omp_in%letters) &
  !$omp& initializer(omp_priv%letters = '')
contains
  subroutine offsets(sizes, starts, total, last)
    integer :: sizes(:), starts(:), total, last, i
    !$omp do simd reduction(inscan, + : total) lastprivate(last)
    do i = 1, size(sizes)
      starts(i) = total
      last = total
      !$omp scan exclusive(total)
      total = total + sizes(i)
    end do
  end subroutine
end module

program main
  use scans
  implicit none
  integer :: i, j, n, total, last, peak, got(50), peaks(50), pair(2), pairs(2, 6)
  type(text) :: word, prefixes(7)

  total = 5; peak = 3
  !$omp parallel do reduction(inscan, + : total) reduction(inscan, max : peak)
  do i = 50, 1, -1
    total = total + i
    peak = max(peak, mod(51 - i, 9))
    !$omp scan inclusive(total, peak)
    got(i) = total
    peaks(51 - i) = peak
  end do
  if (any(got /= [(1280 - i * (i - 1) / 2, i = 1, 50)]) .or. total /= 1280) error stop 1
  if (any(peaks /= [(max(3, min(i, 8)), i = 1, 50)])) error stop 2

  do n = 0, 8, 2
    total = 1; last = 1
    !$omp parallel
    call offsets([(2, i = 1, n)], got(:n), total, last)
    !$omp end parallel
    if (any(got(:n) /= [(2 * i - 1, i = 1, n)]) .or. total /= 2 * n + 1) error stop 3
    if (n > 0 .and. last /= 2 * n - 1) error stop 4
  end do

  pair = 0
  !$omp parallel do collapse(2) reduction(inscan, + : pair)
  do j = 0, 1
    do i = 1, 3
      pair = pair + [1, j]
      !$omp scan inclusive(pair)
      pairs(:, 3 * j + i) = pair
    end do
  end do
  if (any([pairs] /= [1, 0, 2, 0, 3, 0, 4, 1, 5, 2, 6, 3])) error stop 5

  word%letters = '>'
  !$omp parallel do reduction(inscan, append : word)
  do i = 1, 7
    word%letters = word%letters // achar(96 + i)
    !$omp scan inclusive(word)
    prefixes(i) = word
  end do
  if (prefixes(5)%letters /= '>abcde' .or. word%letters /= '>abcdefg') error stop 6

  ! The phases of these cannot be parted.
  total = 0
  !$omp parallel do reduction(inscan, + : total)
  do i = 1, 10
    got(i) = total
    !$omp scan exclusive(total)
    do j = 1, 99
      if (j > i) exit
      total = total + 1
    end do
  end do
  if (got(10) /= 45 .or. total /= 55) error stop 7
  n = 0
  !$omp parallel do reduction(inscan, + : total) linear(n : 2)
  do i = 1, 10
    n = n + 2
    total = total + n
    !$omp scan inclusive(total)
    got(i) = total
  end do
  if (got(9) /= 145 .or. total /= 165 .or. n /= 20) error stop 8

  total = 1
  !$omp simd reduction(inscan, * : total)
  do i = 1, 6
    total = total * i
    !$omp scan inclusive(total)
    got(i) = total
  end do
  if (any(got(:6) /= [1, 2, 6, 24, 120, 720]) .or. i /= 7) error stop 9
end program
