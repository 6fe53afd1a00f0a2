//===- RegisterOffload.cpp - List what the device holds -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support.h"
#include "Symbols.h"
#include "spruce/OpenMP/Passes.h"
#include "llvm/Object/OffloadBinary.h"

namespace spruce {
#define GEN_PASS_DEF_REGISTEROFFLOAD
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce::openmp;

namespace {
/// Writes `llvm::offloading::EntryTy`s where the linker wrapper gathers them.
class EntryWriter {
public:
  explicit EntryWriter(ModuleOp module)
      : builder(module.getContext()), module(module), loc(module.getLoc()),
        pointer(LLVM::LLVMPointerType::get(module.getContext())) {}

  void addKernel(LLVM::LLVMFuncOp kernel) {
    add(kernel.getName(), /*isSymbol=*/true, Type(), 0, 0);
  }

  void addVariable(LLVM::GlobalOp variable) {
    add(variable.getName(), /*isSymbol=*/true, variable.getGlobalType(), 0, 0);
  }

  void addRequirements(omp::ClauseRequires clauses) {
    constexpr int requiresEntry = 0x10;
    // libomptarget has the same bits, one place higher.
    add(".requires", /*isSymbol=*/false, Type(), requiresEntry,
        static_cast<std::int64_t>(clauses) << 1);
  }

private:
  Value getInteger(unsigned width, std::int64_t value) {
    return LLVM::ConstantOp::create(builder, loc, builder.getIntegerType(width),
                                    value);
  }

  void add(StringRef name, bool isSymbol, Type stored, int flags,
           std::int64_t data) {
    builder.setInsertionPointToEnd(module.getBody());
    std::string text = name.str() + '\0';
    auto string = LLVM::GlobalOp::create(
        builder, loc,
        LLVM::LLVMArrayType::get(builder.getI8Type(), text.size()),
        /*isConstant=*/true, LLVM::Linkage::Private,
        (".offloading.entry_name." + name).str(), builder.getStringAttr(text));

    Type i16 = builder.getI16Type(), i64 = builder.getI64Type();
    auto type = LLVM::LLVMStructType::getLiteral(
        builder.getContext(), {i64, i16, i16, builder.getI32Type(), pointer,
                               pointer, i64, i64, pointer});
    auto entry = LLVM::GlobalOp::create(
        builder, loc, type, /*isConstant=*/true, LLVM::Linkage::Weak,
        (".offloading.entry." + name).str(), Attribute(), /*alignment=*/8);
    entry.setSection("llvm_offload_entries");
    builder.createBlock(&entry.getInitializerRegion());

    Value null = LLVM::ZeroOp::create(builder, loc, pointer);
    Value size = getInteger(64, 0);
    if (stored)
      size = LLVM::PtrToIntOp::create(
          builder, loc, i64,
          LLVM::GEPOp::create(builder, loc, pointer, stored, null,
                              ArrayRef<LLVM::GEPArg>{1}));
    Value address = isSymbol
                        ? LLVM::AddressOfOp::create(builder, loc, pointer, name)
                        : null;
    Value fields[] = {/*reserved*/ getInteger(64, 0),
                      /*version*/ getInteger(16, 1),
                      getInteger(16, llvm::object::OFK_OpenMP),
                      getInteger(32, flags),
                      address,
                      LLVM::AddressOfOp::create(builder, loc, string),
                      size,
                      getInteger(64, data),
                      null};
    Value value = LLVM::UndefOp::create(builder, loc, type);
    for (auto [position, field] : llvm::enumerate(fields))
      value = LLVM::InsertValueOp::create(builder, loc, value, field, position);
    LLVM::ReturnOp::create(builder, loc, value);
  }

  OpBuilder builder;
  ModuleOp module;
  Location loc;
  Type pointer;
};

struct RegisterOffload : spruce::impl::RegisterOffloadBase<RegisterOffload> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!hasOffloadTargets(module))
      return;
    SymbolTable symbols(module);
    EntryWriter writer(module);
    for (auto function : module.getOps<LLVM::LLVMFuncOp>())
      if (function.getName().starts_with(kernelPrefix))
        writer.addKernel(function);

    auto isDefined = [](LLVM::GlobalOp global) {
      return global && global.getLinkage() != LLVM::Linkage::ExternWeak;
    };
    for (auto global : llvm::to_vector(module.getOps<LLVM::GlobalOp>())) {
      StringRef name = global.getName();
      if (!isDefined(global))
        continue;
      if (name.starts_with(linkPrefix))
        writer.addVariable(global);
      else if (name.consume_front(declaredPrefix) &&
               !isDefined(
                   symbols.lookup<LLVM::GlobalOp>((linkPrefix + name).str())))
        writer.addVariable(symbols.lookup<LLVM::GlobalOp>(name));
    }
    if (omp::ClauseRequires clauses = getRequirements(module);
        clauses != omp::ClauseRequires::none)
      writer.addRequirements(clauses);
  }
};
} // namespace
