//===- CodeBuilder.h - Short forms for building loops ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_SUPPORT_CODEBUILDER_H
#define SPRUCE_SUPPORT_CODEBUILDER_H

#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/Builder/HLFIRTools.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Support/Remarks.h"
#include "spruce/Tuning/Tuning.h"
#include "llvm/Support/SaveAndRestore.h"

namespace spruce {

using Values = llvm::SmallVector<mlir::Value, 4>;

/// The builder of all passes. It has one location, and its
/// integer arithmetic folds constants.
class CodeBuilder : public fir::FirOpBuilder {
public:
  using Predicate = mlir::arith::CmpIPredicate;

  /// Builds before `op`, at its location and with its fast-math flags.
  explicit CodeBuilder(mlir::Operation *op);
  /// A builder with no insertion point yet, and with a table of `symbols`.
  static CodeBuilder forModule(mlir::ModuleOp module);
  mlir::ModuleOp getModule();

  /// Goes on before `op`, at its location.
  void moveTo(mlir::Operation *op);
  /// Moves `op` to the insertion point.
  void moveHere(mlir::Operation *op) {
    op->moveBefore(getBlock(), getInsertionPoint());
  }
  /// Restores the insertion point and the location at the end of a scope.
  class Detour : InsertionGuard {
  public:
    explicit Detour(CodeBuilder &builder)
        : InsertionGuard(builder), loc(builder.loc) {}

  private:
    llvm::SaveAndRestore<mlir::Location> loc;
  };

  template <typename Op, typename... Args>
  Op make(Args &&...args) {
    return Op::create(*this, loc, std::forward<Args>(args)...);
  }

  mlir::Value index(int64_t value);
  mlir::Value boolean(bool value) { return createBool(loc, value); }
  mlir::Value integer(mlir::Type type, int64_t value) {
    return createIntegerConstant(loc, type, value);
  }
  /// A word is an i64.
  mlir::Value word(int64_t value) { return integer(getI64Type(), value); }
  mlir::Value toWord(mlir::Value value) { return convert(getI64Type(), value); }
  mlir::Value convert(mlir::Type type, mlir::Value value);
  /// The same for an address or a descriptor that may gain or lose VOLATILE.
  mlir::Value recast(mlir::Type type, mlir::Value value) {
    return createConvertWithVolatileCast(loc, type, value);
  }
  /// The scalar integer or logical entity `scalar`, as an index or an i1.
  mlir::Value toIndex(mlir::Value scalar);
  mlir::Value toBoolean(mlir::Value scalar);

  mlir::Value add(mlir::Value a, mlir::Value b);
  mlir::Value add(mlir::Value a, int64_t b) { return add(a, index(b)); }
  mlir::Value subtract(mlir::Value a, mlir::Value b);
  mlir::Value multiply(mlir::Value a, mlir::Value b);
  mlir::Value product(mlir::ValueRange factors);
  mlir::Value divide(mlir::Value a, mlir::Value b);
  mlir::Value remainder(mlir::Value a, mlir::Value b);
  mlir::Value min(mlir::Value a, mlir::Value b);
  mlir::Value max(mlir::Value a, mlir::Value b);
  mlir::Value compare(Predicate predicate, mlir::Value a, mlir::Value b);
  mlir::Value equal(mlir::Value a, mlir::Value b) {
    return compare(Predicate::eq, a, b);
  }
  mlir::Value less(mlir::Value a, mlir::Value b) {
    return compare(Predicate::slt, a, b);
  }
  mlir::Value atMost(mlir::Value a, mlir::Value b) {
    return compare(Predicate::sle, a, b);
  }
  /// `atMost` of a loop index, at whose change the loop is to be cut.
  mlir::Value atMostSplitting(mlir::Value index, mlir::Value bound);
  mlir::Value both(mlir::Value a, mlir::Value b);
  mlir::Value either(mlir::Value a, mlir::Value b);
  mlir::Value negate(mlir::Value condition);
  mlir::Value select(mlir::Value condition, mlir::Value a, mlir::Value b);

  /// A condition that is a constant leaves just its own branch.
  void when(mlir::Value condition, llvm::function_ref<void()> then,
            llvm::function_ref<void()> otherwise = nullptr);
  /// The same, where `otherwise` is not worth vector code.
  void whenUsually(mlir::Value condition, llvm::function_ref<void()> then,
                   llvm::function_ref<void()> otherwise);
  Values choose(mlir::Value condition, mlir::TypeRange types,
                llvm::function_ref<Values()> then,
                llvm::function_ref<Values()> otherwise);

