//===- RegisterOffload.cpp - List what the device holds -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_REGISTEROFFLOAD
#include "../Regions/Symbols.h"
#include "spruce/OpenMP/Passes.h"
#include "llvm/Object/OffloadBinary.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// Writes an `llvm::offloading::EntryTy` where the linker wrapper gathers them.
/// An entry lists a kernel, or a variable of type `stored`, or else has `flags`
/// and `data`.
static void addEntry(CodeBuilder &builder, StringRef name, Type stored = {},
                     int flags = 0, int64_t data = 0) {
  std::string text = name.str() + '\0';
  auto string = builder.makeSymbol<LLVM::GlobalOp>(
      LLVM::LLVMArrayType::get(builder.getI8Type(), text.size()),
      /*isConstant=*/true, LLVM::Linkage::Private,
      (".offloading.entry_name." + name).str(), builder.getStringAttr(text));

  Type i16 = builder.getI16Type(), i32 = builder.getI32Type(),
       i64 = builder.getI64Type(),
       pointer = builder.getType<LLVM::LLVMPointerType>();
  auto type = LLVM::LLVMStructType::getLiteral(
      builder.getContext(),
      {i64, i16, i16, i32, pointer, pointer, i64, i64, pointer});
  auto entry = builder.makeSymbol<LLVM::GlobalOp>(
      type, /*isConstant=*/true, LLVM::Linkage::Weak,
      (".offloading.entry." + name).str(), Attribute(), /*alignment=*/8);
  entry.setSection("llvm_offload_entries");
  builder.createBlock(&entry.getInitializerRegion());

  auto number = [&](Type width, int64_t value) -> Value {
    return builder.make<LLVM::ConstantOp>(width, value);
  };
  Value null = builder.make<LLVM::ZeroOp>(pointer), size = number(i64, 0);
  if (stored)
    size = builder.make<LLVM::PtrToIntOp>(
        i64, builder.make<LLVM::GEPOp>(pointer, stored, null,
                                       ArrayRef<LLVM::GEPArg>{1}));
  Value address = flags ? null : builder.make<LLVM::AddressOfOp>(pointer, name);
  Value reserved = number(i64, 0), version = number(i16, 1);
  Values fields = {reserved, version, number(i16, llvm::object::OFK_OpenMP),
                   number(i32, flags)};
  fields.append({address, builder.make<LLVM::AddressOfOp>(string), size,
                 number(i64, data), null});
  Value value = builder.make<LLVM::UndefOp>(type);
  for (auto [position, field] : llvm::enumerate(fields))
    value = builder.make<LLVM::InsertValueOp>(value, field, position);
  builder.make<LLVM::ReturnOp>(value);
}

namespace {
struct RegisterOffload : spruce::impl::RegisterOffloadBase<RegisterOffload> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!hasOffloadTargets(module))
      return;
    auto builder = CodeBuilder::forModule(module);
    for (auto function : module.getOps<LLVM::LLVMFuncOp>())
      if (function.getName().starts_with(kernelPrefix))
        addEntry(builder, function.getName());

    auto isDefined = [&](const Twine &name) {
      auto global = builder.symbols->lookup<LLVM::GlobalOp>(name.str());
      return global && global.getLinkage() != LLVM::Linkage::ExternWeak;
    };
    for (auto global : llvm::to_vector(module.getOps<LLVM::GlobalOp>())) {
      StringRef name = global.getName();
      if (global.getLinkage() != LLVM::Linkage::ExternWeak &&
          (name.starts_with(linkPrefix) ||
           (name.consume_front(declaredPrefix) &&
            !isDefined(linkPrefix + name))))
        addEntry(builder, name,
                 builder.symbols->lookup<LLVM::GlobalOp>(name).getGlobalType());
    }
    // libomptarget has the same bits for REQUIRES, one place higher.
    constexpr int requiresEntry = 0x10;
    if (auto clauses = static_cast<int64_t>(getRequirements(module)))
      addEntry(builder, ".requires", {}, requiresEntry, clauses << 1);
  }
};
} // namespace
