# A consumer of causent::causent. It is part of causent's own build under CAUSENT_TESTS, or a
# project of its own that finds the package, or that adds the sources under FROM_SOURCE.
cmake_minimum_required(VERSION 3.21...4.0)
project(causent_tests LANGUAGES CXX)
enable_testing()

get_filename_component(root ../.. ABSOLUTE)
if(FROM_SOURCE)
  add_subdirectory(${root} causent)
elseif(PROJECT_IS_TOP_LEVEL)
  find_package(causent 0.2 REQUIRED)
endif()

foreach(property COMPILE_OPTIONS COMPILE_DEFINITIONS LINK_OPTIONS)
  get_target_property(flags causent::causent INTERFACE_${property})
  if(flags)
    message(FATAL_ERROR "causent::causent forces flags on its consumers: ${flags}")
  endif()
endforeach()

if(MSVC)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
  # The tests take longer to optimise than to run.
  add_compile_options(-O0 -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Werror)
endif()

find_package(Threads REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(native_tests ${sources})
target_link_libraries(native_tests PRIVATE causent::causent Threads::Threads)
add_test(NAME native COMMAND native_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_test(NAME native_baseline COMMAND native_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(native_baseline PROPERTIES ENVIRONMENT CAUSENT_SIMD=baseline)
endif()

add_subdirectory(${root}/examples/cpp examples)
add_test(NAME example COMMAND chain)
set_tests_properties(example PROPERTIES
                     PASS_REGULAR_EXPRESSION "\ny -> x: direct[^\n]*\nz -> x: indirect[^\n]*\n$")

include(Manual.cmake)
add_manual_tests(${root}/docs/cpp.md)
