! The MAPs of a UNION share their storage, also through a module file.
! RUN: split-file %s %t.dir
! RUN: spruce -c layouts.f90 && spruce -fcheck=all -Werror main.f90 layouts.o && ./a.out | FileCheck %s
! RUN: spruce -O3 layouts.f90 main.f90 && ./a.out | FileCheck %s
! CHECK: done
! RUN: not spruce -c initial.f90 2>&1 | FileCheck %s --check-prefix=INITIAL
! INITIAL: initial.f90:4:{{.*}} A field of a MAP that has an initial value or is allocatable is not implemented

!--- layouts.f90
module layouts
  integer, parameter :: letters = 9
  structure /word/
    integer(1) tag
    union
      map
        integer(8) whole
      end map
      map
        integer(4) low
        union
          map
            integer(2) halves(2)
          end map
          map
            real(4) high
          end map
        end union
      end map
      map
        character(letters) text
      end map
    end union
    integer(1) last
  end structure
end module
!--- main.f90
use layouts
record /word/ w, copy, many(50)
if (sizeof(w) /= 32 .or. loc(w.low) - loc(w) /= 8 .or. loc(w.last) - loc(w) /= 24) error stop 1
w.tag = 1
w.last = 2
w.text = 'abcdefghi'
w.whole = 0
w.high = 1.0
w.low = 3
copy = w
if (copy.whole /= 3 + 1065353216_8*2_8**32 .or. copy.halves(2) /= 16256 .or. copy.text(9:) /= 'i') error stop 2
associate (low => w.low)
  low = 4
end associate
if (mod(w.whole, 8_8) /= 4 .or. copy.tag + copy.last /= 3) error stop 3
do i = 1, 50
  many(i).whole = i
  many(i).low = 2*many(i).low
end do
many%whole = many(50:1:-1)%low
if (any(many%low /= [(2*i, i=50, 1, -1)])) error stop 4
print *, 'done'
end
!--- initial.f90
structure /s/
  union
    map
      integer :: i = 1
    end map
  end union
end structure
end
