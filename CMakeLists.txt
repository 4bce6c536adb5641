cmake_minimum_required(VERSION 3.21...4.0)
project(causent VERSION 0.1.0 LANGUAGES CXX)

option(CAUSENT_PYTHON "Build the Python extension" ${SKBUILD})
option(CAUSENT_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()

function(causent_compile_options target)
  # Fused multiply-adds would make results differ from one CPU to the next.
  target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra -Wshadow
                                           $<$<BOOL:${CAUSENT_WERROR}>:-Werror>)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
                                             CXX_VISIBILITY_PRESET hidden)
endfunction()

find_package(Threads REQUIRED)

file(GLOB_RECURSE causent_sources CONFIGURE_DEPENDS cpp/src/*.cpp)
add_library(causent STATIC ${causent_sources})
add_library(causent::causent ALIAS causent)
target_include_directories(causent PUBLIC cpp/include PRIVATE cpp/src)
target_compile_features(causent PUBLIC cxx_std_17)
target_link_libraries(causent PRIVATE Threads::Threads)
causent_compile_options(causent)

if(CAUSENT_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
  file(GLOB causent_bindings CONFIGURE_DEPENDS cpp/bindings/*.cpp)
  pybind11_add_module(_core NO_EXTRAS ${causent_bindings})
  target_link_libraries(_core PRIVATE causent)
  target_compile_definitions(_core PRIVATE CAUSENT_VERSION="${PROJECT_VERSION}")
  causent_compile_options(_core)
  install(TARGETS _core DESTINATION causent)
endif()
