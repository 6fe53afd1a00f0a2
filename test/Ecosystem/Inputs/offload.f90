program offload
  use omp_lib
  integer :: i, total
  logical :: on_host
  total = 0
  !$omp target map(tofrom: total) map(from: on_host)
  on_host = omp_is_initial_device()
  do i = 1, 100
    total = total + i
  end do
  !$omp end target
  if (.not. on_host) print '(a, i0)', 'on the device: ', total
end program offload
