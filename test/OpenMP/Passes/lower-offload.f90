! A region becomes a procedure, and only a type with something to follow gets a mapper.
!
! RUN: %after=spruce-lower-offload %s 2>&1 | FileCheck %s --implicit-check-not=omp.map --implicit-check-not=omp.declare_mapper --implicit-check-not=@__spruce_mapper__QFmovesTflat
! CHECK-LABEL: func.func @_QPmoves
! CHECK: fir.call @__spruce_maps_create
! CHECK-COUNT-2: fir.call @__spruce_map(
! CHECK: llvm.call @__spruce_target
! CHECK-LABEL: func.func private @__spruce_mapper__QFmovesTdeep
! CHECK: fir.call @__spruce_map_component
! CHECK-NOT: fir.call @__spruce_map_component
! CHECK: return
! CHECK: func.func private @__spruce_region__QPmoves_1
! CHECK: func.func private @__spruce_kernel__QPmoves_1
subroutine moves()
  type :: flat
    integer :: k
    integer, pointer :: p
  end type
  type :: deep
    integer, allocatable :: v(:)
    integer, pointer :: p
  end type
  type(flat), allocatable :: x(:)
  type(deep) :: y
  !$omp target map(x, y)
  x(1)%k = y%v(1)
  !$omp end target
end subroutine
