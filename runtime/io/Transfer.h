//===- Transfer.h - What READ and WRITE statements share ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_IO_TRANSFER_H
#define SPRUCE_RUNTIME_IO_TRANSFER_H

#include "Records.h"

namespace spruce::io {

/// A procedure for defined input or output.
struct DefinedProcedure {
  void (*address)();
  bool isPolymorphic, takesInteger8;
};

/// The file of a READ or WRITE statement.
struct Target {
  int number = 0;
  const Item *variable = nullptr;
};

class Transfer : public Statement {
public:
  /// Checks the specifiers and positions the file, once.
  bool start() {
    if (!std::exchange(started, true) && isOk())
      begin();
    return isOk();
  }
  bool transfer(const Item &item);
  bool transfer(const Scalar &scalar) {
    return start() && transferScalar(scalar) && isOk();
  }

  const InterfaceTable *interfaces = nullptr;
  /// For SIZE= and IOLENGTH=.
  size_t transferredCount = 0;

  enum class Kind { Formatted, ListDirected, Unformatted, Length };
  Kind getKind() const { return kind; }

protected:
  Transfer(Kind kind, bool isInput, Target target, Source source);

  virtual void begin();
  /// Does what follows the last item, even after a condition.
  virtual void finish();
  virtual bool transferScalar(const Scalar &scalar) = 0;
  /// Elements of an intrinsic type.
  virtual bool transferRun(const Type &type, char *address, size_t count,
                           ptrdiff_t stride);
  /// An element of a type that has a procedure for defined I/O.
  virtual bool transferDefined(const Scalar &element,
                               const DefinedProcedure &procedure) = 0;
  bool transferStructure(const Scalar &element);
  bool transferComponents(const Scalar &element);
  bool callDefined(const Scalar &element, const DefinedProcedure &procedure,
                   std::string_view ioType = {}, const int *values = nullptr,
                   size_t valueCount = 0);
  /// A child statement never advances.
  bool isAdvancing() const { return !parent && given.advance != Answer::No; }
  /// Ends the current record and starts the next.
  bool nextRecord();

  const Kind kind;
  const bool isInput;
  Modes modes;
  /// Null for an internal file.
  Unit *unit = nullptr;
  /// Null until a formatted statement has begun.
  Records *records = nullptr;
  /// The statement whose defined procedure runs this one.
  Transfer *parent = nullptr;

private:
  void run() override;
  bool checkConnection(Unit &unit);
  bool checkSpecifiers(Unit &unit);
  void positionFile();
  void beginChild(Transfer &parent);
  void finishExternal();
  std::optional<DefinedProcedure> findProcedure(const DerivedType &type) const;

  int number;
  std::optional<InternalRecords> internal;
  /// The unit that this statement is the innermost transfer of.
  Unit *claimed = nullptr;
  bool started = false, isCallingProcedure = false;
};

/// INQUIRE(IOLENGTH=).
class LengthInquiry final : public Transfer {
public:
  explicit LengthInquiry(Source source)
      : Transfer(Kind::Length, /*isInput=*/false, {}, source) {}

private:
  void begin() override {}
  bool transferScalar(const Scalar &scalar) override {
    return transferRun(scalar.type, scalar.address, 1, 0);
  }
  bool transferRun(const Type &type, char *, size_t count, ptrdiff_t) override {
    transferredCount += count * type.bytes;
    return true;
  }
  bool transferDefined(const Scalar &element,
                       const DefinedProcedure &) override {
    return transferComponents(element);
  }
};

} // namespace spruce::io

#endif // SPRUCE_RUNTIME_IO_TRANSFER_H
