! Loops on complex numbers and other pairs give each iteration its own result, whatever lane holds it.
!
! REQUIRES: x86_64
! DEFINE: %{build} = spruce -O3 -march=native -mno-avx512f -mllvm -inline-threshold=0 %s
! RUN: %{build} -DK=4 && ./a.out | FileCheck %s
! RUN: %{build} -DK=8 && ./a.out | FileCheck %s
! RUN: %{build} -DK=4 -mllvm -force-vector-width=16 && ./a.out | FileCheck %s
! RUN: %{build} -DK=8 -mllvm -force-vector-width=8 -flto && ./a.out | FileCheck %s
! CHECK: wrong: 0{{$}}
!
! DEFINE: %{ir} = spruce -O3 -S -emit-llvm -mllvm -force-vector-width=4 -DK=8 %s -o -
! RUN: %{ir} -march=x86-64-v3 | FileCheck %s --check-prefix=AVX2
! RUN: %{ir} -march=x86-64-v4 | FileCheck %s --check-prefix=AVX512
! AVX2-LABEL: define {{.*}}multiply
! AVX2: <4 x i32> <i32 0, i32 4, i32 2, i32 6>
! AVX2: <8 x i32> <i32 0, i32 4, i32 2, i32 6, i32 1, i32 5, i32 3, i32 7>
! AVX512-NOT: <i32 0, i32 4, i32 2, i32 6>

module pairs
  implicit none
  integer, parameter :: n = 75
  type link
    integer(K) :: from, to
  end type
contains
  subroutine multiply(a, b, c)
    complex(K) :: a(n), b(n), c(n)
    c = a*conjg(b)
  end subroutine

  ! Vectors in the order of the iterations go in and come out, and one has another width.
  subroutine mix(a, b, weight, c, total, low)
    complex(K) :: a(n), b(n), c(n)
    real(K) :: weight(n), total(n)
    integer(2) :: low(n)
    integer :: i
    do i = 1, n
      c(i) = a(i)*b(i)*weight(i) + i
      total(i) = c(i)%re + c(i)%im
      low(i) = int(max(c(i)%re, c(i)%im)/64, 2)
    end do
  end subroutine

  subroutine choose(a, b, c)
    complex(K) :: a(n), b(n), c(n)
    c = merge(a*b, (a - b)*(0, 1), a%re > abs(b%im))
  end subroutine

  subroutine turn(links)
    type(link) :: links(n)
    integer :: i
    do i = 1, n
      links(i) = link(links(i)%to - links(i)%from, ieor(links(i)%from, links(i)%to))
    end do
  end subroutine
end module

program lanes_of_pairs
  use pairs
  implicit none
  complex(K) :: a(n), b(n), product(n), mixed(n), chosen(n)
  real(K) :: weight(n), total(n)
  integer(2) :: low(n)
  type(link) :: links(n)
  ! VOLATILE keeps the expected values from vectors.
  complex(K), volatile :: x, y
  integer :: i, wrong

  a = [(cmplx(i, mod(7*i, 31), K), i = 1, n)]
  b = [(cmplx(mod(5*i, 17), 40 - mod(11*i, 83), K), i = 1, n)]
  weight = [(mod(i, 9) + 1, i = 1, n)]
  links = [(link(i, i*i), i = 1, n)]
  call multiply(a, b, product)
  call mix(a, b, weight, mixed, total, low)
  call choose(a, b, chosen)
  call turn(links)

  wrong = 0
  do i = 1, n
    x = a(i)
    y = b(i)
    call check(product(i) == x*conjg(y))
    call check(chosen(i) == merge(x*y, (x - y)*(0, 1), x%re > abs(y%im)))
    x = x*y*weight(i) + i
    call check(mixed(i) == x .and. total(i) == x%re + x%im)
    call check(low(i) == int(max(x%re, x%im)/64, 2))
    call check(links(i)%from == i*i - i .and. links(i)%to == ieor(i, i*i))
  end do
  print '(a, i0)', 'wrong: ', wrong
contains
  subroutine check(holds)
    logical, intent(in) :: holds
    if (.not. holds) wrong = wrong + 1
  end subroutine
end program
