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
  using Value = mlir::Value;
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

  Value index(int64_t value);
  Value boolean(bool value) { return createBool(loc, value); }
  Value integer(mlir::Type type, int64_t value) {
    return createIntegerConstant(loc, type, value);
  }
  Value zero(mlir::Type type) {
    return fir::factory::createZeroValue(*this, loc, type);
  }
  Value real(mlir::Type type, double value) {
    return make<mlir::arith::ConstantOp>(getFloatAttr(type, value));
  }
  /// A word is an i64.
  Value word(int64_t value) { return integer(getI64Type(), value); }
  Value toWord(Value value) { return convert(getI64Type(), value); }
  Value convert(mlir::Type type, Value value);
  /// The same for an address or a descriptor that may gain or lose VOLATILE.
  Value recast(mlir::Type type, Value value) {
    return createConvertWithVolatileCast(loc, type, value);
  }
  /// The scalar integer or logical entity `scalar`, as an index or an i1.
  Value toIndex(Value scalar);
  Value toBoolean(Value scalar);

  Value add(Value a, Value b) { return exactly<mlir::arith::AddIOp>(a, b); }
  Value add(Value a, int64_t b) { return add(a, index(b)); }
  Value subtract(Value a, Value b) {
    return exactly<mlir::arith::SubIOp>(a, b);
  }
  Value multiply(Value a, Value b) {
    return exactly<mlir::arith::MulIOp>(a, b);
  }
  Value product(mlir::ValueRange factors);
  Value divide(Value a, Value b) { return folded<mlir::arith::DivSIOp>(a, b); }
  Value remainder(Value a, Value b) {
    return folded<mlir::arith::RemSIOp>(a, b);
  }
  Value min(Value a, Value b) { return folded<mlir::arith::MinSIOp>(a, b); }
  Value max(Value a, Value b) { return folded<mlir::arith::MaxSIOp>(a, b); }
  Value compare(Predicate predicate, Value a, Value b);
  Value equal(Value a, Value b) { return compare(Predicate::eq, a, b); }
  Value less(Value a, Value b) { return compare(Predicate::slt, a, b); }
  Value atMost(Value a, Value b) { return compare(Predicate::sle, a, b); }
  /// `atMost` of a loop index, at whose change the loop is to be cut.
  Value atMostSplitting(Value index, Value bound);
  Value both(Value a, Value b) { return folded<mlir::arith::AndIOp>(a, b); }
  Value either(Value a, Value b) { return folded<mlir::arith::OrIOp>(a, b); }
  Value negate(Value condition);
  Value select(Value condition, Value a, Value b);

  /// A condition that is a constant leaves just its own branch.
  void when(Value condition, llvm::function_ref<void()> then,
            llvm::function_ref<void()> otherwise = nullptr);
  /// The same, where `otherwise` is not worth vector code.
  void whenUsually(Value condition, llvm::function_ref<void()> then,
                   llvm::function_ref<void()> otherwise);
  Values choose(Value condition, mlir::TypeRange types,
                llvm::function_ref<Values()> then,
                llvm::function_ref<Values()> otherwise);

  /// The same for one value.
  Value chooseOne(Value condition, mlir::Type type,
                  llvm::function_ref<Value()> then,
                  llvm::function_ref<Value()> otherwise) {
    return choose(
        condition, type, [&] { return Values{then()}; },
        [&] { return Values{otherwise()}; })[0];
  }

  /// How often a loop from `first` to `last` runs, and whether it does at all.
  Value tripCount(Value first, Value last, Value step);
  Value hasTrips(Value first, Value last, Value step);

  /// Fills the body of `nest` with what `body` builds, given the indices and
  /// the state. That returns the next state.
  using NestStep =
      llvm::function_ref<Values(mlir::ValueRange, mlir::ValueRange)>;
  NestOp fill(NestOp nest, NestStep body);
  /// A nest of one index, from `first` to `last` inclusive.
  NestOp forEach(Value first, Value last, int64_t step,
                 llvm::function_ref<void(Value)> body);
  /// The same, passing `state` from trip to trip. Returns the last state.
  using Step = llvm::function_ref<Values(Value, mlir::ValueRange)>;
  Values fold(Value first, Value last, int64_t step, mlir::ValueRange state,
              Step body);
  /// The same while `state[0]`, an i1, holds. No nest can stop early, so this
  /// is a plain loop.
  Values foldWhile(Value first, Value last, int64_t step,
                   mlir::ValueRange state, Step body);
  /// A nest from one to each extent, with the first innermost.
  Values foldNest(mlir::ValueRange extents, mlir::ValueRange state,
                  NestStep body);
  void forEachElement(mlir::ValueRange extents,
                      llvm::function_ref<void(mlir::ValueRange)> body);

  /// The place of an element in array element order, counted from zero.
  Value linearize(mlir::ValueRange indices, mlir::ValueRange extents);
  Values delinearize(Value offset, mlir::ValueRange extents);

  /// None for a scalar.
  Values extentsOf(Value array);
  fir::BoxDimsOp dimensionOf(Value box, unsigned dimension);
  Value shapeOf(mlir::ValueRange extents);
  /// The length of a CHARACTER entity; null for any other.
  Value lengthOf(Value entity);
  /// The element at one-based `indices`; a scalar is its own element.
  hlfir::Entity elementOf(Value entity, mlir::ValueRange indices);
  /// The same, loaded if it is a number or a logical.
  hlfir::Entity valueOf(Value entity, mlir::ValueRange indices = {});
  /// The same, for an operation that may skip elements. With `repeats`, it may
  /// also use one many times.
  hlfir::Entity viewOf(Value entity, mlir::ValueRange indices,
                       bool repeats = false);
  Value addressOf(Value variable);
  /// Whether an operand that may be an absent optional argument is present.
  Value isPresent(Value entity);
  /// Calls `body` on `entities`, with each expression among them put in memory.
  void withVariables(mlir::ValueRange entities,
                     llvm::function_ref<void(mlir::ValueRange)> body);
  /// Has the code that `build` makes give the results of `op` to its users.
  /// That code may move `op` itself.
  void wrap(mlir::Operation *op, llvm::function_ref<Values()> build);

  /// Intrinsic assignment of a scalar of a plain type, which may overlap.
  mlir::Operation *assign(Value value, Value variable);
  void moveBytes(Value to, Value from, Value count, bool mayOverlap = true);

  using ElementFunction = llvm::function_ref<Value(mlir::ValueRange)>;
  hlfir::ElementalOp makeElemental(mlir::Type exprType,
                                   mlir::ValueRange extents, Value length,
                                   ElementFunction element);
  /// The vector of these few numbers.
  hlfir::ElementalOp makeList(mlir::Type exprType, mlir::ValueRange values);
  /// An array expression whose elements `fill` stores, in any order.
  Value makeInMemory(mlir::Type exprType, mlir::ValueRange extents,
                     llvm::StringRef reason,
                     llvm::function_ref<void(hlfir::Entity)> fill,
                     Value length = {});
  /// A scalar of any plain `type`, as a value that `define` assigns. One that
  /// is no number or logical is an expression, which its consumer must free.
  Value makeScalar(mlir::Type type, Value length,
                   llvm::function_ref<void(hlfir::Entity)> define);
  /// One of two scalars, as such a value. Only the one that is chosen is built.
  Value chooseElement(Value condition, mlir::Type type, Value length,
                      llvm::function_ref<Value()> then,
                      llvm::function_ref<Value()> otherwise);
  /// Frees `expression`, which `consumer` is made from, where that is freed.
  /// Until then it may fuse into whatever uses `consumer`.
  void destroyWith(Value expression, Value consumer);
  /// Gives `region` of a sweep or a reduction its body, unless that is null.
  void fill(mlir::Region &region, size_t rank, ElementFunction element);
  /// Copies such a region here, and returns what it yields for `indices`.
  Value evaluate(mlir::Region &region, mlir::ValueRange indices,
                 mlir::IRMapping &mapping);
  SweepOp makeSweep(mlir::ValueRange extents, Value length,
                    ElementFunction value, ElementFunction address,
                    ElementFunction mask = nullptr);
  /// `variable = source`, over `extents`.
  SweepOp makeCopy(Value variable, Value source, mlir::ValueRange extents);

  /// A heap array, or with no extents a scalar, that `release` must free. A
  /// later pass finds it a cheaper place. If `reason` is not empty,
  /// -Warray-temporaries gives it.
  hlfir::Entity makeTemporary(mlir::Type elementType, mlir::ValueRange extents,
                              Value length, const llvm::Twine &reason);
  void release(hlfir::Entity temporary);
  /// A few elements of scratch space in the stack frame.
  hlfir::Entity makeScratch(mlir::Type elementType, int64_t count);
  /// Declares the contiguous storage at `address` as an array.
  hlfir::Entity declareArray(Value address, mlir::Type elementType,
                             mlir::ValueRange extents, Value length = {});

  Value load(Value address) { return make<fir::LoadOp>(address); }
  void store(Value value, Value address) { make<fir::StoreOp>(value, address); }
  /// The address of a new stack slot that holds `value`.
  Value spill(Value value);

  /// An untyped address, of which no pass assumes what it does of a dummy.
  mlir::Type getAddressType() { return fir::LLVMPointerType::get(getI8Type()); }
  /// Takes a reference, or a descriptor's data.
  Value toAddress(Value value);
  Value nullAddress() { return make<fir::ZeroOp>(getAddressType()); }
  Value isNull(Value address) { return genIsNullAddr(loc, address); }
  Value isNotNull(Value address) { return genIsNotNullAddr(loc, address); }
  /// The address of element `number`, from zero, of the `type`s at `address`.
  Value addressAt(Value address, mlir::Type type, int64_t number);
  Value makeCString(const llvm::Twine &text);
  /// A null `function` gives a null address.
  Value addressOf(mlir::func::FuncOp function);
  Value addressOf(fir::GlobalOp global);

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
  Value call(llvm::StringRef name, mlir::ValueRange arguments,
             mlir::Type result = {});
  /// The same in the LLVM dialect, so that analyses allow for any effect.
  Value callOpaque(llvm::StringRef name, mlir::ValueRange arguments,
                   mlir::Type result = {});
  /// The function `name`, declared as the runtime's if the module lacks it.
  mlir::func::FuncOp getRoutine(llvm::StringRef name, mlir::TypeRange inputs,
                                mlir::TypeRange results);
  /// Calls a routine of runtime/Embedded, on addresses, integers and boxes.
  Value callRoutine(llvm::StringRef name, mlir::ValueRange arguments,
                    mlir::Type result = {});
  /// The same, for one that says yes or no.
  Value askRoutine(llvm::StringRef name, mlir::ValueRange arguments);

  mlir::Location loc;
  /// Null unless `forModule` made the builder.
  std::shared_ptr<mlir::SymbolTable> symbols;

private:
  template <typename Op>
  Value folded(Value a, Value b) {
    return createOrFold<Op>(loc, a, b);
  }
  /// Index arithmetic can be negative, so it never gets `nuw`.
  template <typename Op>
  Value exactly(Value a, Value b) {
    return createOrFold<Op>(loc, a, b, mlir::arith::IntegerOverflowFlags::nsw);
  }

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
