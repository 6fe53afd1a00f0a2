! Allocators give their alignment to variables, private copies and allocations.
!
! RUN: %offload -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %offload -O3 -I %inputs %s && ./a.out | FileCheck %s
! UNSUPPORTED: gpu
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program main
  use checks
  use omp_lib
  implicit none
  type(omp_alloctrait), parameter :: traits(1) = [omp_alloctrait(omp_atk_alignment, 4096)]
  integer(omp_allocator_handle_kind) :: paged, own
  integer, allocatable :: heap(:), other(:)
  integer, pointer :: aim(:)
  integer :: k, fixed(5), total, i
  logical :: good

  paged = omp_init_allocator(omp_default_mem_space, 1, traits)
  !$omp allocate(heap) allocator(paged)
  !$omp allocate align(512)
  allocate (heap(3), other(3), source=[1, 2, 3])
  !$omp allocators allocate(paged: aim)
  allocate (aim(7))
  call holds('statements', all([mod(loc(heap), 4096), mod(loc(other), 512), mod(loc(aim), 4096)] == 0))
  call same('their values', [heap, other], [1, 2, 3, 1, 2, 3])
  deallocate (aim, other)

  fixed = 2
  total = 0
  good = .true.
  !$omp parallel do num_threads(2) firstprivate(fixed, heap) lastprivate(k) reduction(+: total) &
  !$omp   allocate(paged: fixed, k, heap, total) reduction(.and.: good)
  do i = 1, 6
    k = i + fixed(1)
    total = total + heap(3)
    good = good .and. all(mod([loc(k), loc(fixed), loc(heap), loc(total)], 4096) == 0)
  end do
  call holds('private copies', good .and. k == 8 .and. total == 18)

  !$omp target uses_allocators(omp_low_lat_mem_alloc, own(traits)) firstprivate(k, fixed) &
  !$omp   allocate(omp_low_lat_mem_alloc: k) allocate(own: fixed) map(from: good)
  good = mod(loc(fixed), 4096) == 0 .and. sum(fixed) + k == 18
  !$omp end target
  call holds('uses_allocators', good)

  call declare(3)
  call omp_destroy_allocator(paged)
  call finish()
contains
  subroutine declare(n)
    integer, intent(in) :: n
    integer :: local, automatic(n)
    character(n) :: text
    integer, save :: kept = 1
    !$omp allocate(local, automatic, text) allocator(paged)
    !$omp allocate(kept) align(1024) allocator(omp_default_mem_alloc)
    automatic = 2
    text = 'abcd'
    local = sum(automatic) + kept + len_trim(text)
    call holds('declarations', local == 10 .and. mod(loc(kept), 1024) == 0 .and. &
               all(mod([loc(local), loc(automatic), loc(text)], 4096) == 0))
    !$omp sections private(automatic) allocate(align(256): automatic)
    call holds('sections', mod(loc(automatic), 256) == 0)
    !$omp end sections
  end subroutine
end program
