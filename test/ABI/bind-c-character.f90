! BIND(C) procedures get no hidden lengths, however they are called.
! RUN: spruce -S -emit-llvm %s -o - | FileCheck %s

! CHECK: define ptr @find(ptr %0, i8 signext %1)
function find(text, letter) bind(c)
  use iso_c_binding
  character(kind=c_char), target :: text(*)
  character(kind=c_char), value :: letter
  type(c_ptr) :: find
  find = c_loc(text(ichar(letter)))
end

! CHECK-LABEL: define void @indirect_(ptr %0, ptr %1, ptr %2, i64 %3)
! CHECK: call ptr %0(ptr %{{[0-9]+}})
subroutine indirect(f, text, p)
  use iso_c_binding
  interface
    type(c_ptr) function f(text) bind(c)
      import
      character(kind=c_char) :: text(*)
    end
  end interface
  character(*) :: text
  type(c_ptr) :: p
  p = f(text)
end
