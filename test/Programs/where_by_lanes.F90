! Masked stores as they are made for Zen 3: every pattern of lanes gives the
! right values, and an element that is masked off is never written.
!
! REQUIRES: x86_64
! DEFINE: %{spruce} = spruce -O3 -mllvm -force-vector-width=8 -mllvm -inline-threshold=0 %s
! DEFINE: %{build} = %{spruce} -march=native -mtune=znver3
! RUN: %{build} -DELEMENT='real(8)' && ./a.out | FileCheck %s
! RUN: %{build} -DELEMENT='real(4)' && ./a.out | FileCheck %s
! RUN: %{build} -DELEMENT='integer(4)' && ./a.out | FileCheck %s
! RUN: %{build} -DELEMENT='real(8)' -flto && ./a.out | FileCheck %s
!
! RUN: %{spruce} -march=znver3 -DELEMENT='real(8)' -S -emit-llvm -o - | FileCheck %s --check-prefix=IR
! IR: ptr %sink, !unpredictable

module updates
contains
  subroutine update(a, b, key)
    ELEMENT :: a(:), b(:), key(:)
    where (key > 2)
      a = a + key
      b = b - a
    elsewhere (key > 1)
      b = 2 * b
    elsewhere (key > 0)
      a = a - 1
    end where
  end subroutine
end module

program where_by_lanes
  use updates
  integer, parameter :: n = 8 * 256 + 3
  ELEMENT, parameter :: read_only(n) = 7
  ELEMENT :: a(n), b(n), key(n), start(n)
  integer :: i, keys, wrong

  start = [(i, i = 1, n)]
  wrong = 0
  do keys = 1, 3
    ! The mask of each eight elements spells their number.
    key = [(ibits(i / 8, mod(i, 8), 1) * (3 - mod(i, keys)), i = 0, n - 1)]
    a = start
    b = 3 * start
    call update(a, b, key)
    do i = 1, n
      select case (int(key(i)))
      case (0); if (a(i) /= i .or. b(i) /= 3 * i) wrong = wrong + 1
      case (1); if (a(i) /= i - 1 .or. b(i) /= 3 * i) wrong = wrong + 1
      case (2); if (a(i) /= i .or. b(i) /= 6 * i) wrong = wrong + 1
      case (3); if (a(i) /= i + 3 .or. b(i) /= 2 * i - 3) wrong = wrong + 1
      end select
    end do
  end do
  ! CHECK: wrong: 0
  print '(a, i0)', 'wrong: ', wrong

  key = [(2 * mod(i, 2), i = 1, n)]
  b = 1
  call update(read_only, b, key)
  ! CHECK: sum: 3077
  print '(a, i0)', 'sum: ', int(sum(b))
end program
