//===- Offload.h - What compiled code asks of the runtime -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The compiler and the runtime both include this file.
//
// Each device construct builds one MapList, which says what to move, and then
// runs it. Descriptors of whole variables are never mapped: they travel among
// a construct's arguments, which are 64-bit words.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_OFFLOAD_H
#define SPRUCE_RUNTIME_OFFLOAD_H

#include <cstdint>

namespace spruce::runtime {

class MapList;

enum class Construct : std::int64_t { Target, Data, Enter, Exit, Update };

/// The values are libomptarget's.
enum MapFlag : std::int64_t {
  To = 0x1,
  From = 0x2,
  Always = 0x4,
  Delete = 0x8,
  Implicit = 0x200,
  Close = 0x400,
  Present = 0x1000,
  Hold = 0x2000,
  /// Spruce's own: only find the witness.
  LookUp = 0x10000,
  /// Spruce's own: this thread's regions do not write it, so From can be
  /// spared.
  Unchanged = 0x20000,
  /// Spruce's own: all of the array is mapped, and the section is what the
  /// region assigns before it reads. To is spared if that is all of it.
  Overwritten = 0x40000,
  /// Spruce's own: a new copy on the device starts as zeros.
  Zeroed = 0x800000,
};

/// What __spruce_map_pointer does besides attaching.
enum PointerFlag : std::int64_t {
  /// The pointer's own storage is mapped too.
  MapHolder = 0x1,
  /// A clause names it, so the deep copy of its parent leaves it alone.
  Listed = 0x2,
  /// It is attached whenever a later construct maps its parent.
  Remembered = 0x4,
  /// The device's copy is set whatever it held, also if the pointer is null.
  Refreshed = 0x8,
};

constexpr std::int64_t hostDevice = -1;
constexpr std::int64_t defaultDevice = INT64_MIN;

/// Adds to `maps` all that is to move of the object in [begin, end).
using Mapper = void (*)(MapList *maps, char *begin, char *end,
                        std::int64_t flags);

/// Runs a target region on its arguments.
using Kernel = void (*)(std::int64_t *arguments);

extern "C" {

/// `where` is a source position, as ";file;procedure;line;column;;".
MapList *__spruce_maps_create(Construct construct, std::int64_t device,
                              const char *where);

/// Makes room for the arguments, zeroed and aligned for any scalar.
std::int64_t *__spruce_maps_arguments(MapList *maps, std::int64_t count);

/// Maps what `descriptor` describes. `section`, unless null, holds the first
/// and last position, from zero, in each dimension. Returns a witness,
/// which stands for the item in other calls on `maps`. It is null if the
/// descriptor is absent or has no data. Any mapped address is a witness too.
char *__spruce_map(MapList *maps, const void *descriptor,
                   const std::int64_t *section, std::int64_t flags,
                   Mapper mapper, const char *name);

void __spruce_map_bytes(MapList *maps, char *begin, char *end,
                        std::int64_t flags);

/// Maps and attaches an allocatable component that no clause names.
void __spruce_map_component(MapList *maps, void *descriptor, std::int64_t size,
                            std::int64_t flags, Mapper mapper);

/// Makes the device's copy of a pointer or descriptor, if there is one, point
/// to the device's copy of the data that holds `witness`.
void __spruce_map_pointer(MapList *maps, void *holder, std::int64_t size,
                          char *witness, std::int64_t pointerFlags);

/// Keeps the mapped members of one `owner` in one block of device memory.
void __spruce_map_member(MapList *maps, char *owner, char *member);

/// Turns the address in `argument` into a device address when the construct
/// starts, if `witness` is mapped by then.
void __spruce_map_argument(MapList *maps, char **argument, char *witness);

/// Sizes a GPU's launch. Zero leaves the teams or the threads to libomptarget,
/// which takes the number of `iterations` into account unless that is zero.
void __spruce_launch_size(MapList *maps, std::int64_t teams,
                          std::int64_t threads, std::int64_t iterations);

/// Carries out TARGET ENTER DATA, EXIT DATA or UPDATE, and frees `maps`.
void __spruce_data_move(MapList *maps);

void __spruce_data_begin(MapList *maps);
/// Frees `maps`.
void __spruce_data_end(MapList *maps);

/// Runs the device's twin of `kernel`, or else `kernel`, and frees `maps`. The
/// twin takes the device's number and then the arguments, each by value.
void __spruce_target(MapList *maps, Kernel kernel);

/// On the CPU device, runs `kernel` as an initial thread.
void __spruce_run_kernel(Kernel kernel, std::int64_t *arguments,
                         std::int64_t device);

/// On the CPU device, stops the program if `table` describes a type of the
/// host.
void __spruce_require_device_type(const void *table, const char *file,
                                  std::int64_t line);
}

} // namespace spruce::runtime

#endif // SPRUCE_RUNTIME_OFFLOAD_H
