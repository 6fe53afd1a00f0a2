//===- SavedCode.cpp - What saving and importing share --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SavedCode.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/MemoryBufferRef.h"

using namespace mlir;
using namespace spruce;
namespace zlib = llvm::compression::zlib;

std::string spruce::encodeSymbol(Operation *symbol) {
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  // Only asking for another version of the bytecode can fail.
  (void)writeBytecodeToFile(symbol, stream, BytecodeWriterConfig("Spruce"));
  SmallVector<uint8_t, 0> packed;
  zlib::compress(llvm::arrayRefFromStringRef(bytes), packed);
  return std::to_string(bytes.size()) + ":" + llvm::encodeBase64(packed);
}

OwningOpRef<Operation *> spruce::decodeSymbol(StringRef code,
                                              MLIRContext *context) {
  uint32_t size = 0;
  std::vector<char> packed;
  SmallVector<uint8_t, 0> bytes;
  if (code.consumeInteger(10, size) || !code.consume_front(":") ||
      errorToBool(llvm::decodeBase64(code, packed)) ||
      errorToBool(zlib::decompress(
          llvm::arrayRefFromStringRef({packed.data(), packed.size()}), bytes,
          size)))
    return nullptr;
  ScopedDiagnosticHandler silence(context, [](Diagnostic &) {});
  Block block;
  // The symbols to which it refers are not there to verify it against.
  if (failed(readBytecodeFile({llvm::toStringRef(bytes), "saved"}, &block,
                              {context, /*verifyAfterParse=*/false})) ||
      !llvm::hasSingleElement(block))
    return nullptr;
  Operation *symbol = &block.front();
  symbol->remove();
  return symbol;
}

/// Adds the derived types in `type`, and those of their components.
static void addRecordTypes(Type type, SetVector<fir::RecordType> &found) {
  type.walk([&](fir::RecordType record) {
    if (found.insert(record))
      for (const auto &[name, component] : record.getTypeList())
        addRecordTypes(component, found);
  });
}

SmallVector<NeededSymbol> spruce::getNeededSymbols(Operation *symbol) {
  SmallVector<NeededSymbol> needed;
  SetVector<Type> types;
  symbol->walk([&](Operation *op) {
    if (op == symbol)
      return;
    types.insert_range(op->getResultTypes());
    op->getAttrDictionary().walk(
        [&](SymbolRefAttr name) {
          needed.push_back({name.getRootReference(), op});
        },
        [&](TypeAttr named) { types.insert(named.getValue()); },
        [&](fir::ExactTypeAttr guard) { types.insert(guard.getType()); },
        [&](fir::SubclassAttr guard) { types.insert(guard.getType()); });
  });
  SetVector<fir::RecordType> records;
  if (auto procedure = dyn_cast<func::FuncOp>(symbol))
    addRecordTypes(procedure.getFunctionType(), records);
  size_t known = records.size();
  for (Type type : types)
    addRecordTypes(type, records);
  for (fir::RecordType record : llvm::drop_begin(records, known))
    for (const std::string &name :
         {record.getName().str(), flang::getTypeTableName(record)})
      needed.push_back({StringAttr::get(symbol->getContext(), name), nullptr});
  return needed;
}

/// Whether `op` may sum in another order, or call another library, at -O3.
static bool dependsOnLibrary(Operation *op) {
  if (auto call = dyn_cast<fir::CallOp>(op)) {
    // NORM2 is a call, and so are some math functions.
    auto isReal = [](Type type) { return isa<FloatType, ComplexType>(type); };
    return flang::RuntimeCall(op).computes("norm2") ||
           (call.getNumOperands() != 0 &&
            llvm::any_of(call.getResultTypes(), isReal) &&
            llvm::all_of(call.getOperandTypes(), fir::isa_trivial));
  }
  if (isa<math::MathDialect>(op->getDialect()))
    return isa<arith::ArithFastMathInterface>(op) &&
           !isa<math::AbsFOp, math::CopySignOp, math::FPowIOp, math::SqrtOp>(
               op);
  return isa<hlfir::SumOp, hlfir::ProductOp, hlfir::DotProductOp,
             hlfir::MatmulOp, hlfir::MatmulTransposeOp>(op);
}

static std::string joinOptions(const BodyOptions &options, size_t groups) {
  StringRef all[] = {options.general, options.arithmetic, options.library};
  return llvm::join(ArrayRef(all).take_front(groups), ";") + ";";
}

std::string spruce::selectOptions(func::FuncOp body,
                                  const BodyOptions &options) {
  bool computes = holds<arith::ArithFastMathInterface>(body);
  return joinOptions(options, holds(body, dependsOnLibrary) ? 3 : 1 + computes);
}

bool spruce::haveOptions(const BodyOptions &options, StringRef selected) {
  return !selected.empty() &&
         StringRef(joinOptions(options, 3)).starts_with(selected);
}

static constexpr StringLiteral linkageName = "llvm.linkage";

LLVM::Linkage spruce::getLinkage(func::FuncOp procedure) {
  auto linkage = procedure->getAttrOfType<LLVM::LinkageAttr>(linkageName);
  return linkage ? linkage.getLinkage() : LLVM::Linkage::External;
}

void spruce::setLinkage(func::FuncOp procedure, LLVM::Linkage linkage) {
  if (linkage == LLVM::Linkage::External)
    procedure->removeAttr(linkageName);
  else
    procedure->setAttr(linkageName,
                       LLVM::LinkageAttr::get(procedure.getContext(), linkage));
}

bool spruce::isLinkable(func::FuncOp procedure) {
  return llvm::is_contained(
      {LLVM::Linkage::External, LLVM::Linkage::AvailableExternally},
      getLinkage(procedure));
}

void spruce::dropBody(func::FuncOp procedure) {
  procedure.eraseBody();
  procedure.setPrivate();
  setLinkage(procedure, LLVM::Linkage::External);
  // What a definition tells LLVM, such as that it is strict.
  procedure->removeAttr("passthrough");
}
