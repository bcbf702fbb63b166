# The vendor's older projects include this file, and its build then generates a header for each kernel.
message(FATAL_ERROR "ascsim does not simulate the build of ascendc.cmake, with its aclrtlaunch_*.h headers. "
                    "Use find_package(ASC), and launch the kernels with <<<blocks>>>.")
