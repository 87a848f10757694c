# What `cmake --install`, the Debian package and a wheel contain.

# The command finds the archive at ../lib/halley, so the two folders are fixed.
install(TARGETS halley halley-opt DESTINATION bin)
install(TARGETS halley_embed DESTINATION lib/halley)
install(TARGETS halley_runtime DESTINATION lib)
install(FILES README.md DESTINATION share/doc/halley)
install(DIRECTORY docs examples DESTINATION share/doc/halley)

if(SKBUILD)
  set(only_in_wheel COMPONENT wheel EXCLUDE_FROM_ALL)
  install(TARGETS _native DESTINATION halley ${only_in_wheel})
  install(FILES python/_halley_wheel.py DESTINATION . ${only_in_wheel})
  install(TARGETS halley DESTINATION halley/bin ${only_in_wheel})
  install(TARGETS halley_embed DESTINATION halley/lib/halley ${only_in_wheel})
  # auditwheel adds the libraries that are linked, but cannot see those that are loaded.
  find_library(HALLEY_SUPERLU superlu REQUIRED)
  foreach(library ${HALLEY_SUPERLU} ${HALLEY_LIBZIP})
    file(REAL_PATH ${library} path)
    string(REGEX MATCH "lib[a-z]+[.]so[.][0-9]+" name ${path})
    install(FILES ${path} DESTINATION halley/lib RENAME ${name} ${only_in_wheel})
  endforeach()
  set_target_properties(_native PROPERTIES INSTALL_RPATH $ORIGIN/lib)
  set_target_properties(halley PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME halley)
set(CPACK_PACKAGE_CONTACT "The Halley developers")
set(CPACK_PACKAGE_DESCRIPTION
    "Halley runs .ta programs, or compiles them to libraries for C and C++.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded, and the C compiler is run, so none shows as linked.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libopenblas0-openmp, libsuperlu5, libzip4")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | c-compiler, libc6-dev")
include(CPack)
