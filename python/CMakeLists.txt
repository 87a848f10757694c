# The package is built if the Python that CMake finds has nanobind. That is the
# one in .venv, unless -DPython_EXECUTABLE names another.
if(NOT DEFINED Python_EXECUTABLE AND EXISTS ${PROJECT_SOURCE_DIR}/.venv/bin/python)
  set(Python_EXECUTABLE ${PROJECT_SOURCE_DIR}/.venv/bin/python)
endif()
find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE
                  ERROR_QUIET)
  find_package(nanobind CONFIG QUIET)
endif()
if(NOT nanobind_FOUND AND SKBUILD)
  message(FATAL_ERROR "The package needs nanobind and Python's headers. On "
                      "Debian, install python3-dev.")
elseif(NOT nanobind_FOUND)
  message(STATUS "No Python with its headers and nanobind: skipping the package")
  return()
endif()

# Apart, so that no file has to parse both nanobind's headers and MLIR's.
halley_library(HalleyPythonCompiler native/Compiler.cpp)
target_link_libraries(HalleyPythonCompiler PRIVATE HalleyDriver)

nanobind_add_module(_native NB_SUPPRESS_WARNINGS
  native/Borrow.cpp native/Dlpack.cpp native/Entry.cpp native/Export.cpp native/Module.cpp
  native/Value.cpp)
# nanobind's own sources have switches with a default.
target_compile_options(nanobind-static PRIVATE -Wno-switch-enum)
target_compile_definitions(_native PRIVATE HALLEY_VERSION="${PROJECT_VERSION}")
# Debian's archive of ANTLR is not position-independent. The shared library comes
# first, so that the linker takes nothing from the archive.
find_library(ANTLR4_SHARED_LIBRARY antlr4-runtime REQUIRED)
target_link_libraries(_native PRIVATE ${ANTLR4_SHARED_LIBRARY} HalleyPythonCompiler)
# Another extension, such as Numba's, may bring another LLVM into the process.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/native/Exports.map)
target_link_options(_native PRIVATE LINKER:--version-script=${exports})
# The cache of machine code tells builds apart by this.
target_link_options(_native PRIVATE LINKER:--build-id=sha1)

# With the sources linked beside it, this folder can go on PYTHONPATH.
set(package ${CMAKE_CURRENT_BINARY_DIR}/halley)
set_target_properties(_native PROPERTIES
  LINK_DEPENDS ${exports} LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS halley/*.py halley/*.pyi halley/py.typed)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()

add_custom_target(check-python
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR} HALLEY_VERIFY=1
          ${Python_EXECUTABLE} -m pytest --quiet ${CMAKE_CURRENT_SOURCE_DIR}/tests
  DEPENDS _native stand-in
  USES_TERMINAL)
