! A COMMON block gets the initial values of the variables that are equivalenced to it,
! whichever unit has them, and however they overlap.
!
! RUN: spruce -O0 -g -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

block data before
  integer :: head(2), longer(4)
  common /extended/ head
  equivalence (head(2), longer)
  data longer/1, 2, 3, 4/
end block data before

program main
  use checks
  implicit none
  integer :: table(2, 3), extended(6), pair(3), blank(2), parts(4), last
  complex :: z
  character(4) :: words(2)
  common /table/ table /extended/ extended /pair/ pair // blank
  common /overlaid/ z, words, parts, last
  call same('another shape', table(2, :), [2, 4, 6])
  call same('beyond the end', extended, [0, 1, 2, 3, 4, 0])
  call same('in a procedure', pair(:2), [0, 7])
  call same('blank', blank, [8, 9])
  call holds('parts of a number', z == (1., 2.))
  call holds('parts of a string', all(words == ['abcd', 'efgh']))
  call same('parts of an array', [parts, last], [1, 2, 3, 4, 5])
  call finish()
end program main

subroutine never_called
  integer :: first, second, alias = 7
  common /pair/ first, second
  equivalence (alias, second)
end subroutine never_called

block data after
  integer :: table(2, 3), flat(6), blank(2), other(2), parts(4), middle(2), last
  complex :: z
  real :: both(2), imaginary
  character(4) :: words(2)
  character(8) :: line
  common /table/ table // blank /overlaid/ z, words, parts, last
  equivalence (flat, table), (other, blank), (z, both), (imaginary, both(2))
  equivalence (line, words), (middle, parts(2))
  data flat/1, 2, 3, 4, 5, 6/, other/8, 9/
  data both(1)/1./, imaginary/2./, words(1)/'abcd'/, line(5:)/'efgh'/
  data parts(1), parts(4)/1, 4/, middle/2, 3/, last/5/
end block data after