  /// The same for one value.
  mlir::Value chooseOne(mlir::Value condition, mlir::Type type,
                        llvm::function_ref<mlir::Value()> then,
                        llvm::function_ref<mlir::Value()> otherwise) {
    return choose(
        condition, type, [&] { return Values{then()}; },
        [&] { return Values{otherwise()}; })[0];
  }

  /// How often a loop from `first` to `last` runs, and whether it does at all.
  mlir::Value tripCount(mlir::Value first, mlir::Value last, mlir::Value step);
  mlir::Value hasTrips(mlir::Value first, mlir::Value last, mlir::Value step);

  /// Fills the body of `nest` with what `body` builds, given the indices and
  /// the state. That returns the next state.
  using NestStep =
      llvm::function_ref<Values(mlir::ValueRange, mlir::ValueRange)>;
  NestOp fill(NestOp nest, NestStep body);
  /// A nest of one index, from `first` to `last` inclusive.
  NestOp forEach(mlir::Value first, mlir::Value last, int64_t step,
                 llvm::function_ref<void(mlir::Value)> body);
  /// The same, passing `state` from trip to trip. Returns the last state.
  using Step = llvm::function_ref<Values(mlir::Value, mlir::ValueRange)>;
  Values fold(mlir::Value first, mlir::Value last, int64_t step,
              mlir::ValueRange state, Step body);
  /// The same while `state[0]`, an i1, holds. No nest can stop early, so this
  /// is a plain loop.
  Values foldWhile(mlir::Value first, mlir::Value last, int64_t step,
                   mlir::ValueRange state, Step body);
  /// A nest from one to each extent, with the first innermost.
  Values foldNest(mlir::ValueRange extents, mlir::ValueRange state,
                  NestStep body);
  void forEachElement(mlir::ValueRange extents,
                      llvm::function_ref<void(mlir::ValueRange)> body);

  /// The place of an element in array element order, counted from zero.
  mlir::Value linearize(mlir::ValueRange indices, mlir::ValueRange extents);
  Values delinearize(mlir::Value offset, mlir::ValueRange extents);

  /// None for a scalar.
  Values extentsOf(mlir::Value array);
  fir::BoxDimsOp dimensionOf(mlir::Value box, unsigned dimension);
  mlir::Value shapeOf(mlir::ValueRange extents);
  /// The length of a CHARACTER entity; null for any other.
  mlir::Value lengthOf(mlir::Value entity);
  /// The element at one-based `indices`; a scalar is its own element.
  hlfir::Entity elementOf(mlir::Value entity, mlir::ValueRange indices);
  /// The same, loaded if it is a number or a logical.
  hlfir::Entity valueOf(mlir::Value entity, mlir::ValueRange indices = {});
  /// The same, for an operation that may skip elements. With `repeats`, it may
  /// also use one many times.
  hlfir::Entity viewOf(mlir::Value entity, mlir::ValueRange indices,
                       bool repeats = false);
  mlir::Value addressOf(mlir::Value variable);
  /// Whether an operand that may be an absent optional argument is present.
  mlir::Value isPresent(mlir::Value entity);
  /// Calls `body` on `entities`, with each expression among them put in memory.
  void withVariables(mlir::ValueRange entities,
                     llvm::function_ref<void(mlir::ValueRange)> body);
  /// Has the code that `build` makes give the results of `op` to its users.
  /// That code may move `op` itself.
  void wrap(mlir::Operation *op, llvm::function_ref<Values()> build);

  /// Intrinsic assignment of a scalar of a plain type, which may overlap.
  mlir::Operation *assign(mlir::Value value, mlir::Value variable);
  void moveBytes(mlir::Value to, mlir::Value from, mlir::Value count,
                 bool mayOverlap = true);

  using ElementFunction = llvm::function_ref<mlir::Value(mlir::ValueRange)>;
  hlfir::ElementalOp makeElemental(mlir::Type exprType,
                                   mlir::ValueRange extents, mlir::Value length,
                                   ElementFunction element);
  /// The vector of these few numbers.
  hlfir::ElementalOp makeList(mlir::Type exprType, mlir::ValueRange values);
  /// An array expression whose elements `fill` stores, in any order.
  mlir::Value makeInMemory(mlir::Type exprType, mlir::ValueRange extents,
                           llvm::StringRef reason,
                           llvm::function_ref<void(hlfir::Entity)> fill);
  /// Gives `region` of a sweep or a reduction its body, unless that is null.
  void fill(mlir::Region &region, size_t rank, ElementFunction element);
  /// Copies such a region here, and returns what it yields for `indices`.
  mlir::Value evaluate(mlir::Region &region, mlir::ValueRange indices,
                       mlir::IRMapping &mapping);
  SweepOp makeSweep(mlir::ValueRange extents, mlir::Value length,
                    ElementFunction value, ElementFunction address,
                    ElementFunction mask = nullptr);
  /// `variable = source`, over `extents`.
  SweepOp makeCopy(mlir::Value variable, mlir::Value source,
                   mlir::ValueRange extents);

