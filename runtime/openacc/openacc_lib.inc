! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
!
! The routines of OpenACC. This file is in fixed form and in free form.

      integer, parameter :: openacc_version = 202211
      integer, parameter :: acc_device_kind = 4, acc_handle_kind = 4
      integer, parameter :: acc_device_property_kind = 4
      integer, parameter :: acc_device_property = 4

      integer(4), parameter :: acc_device_current = -1
      integer(4), parameter :: acc_device_none = 0
      integer(4), parameter :: acc_device_default = 1
      integer(4), parameter :: acc_device_host = 2
      integer(4), parameter :: acc_device_not_host = 4
      integer(4), parameter :: acc_device_nvidia = 5
      integer(4), parameter :: acc_device_radeon = 8
      integer(4), parameter :: acc_async_noval = -1
      integer(4), parameter :: acc_async_sync = -2
      integer(4), parameter :: acc_async_default = -3
      integer(4), parameter :: acc_property_memory = 1
      integer(4), parameter :: acc_property_free_memory = 2
      integer(4), parameter :: acc_property_shared_memory_support = 3
      integer(4), parameter :: acc_property_name = 65537
      integer(4), parameter :: acc_property_vendor = 65538
      integer(4), parameter :: acc_property_driver = 65539

! A count of bytes may be of any kind.
      abstract interface
        subroutine spruce_acc_data(data_arg, bytes)
          type(*) :: data_arg(..)
          type(*), intent(in), optional :: bytes(..)
        end subroutine
        subroutine spruce_acc_queued(data_arg, bytes, async_arg)
          type(*) :: data_arg(..)
          type(*), intent(in), optional :: bytes(..), async_arg(..)
        end subroutine
        subroutine spruce_acc_copy(dest, src, bytes, async_arg)
          type(*) :: dest(..), src(..)
          type(*), intent(in) :: bytes(..)
          integer(4), intent(in), optional :: async_arg
        end subroutine
        subroutine spruce_acc_on_type(dev_type)
          integer(4), intent(in) :: dev_type
        end subroutine
        subroutine spruce_acc_on_number(dev_num, dev_type)
          integer(4), intent(in) :: dev_num, dev_type
        end subroutine
        subroutine spruce_acc_on_queue(wait_arg)
          integer(4), intent(in) :: wait_arg
        end subroutine
      end interface

      procedure(spruce_acc_data) :: acc_copyin
      procedure(spruce_acc_data) :: acc_create
      procedure(spruce_acc_data) :: acc_copyout
      procedure(spruce_acc_data) :: acc_copyout_finalize
      procedure(spruce_acc_data) :: acc_delete
      procedure(spruce_acc_data) :: acc_delete_finalize
      procedure(spruce_acc_data) :: acc_update_device
      procedure(spruce_acc_data) :: acc_update_self
      procedure(spruce_acc_data) :: acc_pcopyin
      procedure(spruce_acc_data) :: acc_present_or_copyin
      procedure(spruce_acc_data) :: acc_pcreate
      procedure(spruce_acc_data) :: acc_present_or_create
      procedure(spruce_acc_queued) :: acc_copyin_async
      procedure(spruce_acc_queued) :: acc_create_async
      procedure(spruce_acc_queued) :: acc_copyout_async
      procedure(spruce_acc_queued) :: acc_copyout_finalize_async
      procedure(spruce_acc_queued) :: acc_delete_async
      procedure(spruce_acc_queued) :: acc_delete_finalize_async
      procedure(spruce_acc_queued) :: acc_update_device_async
      procedure(spruce_acc_queued) :: acc_update_self_async
      procedure(spruce_acc_copy) :: acc_memcpy_to_device
      procedure(spruce_acc_copy) :: acc_memcpy_to_device_async
      procedure(spruce_acc_copy) :: acc_memcpy_from_device
      procedure(spruce_acc_copy) :: acc_memcpy_from_device_async
      procedure(spruce_acc_copy) :: acc_memcpy_device
      procedure(spruce_acc_copy) :: acc_memcpy_device_async
      procedure(spruce_acc_on_type) :: acc_init
      procedure(spruce_acc_on_type) :: acc_shutdown
      procedure(spruce_acc_on_type) :: acc_set_device_type
      procedure(spruce_acc_on_number) :: acc_init_device
      procedure(spruce_acc_on_number) :: acc_shutdown_device
      procedure(spruce_acc_on_number) :: acc_set_device_num
      procedure(spruce_acc_on_queue) :: acc_wait
      procedure(spruce_acc_on_queue) :: acc_async_wait

      interface
        integer(4) function acc_get_num_devices(dev_type)
          integer(4), intent(in) :: dev_type
        end function
        integer(4) function acc_get_device_type()
        end function
        integer(4) function acc_get_device_num(dev_type)
          integer(4), intent(in) :: dev_type
        end function
        function acc_get_property(dev_num, dev_type, property)
          integer(8) :: acc_get_property
          integer(4), intent(in) :: dev_num, dev_type, property
        end function
        subroutine acc_get_property_string(num, type, property, string)
          integer(4), intent(in) :: num, type, property
          character(*), intent(out) :: string
        end subroutine
        pure logical(4) function acc_on_device(dev_type)
          integer(4), intent(in) :: dev_type
        end function

        integer(4) function acc_get_default_async()
        end function
        subroutine acc_set_default_async(async_arg)
          integer(4), intent(in) :: async_arg
        end subroutine
        logical(4) function acc_async_test(wait_arg)
          integer(4), intent(in) :: wait_arg
        end function
        logical(4) function acc_async_test_all()
        end function
        subroutine acc_wait_async(wait_arg, async_arg)
          integer(4), intent(in) :: wait_arg, async_arg
        end subroutine
        subroutine acc_wait_all()
        end subroutine
        subroutine acc_async_wait_all()
        end subroutine
        subroutine acc_wait_all_async(async_arg)
          integer(4), intent(in) :: async_arg
        end subroutine

        logical(4) function acc_is_present(data_arg, bytes)
          type(*) :: data_arg(..)
          type(*), intent(in), optional :: bytes(..)
        end function
        type(c_ptr) function acc_deviceptr(data_arg)
          use, intrinsic :: iso_c_binding, only: c_ptr
          type(*) :: data_arg(..)
        end function
        type(c_ptr) function acc_malloc(bytes)
          use, intrinsic :: iso_c_binding, only: c_ptr
          type(*), intent(in) :: bytes(..)
        end function
        subroutine acc_free(data_dev)
          type(*), intent(in) :: data_dev(..)
        end subroutine
        subroutine acc_map_data(data_arg, data_dev, bytes)
          type(*) :: data_arg(..)
          type(*), intent(in) :: data_dev(..), bytes(..)
        end subroutine
        subroutine acc_unmap_data(data_arg)
          type(*) :: data_arg(..)
        end subroutine
      end interface
