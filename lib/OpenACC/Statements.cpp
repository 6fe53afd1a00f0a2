//===- Statements.cpp - ATOMIC, and the lesser directives -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../OpenMP/Offload/Maps.h"
#include "Directives.h"
#include "spruce/Flang/Conventions/Names.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openacc;
using runtime::DeviceType;

/// An IF clause may make the access atomic whatever its value.
static void lowerAtomic(CodeBuilder &builder, Operation *op) {
  Operation *atomic =
      llvm::TypeSwitch<Operation *, Operation *>(op)
          .Case([&](acc::AtomicReadOp read) {
            return builder.make<omp::AtomicReadOp>(
                read.getX(), read.getV(), read.getElementTypeAttr(),
                /*hint=*/nullptr, /*memory_order=*/nullptr);
          })
          .Case([&](acc::AtomicWriteOp write) {
            return builder.make<omp::AtomicWriteOp>(
                write.getX(), write.getExpr(), /*hint=*/nullptr,
                /*memory_order=*/nullptr);
          })
          .Case([&](acc::AtomicUpdateOp update) {
            return builder.make<omp::AtomicUpdateOp>(
                update.getX(), /*atomic_control=*/nullptr, /*hint=*/nullptr,
                /*memory_order=*/nullptr);
          })
          .Default([&](Operation *) {
            return builder.make<omp::AtomicCaptureOp>(
                /*hint=*/nullptr, /*memory_order=*/nullptr);
          });
  if (op->getNumRegions() != 0) {
    atomic->getRegion(0).takeBody(op->getRegion(0));
    Operation *exit = &atomic->getRegion(0).front().back();
    builder.setInsertionPoint(exit);
    if (isa<acc::YieldOp>(exit))
      builder.make<omp::YieldOp>(exit->getOperands());
    else
      builder.make<omp::TerminatorOp>();
    exit->erase();
  }
}

/// CACHE is a hint. Lowering declares the variable again after it.
static void dropCache(acc::CacheOp cache) {
  auto original = cache.getVar().getDefiningOp<Variable>();
  for (Operation *user : llvm::to_vector(cache->getUsers())) {
    auto again = dyn_cast<Variable>(user);
    if (auto loop = dyn_cast<acc::LoopOp>(user)) {
      loop.getCacheOperandsMutable().clear();
    } else if (again && original &&
               again.getBase().getType() == original.getBase().getType()) {
      substitute(again, original, llvm::to_vector(again->getUsers()));
      again.erase();
    }
  }
  cache.replaceAllUsesWith(cache.getVar());
}

static DeviceType translate(Attribute given) {
  if (!given)
    return DeviceType::Current;
  switch (cast<acc::DeviceTypeAttr>(given).getValue()) {
  case acc::DeviceType::Host:
  case acc::DeviceType::Multicore:
    return DeviceType::Host;
  case acc::DeviceType::Nvidia:
    return DeviceType::Nvidia;
  case acc::DeviceType::Radeon:
    return DeviceType::Radeon;
  case acc::DeviceType::Default:
    return DeviceType::Default;
  default:
    return DeviceType::Current;
  }
}

static Value getConstant(CodeBuilder &builder, DeviceType type) {
  return builder.integer(builder.getI32Type(), static_cast<int>(type));
}

static void select(CodeBuilder &builder, Attribute type, Value number) {
  Type i32 = builder.getI32Type();
  builder.callOpaque("__spruce_acc_select",
                     {getConstant(builder, translate(type)),
                      number ? builder.convert(i32, number)
                             : builder.integer(i32, runtime::anyDevice)});
}

static Value orTrue(CodeBuilder &builder, Value condition) {
  return condition ? condition : builder.boolean(true);
}

static void lower(CodeBuilder &builder, acc::InitOp init) {
  ArrayAttr types = init.getDeviceTypesAttr();
  builder.when(orTrue(builder, init.getIfCond()), [&] {
    select(builder, types && !types.empty() ? types[0] : Attribute(),
           init.getDeviceNum());
  });
}

static void lower(CodeBuilder &builder, acc::SetOp set) {
  builder.when(orTrue(builder, set.getIfCond()), [&] {
    if (set.getDeviceTypeAttr() || set.getDeviceNum())
      select(builder, set.getDeviceTypeAttr(), set.getDeviceNum());
    if (Value queue = set.getDefaultAsync())
      builder.callOpaque("__spruce_acc_set_async",
                         builder.convert(builder.getI32Type(), queue));
  });
}

static bool asksForDevice(CodeBuilder &builder, fir::CallOp call) {
  auto callee = call.getCallee() ? builder.symbols->lookup<func::FuncOp>(
                                       call.getCallee()->getRootReference())
                                 : nullptr;
  return callee && callee.isExternal() && call.getNumOperands() == 1 &&
         call.getNumResults() == 1 &&
         fir::isa_ref_type(call.getOperand(0).getType()) &&
         flang::getSourceName(callee.getName()) == "acc_on_device";
}

/// A device has no library to ask. Its code and the host's use the same values.
static void answerOnDevice(CodeBuilder &builder, fir::CallOp call,
                           DeviceType here) {
  Value asked =
      builder.convert(builder.getI32Type(), builder.load(call.getOperand(0)));
  Value isExact = builder.equal(asked, getConstant(builder, here));
  Value isGeneral =
      builder.equal(asked, getConstant(builder, here == DeviceType::Host
                                                    ? here
                                                    : DeviceType::NotHost));
  call.getResult(0).replaceAllUsesWith(
      builder.convert(call.getType(0), builder.either(isExact, isGeneral)));
}

void openacc::lowerStatements(CodeBuilder &builder, DeviceType here) {
  for (Operation *op :
       collect<acc::AtomicReadOp, acc::AtomicWriteOp, acc::AtomicUpdateOp,
               acc::AtomicCaptureOp, acc::InitOp, acc::SetOp, acc::ShutdownOp,
               acc::WaitOp, fir::CallOp>(builder.getModule())) {
    auto call = dyn_cast<fir::CallOp>(op);
    if (call && !asksForDevice(builder, call))
      continue;
    builder.moveTo(op);
    llvm::TypeSwitch<Operation *>(op)
        .Case([&](fir::CallOp) { answerOnDevice(builder, call, here); })
        .Case<acc::InitOp, acc::SetOp>([&](auto each) { lower(builder, each); })
        // No work is ever pending, and a device stays open to the program's
        // end.
        .Case<acc::WaitOp, acc::ShutdownOp>([](auto) {})
        .Default([&](Operation *) { lowerAtomic(builder, op); });
    op->erase();
  }
  for (acc::CacheOp cache : collect<acc::CacheOp>(builder.getModule())) {
    dropCache(cache);
    openmp::eraseWithOperands(cache);
  }
}
