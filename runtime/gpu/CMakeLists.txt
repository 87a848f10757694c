# The code that runs on a GPU. Clang compiles it with no CUDA toolkit: the services to
# PTX, for the runtime, and the rest to bitcode, for the compiler to link into kernels.
find_file(HALLEY_LIBCLC nvptx64--.bc PATHS /usr/lib/clc /usr/share/clc ${LLVM_LIBRARY_DIR}/clc
          REQUIRED DOC "libclc, which has the GPU's mathematical functions")

function(halley_device_code name)
  add_library(HalleyDevice${name} OBJECT device/${name}.cpp)
  set_target_properties(HalleyDevice${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(HalleyDevice${name} PRIVATE
    --target=nvptx64-nvidia-cuda -march=sm_75 --cuda-feature=+ptx63 -nogpulib -nostdlibinc
    -ffreestanding -fno-exceptions -fno-jump-tables -fno-strict-aliasing -fno-sanitize=all -O2 -g0
    -Wno-unused-command-line-argument -Wno-option-ignored ${ARGN})
endfunction()

halley_device_code(Services -S)
halley_device_code(Kernels -emit-llvm)
halley_device_code(Math -emit-llvm -Wno-linker-warnings
                   "SHELL:-Xclang -mlink-builtin-bitcode -Xclang ${HALLEY_LIBCLC}")

# halley_embed_device_code(TARGET SOURCE NAME...): SOURCE may `#embed HALLEY_DEVICE_name`.
function(halley_embed_device_code target source)
  foreach(name IN LISTS ARGN)
    set(made ${PROJECT_BINARY_DIR}/runtime/gpu/CMakeFiles/HalleyDevice${name}.dir/device/${name}.cpp.o)
    if(NOT name STREQUAL Services)
      # Clang's bitcode holds the path of its source, and the linker's does not.
      set(linked ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
      add_custom_command(OUTPUT ${linked} DEPENDS ${made}
                         COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${made} -o ${linked})
      set(made ${linked})
    endif()
    string(TOUPPER ${name} macro)
    set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS HALLEY_DEVICE_${macro}="${made}")
    set_property(SOURCE ${source} APPEND PROPERTY OBJECT_DEPENDS ${made})
    add_dependencies(${target} HalleyDevice${name})
  endforeach()
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -Wno-c23-extensions)
endfunction()
