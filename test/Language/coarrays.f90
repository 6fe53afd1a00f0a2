! Coarrays on one image.
! RUN: spruce -fcoarray=single %s && ./a.out | FileCheck %s
! RUN: spruce -fcoarray=single -O3 %s && %valgrind ./a.out | FileCheck %s
! RUN: spruce -fcheck=all -O1 %s && ./a.out | FileCheck %s
! CHECK: done
module halos
  implicit none
  type :: field
    real, allocatable :: edge(:)[:, :]
  end type
  integer :: shared[0:*] = 7
contains
  subroutine bounds_on_entry(x, n)
    integer :: n, x[n:n + 2, 2*n:*]
    n = 100
    if (any(lcobound(x) /= [3, 6]) .or. any(ucobound(x) /= [5, 6])) error stop 1
    x[3, 6] = 11
  end subroutine
  subroutine grow(x)
    integer, allocatable :: x(:)[:]
    if (.not. allocated(x)) allocate (x(3)[-2:*], source=5)
  end subroutine
end module

program coarrays
  use iso_fortran_env
  use halos
  implicit none
  type :: cell
    integer :: id(2)
  end type
  type(cell) :: cells(3)[*]
  type(field) :: f
  integer, allocatable :: list(:)[:], moved(:)[:]
  integer(atomic_int_kind) :: atom[*]
  type(lock_type) :: gate[*]
  type(event_type) :: ready[*]
  type(team_type) :: team
  character(5) :: word[*]
  integer :: i, n, stat, old
  logical :: got

  cells(2)[1]%id = [3, 4]
  word[1] = 'image'
  associate (far => cells(2)[this_image()]%id)
    if (any([(far(i), i=1, 2), (cells(2)[1]%id(i), i=1, 2)] /= [3, 4, 3, 4]) .or. word[1](2:3) /= 'ma') error stop 2
  end associate
  stat = 9
  n = shared[0, stat=stat]
  if (n /= 7 .or. stat /= 0 .or. this_image(shared, 1) /= 0 .or. num_images() /= 1) error stop 3
  n = 3
  call bounds_on_entry(shared, n)
  if (shared /= 11 .or. image_index(shared, [0]) /= 1 .or. image_index(shared, [1]) /= 0) error stop 4

  allocate (f%edge(4)[2:3, 5:*])
  n = 2
  if (lcobound(f%edge, n) /= 5 .or. any(ucobound(f%edge) /= [3, 5]) .or. any(coshape(f%edge) /= [2, 1])) error stop 5
  call grow(list)
  call move_alloc(list, moved)
  if (any(this_image(moved) /= -2) .or. sum(moved(:)[-2]) /= 15) error stop 6
  moved = [1, 2, 3]
  moved(:)[-2] = moved(3:1:-1)[-2]
  if (any(moved /= [3, 2, 1])) error stop 15
  deallocate (moved, f%edge)
  allocate (moved(3)[*])
  if (lcobound(moved, 1) /= 1) error stop 16
  deallocate (moved)

  stat = 9
  sync all (stat=stat)
  sync images (*)
  sync memory
  if (stat /= 0) error stop 7
  sync images (2, stat=stat)
  if (stat == 0) error stop 8
  only: critical
    n = 4
    if (n == 4) exit only
    n = 0
  end critical only
  call co_sum(n, stat=stat)
  call co_broadcast(word, 1)
  call co_max(cells(2)%id)
  if (n /= 4 .or. stat /= 0) error stop 9

  call atomic_define(atom[1], 6)
  call atomic_fetch_add(atom, 2, old)
  call atomic_cas(atom, n, 8, 1)
  call atomic_ref(i, atom)
  if (old /= 6 .or. n /= 8 .or. i /= 1) error stop 10
  call take
  lock (gate[1], acquired_lock=got)
  lock (gate, stat=stat)
  unlock (gate)
  if (got .or. stat /= stat_locked) error stop 11
  event post (ready)
  event post (ready[1])
  event wait (ready)
  call event_query(ready, n)
  if (n /= 1) error stop 12

  form team (5, team)
  change team (team)
    if (team_number() /= 5) error stop 13
  end team
  if (team_number() /= -1 .or. size(failed_images()) /= 0 .or. image_status(1) /= 0) error stop 14
  print *, 'done'
contains
  subroutine take
    lock (gate)
  end subroutine
end program
