# What `find_package(ASC)` finds under `ascsim exec`: the language ASC, and the functions that make its targets.
get_filename_component(ASCSIM_TOOLKIT "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
if(NOT ASCEND_CANN_PACKAGE_PATH)
    set(ASCEND_CANN_PACKAGE_PATH "${ASCSIM_TOOLKIT}")
endif()

function(ascendc_library target type)
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE ASC)
    add_library(${target} ${type} ${ARGN})
    target_include_directories(${target} INTERFACE "${ASCSIM_TOOLKIT}/include")
    target_link_libraries(${target} INTERFACE "${ASCSIM_TOOLKIT}/lib64/libascsim.so")
    install(TARGETS ${target})
endfunction()

function(ascendc_compile_definitions)
    target_compile_definitions(${ARGV})
endfunction()

function(ascendc_include_directories)
    target_include_directories(${ARGV})
endfunction()

# Host and device code are compiled as one, so both get all options.
function(ascendc_compile_options)
    list(REMOVE_ITEM ARGV -forward-options-to-host-compiler)
    target_compile_options(${ARGV})
endfunction()

macro(ascsim_refuse name)
    function(${name})
        message(FATAL_ERROR "ascsim does not simulate `${name}`: it makes no device binaries or operator packages. "
                            "Launch the kernel with <<<blocks>>>, or see docs/recording-operators.md.")
    endfunction()
endmacro()
foreach(name ascendc_fatbin_library npu_op_package npu_op_code_gen npu_op_library npu_op_kernel_library
        npu_op_kernel_sources npu_op_kernel_options npu_op_package_add)
    ascsim_refuse(${name})
endforeach()
