! Statements in WORKSHARE whose temporaries pass from the serial code to the shared loops.
!
! RUN: spruce -fopenmp -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -fopenmp -O2 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program main
  use checks
  implicit none
  type :: holder
    integer, allocatable :: v(:)
  end type
  type(holder) :: h(3)
  character(:), allocatable :: text, words(:)
  character(6) :: w(3)
  integer :: a(3), i

  text = 'ab'; w = ['x', 'y', 'z']
  h = [(holder([i]), i = 1, 3)]
  !$omp parallel workshare num_threads(3)
  w = twice(text)//w
  a = len_trim(twice(text)//w) + index(twice(w), twice(text(2:)))
  words = w(:)(5:5)//twice(text(:1))
  h = h(3:1:-1)
  !$omp end parallel workshare
  call holds('result on the stack', all(w == ['ababx', 'ababy', 'ababz']))
  call same('lengths', a, [9, 9, 9])
  call holds('reallocated strings', len(words) == 3 .and. all(words == ['xaa', 'yaa', 'zaa']))
  call same('records', [(h(i)%v, i = 1, 3)], [3, 2, 1])
  call finish()
contains
  elemental function twice(x)
    character(*), intent(in) :: x
    character(2*len(x)) :: twice
    twice = x//x
  end function
end program
