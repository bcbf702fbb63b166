# CMake reads this once for each build folder, and afterwards the file that it writes.
set(CMAKE_ASC_COMPILER "${ASCSIM_TOOLKIT}/bin/bisheng" CACHE FILEPATH "The compiler of ASC sources")
set(CMAKE_ASC_COMPILER_ENV_VAR ASC)
if(NOT CMAKE_ASC_SOURCE_FILE_EXTENSIONS)
    set(CMAKE_ASC_SOURCE_FILE_EXTENSIONS asc)
endif()
find_program(CMAKE_AR ar)
find_program(CMAKE_RANLIB ranlib)
configure_file("${CMAKE_CURRENT_LIST_DIR}/CMakeASCCompiler.cmake.in"
               "${CMAKE_PLATFORM_INFO_DIR}/CMakeASCCompiler.cmake" @ONLY)
