! Checks what the data clauses and routines move, on a device with a memory of its own.
!
! RUN: %offload -fopenacc -O1 %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
! RUN: not --crash ./a.out absent 2>&1 | FileCheck %s --check-prefix=ABSENT
! ABSENT: 'present'
! RUN: env ACC_DEVICE_TYPE=host ./a.out absent | FileCheck %s --check-prefix=HOST
! HOST: on the host: T
module checks
  use openacc
  use iso_c_binding
  implicit none
  type mesh
    integer :: n = 4
    integer, allocatable :: own(:)
    integer, pointer :: other(:) => null()
  end type
contains
  subroutine counts(text)
    character(*) :: text
    integer :: a(8), s
    a = 1
    !$acc enter data copyin(a)
    !$acc enter data copyin(a(2:3))
    a = 2
    !$acc data copy(a, text)
    !$acc kernels default(present)
    a = a + 10
    text(1:1) = 'b'
    !$acc end kernels
    !$acc exit data copyout(a) finalize
    if (any(a /= 2) .or. .not. acc_is_present(a) .or. text /= 'at') error stop 1
    !$acc update self(a(1:2))
    if (any(a(:3) /= [11, 11, 2])) error stop 2
    !$acc end data
    if (any(a /= 11) .or. acc_is_present(a) .or. text /= 'bt') error stop 3
    !$acc update device(a) if_present

    ! A scalar is on the device only where a clause is visible.
    s = 1
    !$acc data copy(s) copyout(zero: a)
    s = 2
    !$acc serial
    s = s + 10
    a(2) = s
    !$acc end serial
    !$acc serial if(s < 0)
    a(3) = s
    !$acc end serial
    if (a(3) /= 2) error stop 4
    !$acc end data
    if (s /= 11 .or. any(a /= [0, 11, 0, 0, 0, 0, 0, 0])) error stop 5
    !$acc serial no_create(a) copy(s)
    s = s + 1
    if (s < 0) a(1) = 1
    !$acc end serial
    if (s /= 12) error stop 6
  end subroutine

  subroutine components()
    type(mesh) :: m
    integer, target :: t(4), u(4)
    integer :: i
    m%own = [1, 2, 3, 4]
    t = 10; u = 20
    m%other => t
    !$acc enter data copyin(m)
    if (acc_is_present(m%own)) error stop 10
    !$acc enter data copyin(m%own, m%other, u)
    m%own = 0
    call add()
    m%other => u
    !$acc enter data attach(m%other)
    call add()
    m%n = 1
    !$acc update device(m%n)
    call add()
    !$acc exit data copyout(m%own) detach(m%other)
    !$acc exit data delete(m, t, u)
    if (any(m%own /= [51, 32, 33, 34]) .or. acc_is_present(m)) error stop 11
  contains
    subroutine add()
      !$acc parallel loop present(m)
      do i = 1, m%n
        m%own(i) = m%own(i) + m%other(i)
      end do
    end subroutine
  end subroutine

  subroutine double(x, n)
    integer :: n, x(n), i
    !$acc parallel loop deviceptr(x)
    do i = 1, n
      x(i) = 2 * x(i)
    end do
  end subroutine

  subroutine routines()
    type(mesh) :: m
    integer :: a(4), b(4)
    type(c_ptr) :: memory
    logical :: there
    a = 1
    m%own = [3, 4]
    call acc_copyin(a)
    call acc_copyin_async(m%own(1), 8, 1)
    !$acc host_data use_device(a, m%own)
    call double(a, 4)
    call double(m%own, 2)
    !$acc end host_data
    call acc_update_self(a(2), 4_8)
    call acc_copyout_async(m%own, 1)
    !$acc wait(1)
    if (any(a /= [1, 2, 1, 1]) .or. any(m%own /= [6, 8])) error stop 20
    memory = acc_malloc(16)
    call acc_memcpy_device(memory, acc_deviceptr(a), 16)
    call acc_delete(a)
    call acc_map_data(b, memory, 16)
    !$acc serial present(b) copyout(there) async
    b(1) = 7
    there = acc_on_device(acc_device_not_host)
    !$acc end serial
    call acc_wait_all()
    call acc_unmap_data(b)
    call acc_memcpy_from_device(a, memory, 16)
    call acc_free(memory)
    if (any(a /= [7, 2, 2, 2]) .or. .not. there) error stop 21

    !$acc set device_type(host)
    !$acc serial copyout(there)
    there = acc_on_device(acc_device_not_host)
    !$acc end serial
    if (there .or. acc_get_device_type() /= acc_device_host) error stop 22
    call acc_init(acc_device_default)
    if (acc_get_device_type() == acc_device_host) error stop 23
  end subroutine
end module

program main
  use checks
  implicit none
  character(2) :: text = 'at'
  logical :: here(2)
  if (command_argument_count() > 0) then
    !$acc serial default(present)
    here = acc_on_device(acc_device_host)
    !$acc end serial
    print '(a, l2)', 'on the host:', here(1)
    stop
  end if
  call counts(text)
  call components()
  call routines()
  print '(a)', 'ok'
end program
