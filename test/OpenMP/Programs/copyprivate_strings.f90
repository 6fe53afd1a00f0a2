! COPYPRIVATE of an array of strings whose length is known only at run time.
!
! RUN: spruce -fopenmp -O2 %s && ./a.out | FileCheck %s
! CHECK-COUNT-2: {{^}}abcxyz{{$}}
program main
  character(3) :: words(2)
  call broadcast(words, 2)
contains
  subroutine broadcast(w, n)
    character(*) :: w(n)
    !$omp parallel private(w) num_threads(2)
    !$omp single
    w = ['abc', 'xyz']
    !$omp end single copyprivate(w)
    print '(2a)', w
    !$omp end parallel
  end subroutine
end program
