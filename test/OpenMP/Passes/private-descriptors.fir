// A descriptor is rebuilt once in each region that uses it, and the verifier finds one that is not.
//
// RUN: spruce-opt --spruce-privatize-descriptors --spruce-verify-descriptors %s | FileCheck %s
// RUN: not spruce-opt --spruce-verify-descriptors %s 2>&1 | FileCheck %s --check-prefix=SHARED

func.func private @use(!fir.box<none>)

// CHECK-LABEL: func.func @nested
// CHECK-NEXT:    omp.parallel
// CHECK-NEXT:      %[[BOX:.*]] = fir.embox
// CHECK-NEXT:      %[[OWN:.*]] = fir.convert %[[BOX]]
// CHECK-NEXT:      fir.call @use(%[[OWN]])
// CHECK-NEXT:      fir.call @use(%[[OWN]])
// CHECK-NEXT:      omp.task
// CHECK-NEXT:        %[[BOX:.*]] = fir.embox
// CHECK-NEXT:        %[[OWN:.*]] = fir.convert %[[BOX]]
// CHECK-NEXT:        fir.call @use(%[[OWN]])
// SHARED-DAG: 'omp.parallel' uses a descriptor that is made outside it
// SHARED-DAG: 'omp.task' uses a descriptor that is made outside it
func.func @nested(%address: !fir.ref<i32>) {
  %box = fir.embox %address : (!fir.ref<i32>) -> !fir.box<i32>
  %any = fir.convert %box : (!fir.box<i32>) -> !fir.box<none>
  omp.parallel {
    fir.call @use(%any) : (!fir.box<none>) -> ()
    fir.call @use(%any) : (!fir.box<none>) -> ()
    omp.task {
      fir.call @use(%any) : (!fir.box<none>) -> ()
      omp.terminator
    }
    omp.terminator
  }
  return
}
