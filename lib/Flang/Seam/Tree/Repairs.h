//===- Repairs.h - What the walk of a parse tree calls ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_FLANG_SEAM_REPAIRS_H
#define SPRUCE_LIB_FLANG_SEAM_REPAIRS_H

#include "../Walk/Nodes.h"

namespace spruce::seam {

/// These add the repairs before names are resolved, and make those after.
void addParsedRepairs(SemanticsContext &context, Walker &walker);
void repairResolved(SemanticsContext &context, Walker &walker,
                    parser::Program &program);

// Values.cpp: values that the front end would take for variables.
void keepArgumentsAsValues(SemanticsContext &context, parser::Call &call);
void keepRightSideAsValue(SemanticsContext &context,
                          parser::AssignmentStmt &assignment);
/// For SOURCE= and MOLD=.
void keepSourceAsValue(SemanticsContext &context, parser::Expr &source);
void keepSelectorAsValue(const parser::Association &association);

// Constructors.cpp: structure constructors that the front end would refuse.
void spreadImpureScalars(SemanticsContext &context, parser::Call &call);

// Literals.cpp: constants as gfortran's options have them. The first four run
// before names are resolved.
void keepUnknownEscapes(parser::CharLiteralConstant &literal);
void wrapLiteralWithKind(parser::Expr &expression);
void dropKind(parser::DataStmtConstant &constant);
void matchKinds(SemanticsContext &context, parser::AcSpec &constructor);
void wrapArguments(SemanticsContext &context, parser::Call &call);
void wrapOperands(SemanticsContext &context, parser::Expr &operation);
void wrapIfOversized(SemanticsContext &context, parser::Expr &expression);

} // namespace spruce::seam

#endif // SPRUCE_LIB_FLANG_SEAM_REPAIRS_H
