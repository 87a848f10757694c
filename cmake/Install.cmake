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
  install(TARGETS halley DESTINATION ${SKBUILD_SCRIPTS_DIR} ${only_in_wheel})
  install(TARGETS halley_embed DESTINATION ${SKBUILD_DATA_DIR}/lib/halley ${only_in_wheel})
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
