//===- Names.cpp - Synonyms, and the standards of intrinsics --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Intrinsics.h"
#include "spruce/Driver/Options/Dialect.h"
#include "llvm/ADT/StringExtras.h"

using namespace spruce;
using llvm::StringRef;

/// Each row is a name of Flang's, and then gfortran's other names for it.
static constexpr StringRef gnuSynonyms[] = {"acosd dacosd",
                                            "acosh dacosh",
                                            "aimag imagpart",
                                            "asind dasind",
                                            "asinh dasinh",
                                            "atan2d datan2d",
                                            "atand datand",
                                            "atanh datanh",
                                            "bessel_j0 besj0 dbesj0",
                                            "bessel_j1 besj1 dbesj1",
                                            "bessel_jn besjn dbesjn",
                                            "bessel_y0 besy0 dbesy0",
                                            "bessel_y1 besy1 dbesy1",
                                            "bessel_yn besyn dbesyn",
                                            "cdabs zabs",
                                            "cdcos zcos",
                                            "cdexp zexp",
                                            "cdlog zlog",
                                            "cdsin zsin",
                                            "cdsqrt zsqrt",
                                            "cosd dcosd",
                                            "gamma dgamma",
                                            "log_gamma algama dlgama lgamma",
                                            "rand ran",
                                            "real realpart",
                                            "sind dsind",
                                            "tand dtand"};

static constexpr StringRef decSynonyms[] = {
    "abs babs iiabs jiabs kiabs",
    "btest bbtest bitest bjtest bktest",
    "iand biand iiand jiand kiand",
    "ibclr bbclr iibclr jibclr kibclr",
    "ibits bbits iibits jibits kibits",
    "ibset bbset iibset jibset kibset",
    "ieor bieor iieor jieor kieor",
    "ior bior iior jior kior",
    "ishft bshft iishft jishft kishft",
    "ishftc bshftc iishftc jishftc kishftc",
    "mod bmod imod jmod kmod",
    "mvbits bmvbits imvbits jmvbits kmvbits",
    "not bnot inot jnot knot",
    "real floati floatj floatk"};

StringRef seam::getSynonym(StringRef name) {
  static const llvm::StringMap<StringRef> synonyms = [] {
    llvm::StringMap<StringRef> all;
    auto add = [&](llvm::ArrayRef<StringRef> rows) {
      for (StringRef row : rows)
        for (StringRef other : llvm::split(row.split(' ').second, ' '))
          all[other] = row.split(' ').first;
    };
    add(gnuSynonyms);
    if (getDialect().hasIntegerNames)
      add(decSynonyms);
    return all;
  }();
  return synonyms.lookup(name);
}

static constexpr int never = 9999;

/// The intrinsics that came after Fortran 95, by year.
static constexpr std::pair<int, StringRef> laterIntrinsics[] = {
    {2003, "command_argument_count extends_type_of get_command "
           "get_command_argument get_environment_variable is_iostat_end "
           "is_iostat_eor move_alloc new_line same_type_as selected_char_kind"},
    {2008,
     "acosh asinh atanh atomic_define atomic_ref bessel_j0 bessel_j1 bessel_jn "
     "bessel_y0 bessel_y1 bessel_yn bge bgt ble blt dshiftl dshiftr erf erfc "
     "erfc_scaled execute_command_line findloc gamma hypot iall iany "
     "image_index iparity is_contiguous lcobound leadz log_gamma maskl maskr "
     "merge_bits norm2 num_images parity popcnt poppar shifta shiftl shiftr "
     "storage_size this_image trailz ucobound"},
    {2018, "atomic_add atomic_and atomic_cas atomic_fetch_add atomic_fetch_and "
           "atomic_fetch_or atomic_fetch_xor atomic_or atomic_xor co_broadcast "
           "co_max co_min co_reduce co_sum coshape event_query failed_images "
           "get_team image_status out_of_range random_init rank reduce "
           "stopped_images team_number"},
    {2023, "acosd acospi asind asinpi atan2d atan2pi atand atanpi cosd cospi "
           "selected_logical_kind sind sinpi split tand tanpi tokenize"},
    {never,
     "abort and cdabs cdcos cdexp cdlog cdsin cdsqrt chdir dcmplx dconjg derf "
     "derfc dfloat dimag dreal dsecnds etime exit flush free fseek ftell "
     "getcwd getenv getgid getpid getuid hostnm imag int2 int8 irand isnan "
     "lnblnk loc lshift malloc or perror putenv rand rename rshift secnds "
     "second signal sizeof sleep system time unlink xor zabs"}};

bool seam::isLeftOutByStandard(StringRef name) {
  const Dialect &dialect = getDialect();
  if (!dialect.standard || dialect.hasAllIntrinsics)
    return false;
  for (const auto &[year, names] : laterIntrinsics)
    if (llvm::is_contained(llvm::split(names, ' '), name))
      return year > dialect.standard;
  return !getSynonym(name).empty() || isFormula(name) ||
         isLibraryProcedure(name, false) || isLibraryProcedure(name, true);
}
