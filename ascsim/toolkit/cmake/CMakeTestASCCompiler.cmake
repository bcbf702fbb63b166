# CMake needs this file. `ascsim exec` has built the runtime with the same compiler, so there is nothing left to try.
set(CMAKE_ASC_COMPILER_WORKS TRUE CACHE INTERNAL "")
