! Concatenations within WHERE, in parentheses and as the argument of an elemental function.
!
! RUN: spruce -O0 -I %inputs %s && ./a.out
! RUN: spruce -O2 -I %inputs %s && ./a.out
include 'checks.inc'

program where_strings
  use checks
  implicit none
  character(4) :: a(3), b(3)

  a = ['abcd', 'efgh', 'ijkl']
  b = '-'
  where (a > 'b') b = 'x'//(a(:)(3:3)//'y')
  call holds('parentheses', all(b == ['-   ', 'xgy ', 'xky ']))
  where (a < 'f') b = reversed('z'//a(:)(2:3))
  call holds('argument', all(b == ['cbz ', 'gfz ', 'xky ']))
  call finish()

contains

  elemental character(3) function reversed(word)
    character(3), intent(in) :: word
    reversed = word(3:3)//word(2:2)//word(1:1)
  end function reversed
end program where_strings
