//===- Passes.td - What each phase may leave behind -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "spruce/Dialect/SprucePass.td"

def VerifyPhase : SprucePass<"spruce-verify-phase"> {
  let summary = "Fail if a phase has left an operation that it must not";
  let description = [{
    Also runs each operation's verifier.
  }];
  let options = [
    Option<"phase", "phase", "std::string", "", "The phase that has just run">,
    Option<"optimized", "optimized", "bool", "true", "The level is -O1 or more">
  ];
}
