# The .deb that `cpack` makes.
set(scripts)
foreach(script postinst prerm)
  configure_file(packaging/debian/${script}.in ${BLASMUX_GENERATED_DIR}/debian/${script} @ONLY)
  list(APPEND scripts ${BLASMUX_GENERATED_DIR}/debian/${script})
endforeach()
configure_file(packaging/debian/check.cmake.in ${BLASMUX_GENERATED_DIR}/debian/check.cmake @ONLY)

set(CPACK_GENERATOR DEB)
set(CPACK_PROJECT_CONFIG_FILE ${BLASMUX_GENERATED_DIR}/debian/check.cmake)
set(CPACK_PACKAGE_CONTACT "The blasmux authors" CACHE STRING "The maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "BLAS that sends each call to the GPU or the CPU")
set(CPACK_PACKAGE_DESCRIPTION
"Stands in for any BLAS library, and runs each call on cuBLAS, CLBlast or
OpenBLAS, whichever is fastest on this machine. It becomes the system's BLAS
only when chosen with update-alternatives.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libopenblas0)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libclblast1, opencl-icd")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${scripts} ${PROJECT_SOURCE_DIR}/packaging/debian/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
