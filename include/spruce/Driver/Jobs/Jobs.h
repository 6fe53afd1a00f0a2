//===- Jobs.h - What Spruce adds to the planned jobs ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_JOBS_JOBS_H
#define SPRUCE_DRIVER_JOBS_JOBS_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/StringSaver.h"

namespace clang::driver {
class Compilation;
} // namespace clang::driver

namespace spruce {

using CommandLine = llvm::SmallVectorImpl<const char *>;

/// Has a CMake that knows too little of LLVM Flang take Spruce for gfortran.
void answerCMake(CommandLine &arguments);

/// Puts what `spruce-setup-mpi` has written before an MPI's own modules.
void addMPIModules(CommandLine &arguments, llvm::StringRef libraries,
                   llvm::StringSaver &strings);

/// For -fprofile-generate and -fprofile-use. `merged` takes a temporary file.
llvm::Error addProfileOptions(CommandLine &arguments,
                              llvm::StringSaver &strings,
                              llvm::FileRemover &merged);

/// Gives the link Spruce's runtime, and the libraries that its options need.
void completeLink(clang::driver::Compilation &compilation,
                  llvm::StringRef libraries);

} // namespace spruce

#endif // SPRUCE_DRIVER_JOBS_JOBS_H
