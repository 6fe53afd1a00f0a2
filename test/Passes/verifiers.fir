// RUN: spruce-opt --split-input-file --verify-diagnostics %s

func.func @f(%n: index, %x: f32, %r: !fir.ref<f32>) {
  // expected-error @+1 {{a keyword of its own}}
  %0 = spruce.intrinsic "sum" ["array", "array"](%x, %x) : (f32, f32) -> f32
  return
}

// -----

func.func @f(%n: index, %x: f32, %r: !fir.ref<f32>) {
  // expected-error @+1 {{must give a value}}
  %0 = spruce.intrinsic "sum" ["array"](%x) : (f32) -> !fir.ref<f32>
  return
}

// -----

func.func @f(%n: index, %x: f32, %r: !fir.ref<f32>) {
  // expected-error @+1 {{an index for each extent}}
  spruce.sweep %n, %n value {
  ^bb0(%i: index):
    spruce.yield %x : f32
  } to {
  ^bb0(%i: index):
    spruce.yield %r : !fir.ref<f32>
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %r: !fir.ref<f32>) {
  // expected-error @+1 {{must assign to a variable}}
  spruce.sweep %n value {
  ^bb0(%i: index):
    spruce.yield %x : f32
  } to {
  ^bb0(%i: index):
    spruce.yield %x : f32
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %r: !fir.ref<f32>) {
  // expected-error @+1 {{needs a logical mask}}
  %0 = spruce.reduce "sum" %n -> f32 mask {
  ^bb0(%i: index):
    spruce.yield %x : f32
  } value {
  ^bb0(%i: index):
    spruce.yield %x : f32
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %r: !fir.ref<f32>) {
  // expected-error @+1 {{needs either a result}}
  spruce.reduce "sum" %n value {
  ^bb0(%i: index):
    spruce.yield %x : f32
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %r: !fir.ref<f32>) {
  // expected-error @+1 {{a step for each index}}
  spruce.nest(%n) to(%n, %n) step(%n) {
  ^bb0(%i: index):
    spruce.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %r: !fir.ref<f32>) {
  // expected-error @+1 {{keep the types of its state}}
  %0 = spruce.nest(%n) to(%n) step(%n) from %x : f32 -> f32 {
  ^bb0(%i: index, %sum: f32):
    spruce.yield %n : index
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %r: !fir.ref<f32>) {
  // expected-error @+1 {{to be tiled}}
  spruce.nest(%n) to(%n) step(%n) attributes {tiles = array<i64: 8>} {
  ^bb0(%i: index):
    spruce.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %r: !fir.ref<f32>) {
  %0 = spruce.reduce "sum" %n -> f32 value {
  ^bb0(%i: index):
    // expected-error @+1 {{must give one element}}
    spruce.yield
  }
  return
}

// -----

func.func @f(%n: index, %on: i1) {
  // expected-error @+1 {{needs a message}}
  spruce.check %n in %n : %n if %on, "" {place = loc(unknown)}
  return
}
