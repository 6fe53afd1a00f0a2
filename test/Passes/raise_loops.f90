! RUN: %hlfir %s | spruce-opt --spruce-raise-loops --canonicalize | FileCheck %s

! The inner variable gets its final value only if the outer loop has trips.
! CHECK-LABEL: func @_QPperfect(
! CHECK: fir.if
! CHECK: spruce.nest(%c1, %c1)
! CHECK-NEXT: ^bb0(%{{.*}}: i32, %{{.*}}: i64)
! CHECK-NOT: {{fir.load|fir.store}}
! CHECK: spruce.yield
! CHECK: fir.store {{.*}} : !fir.ref<i64>
! CHECK-NEXT: }
! CHECK: fir.store {{.*}} : !fir.ref<i32>
subroutine perfect(a, n, m)
  real :: a(:, :)
  integer(8) :: i
  do j = 1, m
    do i = 1, n
      a(i, j) = 0
    end do
  end do
end

! CHECK-LABEL: func @_QPtriangular(
! CHECK-COUNT-2: spruce.nest(%{{[^,]*}}) to
subroutine triangular(a, n)
  real :: a(:, :)
  do j = 1, n
    do i = j, n
      a(i, j) = 0
    end do
  end do
end

! CHECK-LABEL: func @_QPchanging_bound(
! CHECK-COUNT-2: spruce.nest(%{{[^,]*}}) to
subroutine changing_bound(a, n)
  real :: a(:, :)
  do j = 1, 9
    do i = 1, n
      n = a(i, j)
    end do
  end do
end

! CHECK-LABEL: func @_QPpassed(
! CHECK: spruce.nest
! CHECK-NEXT: ^bb0(%[[I:.*]]: i32)
! CHECK-NEXT: fir.store %[[I]]
subroutine passed(a, n)
  real :: a(:)
  interface
    pure real function f(i)
      intent(in) :: i
    end
  end interface
  do i = 1, n
    a(i) = f(i)
  end do
end

! CHECK-LABEL: func @_QPmay_be_redefined(
! CHECK: fir.do_loop
subroutine may_be_redefined(n)
  do i = 1, n
    call anything(i)
  end do
end

! CHECK-LABEL: func @_QPconcurrent(
! CHECK-NOT: fir.do_concurrent
! CHECK: spruce.nest(%c1, %c1){{.*}}{spruce.reduces, unordered}
! CHECK-NOT: fir.load {{.*}}<i32>
! CHECK: spruce.yield
subroutine concurrent(a, n, s)
  real :: a(:, :)
  do concurrent(i=1:n, j=1:n, i > j) local(t) reduce(+:s)
    t = a(i, j)
    s = s + t*t
  end do
end
