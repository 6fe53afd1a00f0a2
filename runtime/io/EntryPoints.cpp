//===- EntryPoints.cpp - Flang's interface to an I/O library --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// All entry points are in one file, so that a program or shared library has all
// of them or none. It then cannot begin a statement in one copy of a runtime
// and end it in another.
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "Formatted.h"
#include "ListInput.h"
#include "ListOutput.h"
#include "Unformatted.h"
#include "Unit.h"

#pragma GCC visibility push(default)
#include "flang/Runtime/extensions.h"
#include "flang/Runtime/io-api.h"
#pragma GCC visibility pop

#include <cstdio>

namespace own = spruce::io;
using own::Category;
using own::Command;
using own::Source;
using own::Target;
using own::withUnit;

namespace Fortran::runtime::io {

template <typename T, typename... Arguments>
static Cookie begin(Arguments... arguments) {
  own::Statement *statement = own::create<T>(arguments...);
  return reinterpret_cast<Cookie>(statement);
}

template <typename T = own::Statement>
static T &get(Cookie cookie) {
  return static_cast<T &>(*reinterpret_cast<own::Statement *>(cookie));
}

static own::Item getItem(const Descriptor &descriptor) {
  return own::Item(reinterpret_cast<const CFI_cdesc_t &>(descriptor));
}

static own::Type getStringType(size_t length, int kind = 1) {
  return {Category::Character, kind, length * kind};
}

template <typename T>
static Cookie beginList(const own::Item &variable, Source source) {
  return begin<T>(Target{0, &variable}, source);
}

static Cookie beginFormatted(bool isInput, Target target, const char *format,
                             size_t length, const Descriptor *descriptor,
                             Source source) {
  return begin<own::FormattedTransfer>(
      isInput, target, std::string_view(format, length),
      reinterpret_cast<const CFI_cdesc_t *>(descriptor), source);
}

static bool transfer(Cookie cookie, own::Type type, const void *address) {
  return get<own::Transfer>(cookie).transfer(
      own::Scalar{type, static_cast<char *>(const_cast<void *>(address))});
}

static bool transferNumber(Cookie cookie, Category category, int kind,
                           const void *address) {
  return transfer(cookie, own::getNumericType(category, kind), address);
}

static bool transferDerived(Cookie cookie, const Descriptor &descriptor,
                            const NonTbpDefinedIoTable *table) {
  auto &statement = get<own::Transfer>(cookie);
  statement.interfaces = reinterpret_cast<const own::InterfaceTable *>(table);
  return statement.transfer(getItem(descriptor));
}

static bool transferDescribed(Cookie cookie, const Descriptor &item) {
  using spruce::runtime::Block;
  static_assert(offsetof(Block, version) == offsetof(CFI_cdesc_t, version) &&
                offsetof(Block, data) == sizeof(own::Box<1>));
  if (reinterpret_cast<const CFI_cdesc_t &>(item).version != Block::ownVersion)
    return transferDerived(cookie, item, nullptr);
  auto &block = reinterpret_cast<Block &>(const_cast<Descriptor &>(item));
  auto &statement = get<own::UnformattedTransfer>(cookie);
  block.tripsTaken = statement.transferBlock(block);
  return statement.isOk();
}

/// Returns false if the value does not fit.
static bool storeInteger(void *variable, int kind, int64_t value) {
  own::Scalar scalar{own::getNumericType(Category::Integer, kind),
                     static_cast<char *>(variable)};
  scalar.setInteger(value);
  return scalar.getInteger() == value;
}

static Iostat checkUnitNumber(bool fits, bool handlesError, char *message,
                              size_t length, Source source) {
  constexpr char text[] = "Unit number is out of range";
  if (fits)
    return IostatOk;
  if (!handlesError)
    own::die(source, text);
  if (message)
    own::assignText(message, length, text);
  return IostatUnitOverflow;
}

extern "C" {

#define SPRUCE_TRANSFERS(Direction, isInput, File, String)                     \
  Cookie IONAME(BeginInternalArrayList##Direction)(                            \
      const Descriptor &variable, void **, size_t, const char *file,           \
      int line) {                                                              \
    return beginList<own::List##Direction>(getItem(variable), {file, line});   \
  }                                                                            \
  Cookie IONAME(BeginInternalList##Direction)(File variable, size_t length,    \
                                              void **, size_t,                 \
                                              const char *file, int line) {    \
    return beginList<own::List##Direction>({getStringType(length), variable},  \
                                           {file, line});                      \
  }                                                                            \
  Cookie IONAME(BeginExternalList##Direction)(ExternalUnit unit,               \
                                              const char *file, int line) {    \
    return begin<own::List##Direction>(Target{unit}, Source{file, line});      \
  }                                                                            \
  Cookie IONAME(BeginInternalArrayFormatted##Direction)(                       \
      const Descriptor &variable, const char *format, size_t formatLength,     \
      const Descriptor *formatArray, void **, size_t, const char *file,        \
      int line) {                                                              \
    own::Item item = getItem(variable);                                        \
    return beginFormatted(isInput, {0, &item}, format, formatLength,           \
                          formatArray, {file, line});                          \
  }                                                                            \
  Cookie IONAME(BeginInternalFormatted##Direction)(                            \
      File variable, size_t length, const char *format, size_t formatLength,   \
      const Descriptor *formatArray, void **, size_t, const char *file,        \
      int line) {                                                              \
    own::Item item(getStringType(length), variable);                           \
    return beginFormatted(isInput, {0, &item}, format, formatLength,           \
                          formatArray, {file, line});                          \
  }                                                                            \
  Cookie IONAME(BeginExternalFormatted##Direction)(                            \
      const char *format, size_t formatLength, const Descriptor *formatArray,  \
      ExternalUnit unit, const char *file, int line) {                         \
    return beginFormatted(isInput, {unit}, format, formatLength, formatArray,  \
                          {file, line});                                       \
  }                                                                            \
  Cookie IONAME(BeginUnformatted##Direction)(ExternalUnit unit,                \
                                             const char *file, int line) {     \
    return begin<own::UnformattedTransfer>(isInput, unit, Source{file, line}); \
  }                                                                            \
  bool IONAME(Direction##Descriptor)(Cookie cookie, const Descriptor &item) {  \
    return transferDescribed(cookie, item);                                    \
  }                                                                            \
  bool IONAME(Direction##DerivedType)(Cookie cookie, const Descriptor &item,   \
                                      const NonTbpDefinedIoTable *table) {     \
    return transferDerived(cookie, item, table);                               \
  }                                                                            \
  bool IONAME(Direction##Character)(Cookie cookie, String string,              \
                                    size_t length, int kind) {                 \
    return transfer(cookie, getStringType(length, kind), string);              \
  }                                                                            \
  bool IONAME(Direction##Ascii)(Cookie cookie, String string, size_t length) { \
    return transfer(cookie, getStringType(length), string);                    \
  }
SPRUCE_TRANSFERS(Input, true, const char *, char *)
SPRUCE_TRANSFERS(Output, false, char *, const char *)

#define SPRUCE_COMMAND(Kind)                                                   \
  Cookie IONAME(Begin##Kind)(ExternalUnit unit, const char *file, int line) {  \
    return begin<Command>(Command::Kind, unit, Source{file, line});            \
  }
SPRUCE_COMMAND(Backspace)
SPRUCE_COMMAND(Close)
SPRUCE_COMMAND(Endfile)
SPRUCE_COMMAND(Flush)
SPRUCE_COMMAND(Rewind)

Cookie IONAME(BeginWait)(ExternalUnit unit, AsynchronousId id, const char *file,
                         int line) {
  return begin<Command>(Command::Wait, unit, Source{file, line}, id);
}
Cookie IONAME(BeginWaitAll)(ExternalUnit unit, const char *file, int line) {
  return begin<Command>(Command::Wait, unit, Source{file, line});
}
Cookie IONAME(BeginOpenUnit)(ExternalUnit unit, const char *file, int line) {
  return begin<own::Open>(unit, Source{file, line});
}
Cookie IONAME(BeginOpenNewUnit)(const char *file, int line) {
  return begin<own::Open>(std::nullopt, Source{file, line});
}
Cookie IONAME(BeginInquireUnit)(ExternalUnit unit, const char *file, int line) {
  return begin<own::Inquire>(unit, Source{file, line});
}
Cookie IONAME(BeginInquireFile)(const char *path, size_t length,
                                const char *file, int line) {
  return begin<own::Inquire>(std::string_view(path, length),
                             Source{file, line});
}
Cookie IONAME(BeginInquireIoLength)(const char *file, int line) {
  return begin<own::LengthInquiry>(Source{file, line});
}

Iostat IONAME(CheckUnitNumberInRange64)(int64_t unit, bool handlesError,
                                        char *message, size_t length,
                                        const char *file, int line) {
  return checkUnitNumber(unit == int(unit), handlesError, message, length,
                         {file, line});
}
Iostat IONAME(CheckUnitNumberInRange128)(common::int128_t unit,
                                         bool handlesError, char *message,
                                         size_t length, const char *file,
                                         int line) {
  return checkUnitNumber(unit == common::int128_t(int(unit)), handlesError,
                         message, length, {file, line});
}

void IONAME(EnableHandlers)(Cookie cookie, bool hasIostat, bool hasErr,
                            bool hasEnd, bool hasEor, bool) {
  own::Statement &statement = get(cookie);
  statement.handlesError = hasIostat || hasErr;
  statement.handlesEnd = hasIostat || hasEnd;
  statement.handlesEor = hasIostat || hasEor;
}

#define SPRUCE_SPECIFIER(Name, KEYWORD, member)                                \
  bool IONAME(Set##Name)(Cookie cookie, const char *text, size_t length) {     \
    own::Statement &statement = get(cookie);                                   \
    return statement.choose(KEYWORD, {text, length}, statement.given.member);  \
  }
SPRUCE_SPECIFIER(Access, "ACCESS", access)
SPRUCE_SPECIFIER(Action, "ACTION", action)
SPRUCE_SPECIFIER(Advance, "ADVANCE", advance)
SPRUCE_SPECIFIER(Asynchronous, "ASYNCHRONOUS", asynchronous)
SPRUCE_SPECIFIER(Blank, "BLANK", blank)
SPRUCE_SPECIFIER(Carriagecontrol, "CARRIAGECONTROL", carriageControl)
SPRUCE_SPECIFIER(Convert, "CONVERT", convert)
SPRUCE_SPECIFIER(Decimal, "DECIMAL", decimal)
SPRUCE_SPECIFIER(Delim, "DELIM", delim)
SPRUCE_SPECIFIER(Encoding, "ENCODING", encoding)
SPRUCE_SPECIFIER(Form, "FORM", form)
SPRUCE_SPECIFIER(Pad, "PAD", pad)
SPRUCE_SPECIFIER(Position, "POSITION", position)
SPRUCE_SPECIFIER(Round, "ROUND", round)
SPRUCE_SPECIFIER(Sign, "SIGN", sign)
SPRUCE_SPECIFIER(Status, "STATUS", status)

bool IONAME(SetPos)(Cookie cookie, int64_t position) {
  get(cookie).given.pos = position;
  return true;
}
bool IONAME(SetRec)(Cookie cookie, int64_t record) {
  get(cookie).given.rec = record;
  return true;
}
bool IONAME(SetRecl)(Cookie cookie, size_t length) {
  get(cookie).given.recl = length;
  return true;
}
bool IONAME(SetFile)(Cookie cookie, const char *name, size_t length) {
  get<own::Open>(cookie).setFile({name, length});
  return true;
}

#define SPRUCE_OUTPUT(Name, Value, category)                                   \
  bool IONAME(Output##Name)(Cookie cookie, Value value) {                      \
    return transferNumber(cookie, Category::category, sizeof value, &value);   \
  }
SPRUCE_OUTPUT(Integer8, int8_t, Integer)
SPRUCE_OUTPUT(Integer16, int16_t, Integer)
SPRUCE_OUTPUT(Integer32, int32_t, Integer)
SPRUCE_OUTPUT(Integer64, int64_t, Integer)
SPRUCE_OUTPUT(Integer128, common::int128_t, Integer)
SPRUCE_OUTPUT(Logical, bool, Logical)
SPRUCE_OUTPUT(Real32, float, Real)
SPRUCE_OUTPUT(Real64, double, Real)

bool IONAME(OutputComplex32)(Cookie cookie, float real, float imaginary) {
  float parts[] = {real, imaginary};
  return transferNumber(cookie, Category::Complex, 4, parts);
}
bool IONAME(OutputComplex64)(Cookie cookie, double real, double imaginary) {
  double parts[] = {real, imaginary};
  return transferNumber(cookie, Category::Complex, 8, parts);
}
bool IONAME(InputInteger)(Cookie cookie, int64_t &variable, int kind) {
  return transferNumber(cookie, Category::Integer, kind, &variable);
}
bool IONAME(InputLogical)(Cookie cookie, bool &variable) {
  return transferNumber(cookie, Category::Logical, 1, &variable);
}
bool IONAME(InputReal32)(Cookie cookie, float &variable) {
  return transferNumber(cookie, Category::Real, 4, &variable);
}
bool IONAME(InputReal64)(Cookie cookie, double &variable) {
  return transferNumber(cookie, Category::Real, 8, &variable);
}
bool IONAME(InputComplex32)(Cookie cookie, float parts[2]) {
  return transferNumber(cookie, Category::Complex, 4, parts);
}
bool IONAME(InputComplex64)(Cookie cookie, double parts[2]) {
  return transferNumber(cookie, Category::Complex, 8, parts);
}
bool IONAME(InputNamelist)(Cookie cookie, const NamelistGroup &group) {
  return get<own::ListInput>(cookie).readNamelist(
      reinterpret_cast<const own::NamelistGroup &>(group));
}
bool IONAME(OutputNamelist)(Cookie cookie, const NamelistGroup &group) {
  return get<own::ListOutput>(cookie).writeNamelist(
      reinterpret_cast<const own::NamelistGroup &>(group));
}

bool IONAME(GetNewUnit)(Cookie cookie, int &variable, int kind) {
  auto &statement = get<own::Open>(cookie);
  statement.complete();
  return statement.isOk() &&
         (storeInteger(&variable, kind, *statement.getNumber()) ||
          statement.fail(IostatBadNewUnit,
                         "The NEWUNIT= variable is too small"));
}
size_t IONAME(GetSize)(Cookie cookie) {
  return get<own::Transfer>(cookie).transferredCount;
}
size_t IONAME(GetIoLength)(Cookie cookie) {
  return get<own::Transfer>(cookie).transferredCount;
}
AsynchronousId IONAME(GetAsynchronousId)(Cookie) {
  return own::onlyAsynchronousId;
}
void IONAME(GetIoMsg)(Cookie cookie, char *message, size_t length) {
  own::Statement &statement = get(cookie);
  statement.complete();
  if (!statement.isOk())
    own::assignText(message, length, statement.getMessage());
}

bool IONAME(InquireCharacter)(Cookie cookie, InquiryKeywordHash specifier,
                              char *variable, size_t length) {
  auto &statement = get<own::Inquire>(cookie);
  if (std::optional<std::string_view> text = statement.getText(specifier))
    own::assignText(variable, length, *text);
  return statement.isOk();
}
bool IONAME(InquireLogical)(Cookie cookie, InquiryKeywordHash specifier,
                            bool &variable) {
  variable = get<own::Inquire>(cookie).getLogical(specifier);
  return get(cookie).isOk();
}
bool IONAME(InquirePendingId)(Cookie, AsynchronousId, bool &isPending) {
  isPending = false;
  return true;
}
bool IONAME(InquireInteger64)(Cookie cookie, InquiryKeywordHash specifier,
                              int64_t &variable, int kind) {
  auto &statement = get<own::Inquire>(cookie);
  return storeInteger(&variable, kind, statement.getInteger(specifier)) ||
         statement.fail(IostatGenericError,
                        "A result of INQUIRE is too large for its variable");
}

Iostat IONAME(EndIoStatement)(Cookie cookie) {
  return Iostat(get(cookie).end());
}

} // extern "C"
} // namespace Fortran::runtime::io

extern "C" {

int32_t RTNAME(Fseek)(int number, int64_t offset, int whence, const char *,
                      int) {
  return withUnit(number, own::Iostat::IostatBadUnitNumber,
                  [&](own::Unit &unit) {
                    return !unit.transfer && own::seekUnit(unit, offset, whence)
                               ? own::Iostat::IostatOk
                               : own::Iostat::IostatCannotReposition;
                  });
}
int64_t RTNAME(Ftell)(int number) {
  return withUnit(number, -1,
                  [](own::Unit &unit) { return unit.getFilePosition(); });
}
int32_t FORTRAN_PROCEDURE_NAME(fnum)(const int &number) {
  return withUnit(number, -1,
                  [](own::Unit &unit) { return unit.file.getDescriptor(); });
}

// The rest of Flang's runtime calls these, by the renaming in CMakeLists.txt.
[[gnu::visibility("default")]] void __spruce_finish_units() {
  own::finishAllUnits();
}
[[gnu::visibility("default")]] void __spruce_flush_units() {
  own::flushAllUnits();
}

} // extern "C"