  /// A heap array, or with no extents a scalar, that `release` must free. A
  /// later pass finds it a cheaper place. If `reason` is not empty,
  /// -Warray-temporaries gives it.
  hlfir::Entity makeTemporary(mlir::Type elementType, mlir::ValueRange extents,
                              mlir::Value length, const llvm::Twine &reason);
  void release(hlfir::Entity temporary);
  /// A few elements of scratch space in the stack frame.
  hlfir::Entity makeScratch(mlir::Type elementType, int64_t count);
  /// Declares the contiguous storage at `address` as an array.
  hlfir::Entity declareArray(mlir::Value address, mlir::Type elementType,
                             mlir::ValueRange extents, mlir::Value length);

  mlir::Value load(mlir::Value address) { return make<fir::LoadOp>(address); }
  void store(mlir::Value value, mlir::Value address) {
    make<fir::StoreOp>(value, address);
  }
  /// The address of a new stack slot that holds `value`.
  mlir::Value spill(mlir::Value value);

  /// An untyped address, of which no pass assumes what it does of a dummy.
  mlir::Type getAddressType() { return fir::LLVMPointerType::get(getI8Type()); }
  /// Takes a reference, or a descriptor's data.
  mlir::Value toAddress(mlir::Value value);
  mlir::Value nullAddress() { return make<fir::ZeroOp>(getAddressType()); }
  mlir::Value isNull(mlir::Value address) {
    return genIsNullAddr(loc, address);
  }
  mlir::Value isNotNull(mlir::Value address) {
    return genIsNotNullAddr(loc, address);
  }
  /// The address of element `number`, from zero, of the `type`s at `address`.
  mlir::Value addressAt(mlir::Value address, mlir::Type type, int64_t number);
  mlir::Value makeCString(const llvm::Twine &text);
  /// A null `function` gives a null address.
  mlir::Value addressOf(mlir::func::FuncOp function);
  mlir::Value addressOf(fir::GlobalOp global);

  /// Adds an operation to `symbols`. Its name gets a suffix if that is taken.
  template <typename Op, typename... Args>
  Op makeSymbol(Args &&...args) {
    OpBuilder detached(getContext());
    Op symbol = Op::create(detached, loc, std::forward<Args>(args)...);
    symbols->insert(symbol);
    return symbol;
  }
  /// Adds an internal function so, and leaves the builder before its return.
  mlir::func::FuncOp enterFunction(const llvm::Twine &name,
                                   mlir::TypeRange inputs,
                                   mlir::TypeRange results = {});

  /// Calls a C function, and declares it on first use.
  mlir::Value call(llvm::StringRef name, mlir::ValueRange arguments,
                   mlir::Type result = {});
  /// The same in the LLVM dialect, so that analyses allow for any effect.
  mlir::Value callOpaque(llvm::StringRef name, mlir::ValueRange arguments,
                         mlir::Type result = {});
  /// The function `name`, declared as the runtime's if the module lacks it.
  mlir::func::FuncOp getRoutine(llvm::StringRef name, mlir::TypeRange inputs,
                                mlir::TypeRange results);
  /// Calls a routine of runtime/Embedded, on addresses, integers and boxes.
  mlir::Value callRoutine(llvm::StringRef name, mlir::ValueRange arguments,
                          mlir::Type result = {});
  /// The same, for one that says yes or no.
  mlir::Value askRoutine(llvm::StringRef name, mlir::ValueRange arguments);

  mlir::Location loc;
  /// Null unless `forModule` made the builder.
  std::shared_ptr<mlir::SymbolTable> symbols;

private:
  CodeBuilder(mlir::ModuleOp module, std::shared_ptr<mlir::SymbolTable> table);
};

/// Marks the loops under `op` as seldom run, and not worth vector code.
void markCold(mlir::Operation *op);

/// Whether a sweep may take the place of `op`: none may end up inside another.
bool canHoldSweep(mlir::Operation *op);

/// Whether code in `op`'s module may call the routines of runtime/Embedded.
bool canUseEmbeddedRoutines(mlir::Operation *op);

} // namespace spruce

#endif // SPRUCE_SUPPORT_CODEBUILDER_H
