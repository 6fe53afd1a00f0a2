! A task copies the private variables that only the constructs in it use, when it is made.
!
! RUN: spruce -fopenmp -O0 %s && ./a.out
! RUN: spruce -fopenmp -O2 %s && ./a.out
module gates
  implicit none
contains
  ! Holds a task back until the code that made it has moved on.
  subroutine wait_for(gate)
    integer :: gate, seen
    do
      !$omp atomic read acquire
      seen = gate
      if (seen /= 0) exit
    end do
  end subroutine

  subroutine from_procedure(marks, gate, place)
    integer :: marks(4, 5), gate
    integer, value :: place
    !$omp task shared(marks, gate)
    call wait_for(gate)
    !$omp task shared(marks)
    marks(place, 5) = place
    !$omp end task
    !$omp end task
    place = 1
  end subroutine
end module

program main
  use gates
  implicit none
  integer :: marks(4, 5), gate, i, j, k
  integer, allocatable :: held(:)

  marks = 0
  gate = 0
  !$omp parallel num_threads(3) private(k, held)
  !$omp single
  do i = 1, 4
    k = i
    held = [i, i]
    !$omp task
    call wait_for(gate)
    !$omp task
    !$omp task
    marks(i, 1) = held(2)
    !$omp end task
    !$omp end task
    !$omp end task

    !$omp task
    call wait_for(gate)
    !$omp taskloop
    do j = k, k
      marks(j, 2) = i
    end do
    !$omp end task

    !$omp taskloop nogroup
    do j = i, i
      call wait_for(gate)
      !$omp task
      marks(j, 3) = k
      !$omp end task
    end do

    call from_procedure(marks, gate, i)
  end do
  k = 0
  held = 0
  !$omp atomic write release
  gate = 1
  !$omp end single
  !$omp end parallel
  call only_in_a_clause()
  if (any(marks /= spread([1, 2, 3, 4], 2, 5))) error stop 1
contains
  subroutine only_in_a_clause()
    use omp_lib, only: omp_in_final
    logical :: wanted
    gate = 0
    !$omp parallel num_threads(2) private(wanted)
    !$omp single
    wanted = .true.
    !$omp task
    call wait_for(gate)
    !$omp task final(wanted)
    if (omp_in_final()) marks(:, 4) = [1, 2, 3, 4]
    !$omp end task
    !$omp end task
    wanted = .false.
    !$omp atomic write release
    gate = 1
    !$omp end single
    !$omp end parallel
  end subroutine
end program
