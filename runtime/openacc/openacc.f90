! SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
module openacc
  implicit none
  include 'openacc_lib.inc'
  private :: spruce_acc_data, spruce_acc_queued, spruce_acc_copy, spruce_acc_on_type
  private :: spruce_acc_on_number, spruce_acc_on_queue
end module
