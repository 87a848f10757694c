#include "tools/native/Jit.h"

#include "passes/llvm/Codes.h"
#include "runtime/Host.h"

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/EHFrameRegistrationPlugin.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h"
#include "llvm/Support/DynamicLibrary.h"

using namespace llvm;

namespace halley {

static Error defineRuntime(orc::LLJIT &jit) {
  orc::SymbolMap symbols;
  for (const runtime::Symbol &symbol : runtime::symbols())
    symbols[jit.mangleAndIntern(symbol.name)] = {
        orc::ExecutorAddr::fromPtr(symbol.address),
        JITSymbolFlags::Exported | JITSymbolFlags::Callable};
  return jit.getMainJITDylib().define(orc::absoluteSymbols(std::move(symbols)));
}

/// A fault unwinds through generated code, so its frames must be known.
static Expected<std::unique_ptr<orc::ObjectLayer>>
makeLinker(orc::ExecutionSession &session) {
  auto frames = orc::EHFrameRegistrationPlugin::Create(session);
  if (!frames)
    return frames.takeError();
  auto linker = std::make_unique<orc::ObjectLinkingLayer>(session);
  linker->addPlugin(std::move(*frames));
  return linker;
}

Expected<Jit> Jit::load(StringRef object) {
  Target::initialize();
  // The object may be another process's, which found vector functions there.
  if (object.contains("_ZGV"))
    sys::DynamicLibrary::LoadLibraryPermanently("libmvec.so.1");
  // The default platform would compile helpers for static constructors, which
  // generated code never has.
  auto jit = orc::LLJITBuilder()
                 .setPlatformSetUp(orc::setUpInactivePlatform)
                 .setObjectLinkingLayerCreator(makeLinker)
                 .create();
  if (!jit)
    return jit.takeError();
  if (Error error = defineRuntime(**jit))
    return error;
  if (Error error =
          (*jit)->addObjectFile(MemoryBuffer::getMemBufferCopy(object)))
    return error;
  return Jit(std::move(*jit));
}

Expected<HalleyFunction *> Jit::find(StringRef name) const {
  Expected<orc::ExecutorAddr> address = jit->lookup(entrySymbolOf(name));
  if (!address)
    return address.takeError();
  return address->toPtr<HalleyFunction *>();
}

} // namespace halley
