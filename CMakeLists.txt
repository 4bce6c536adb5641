cmake_minimum_required(VERSION 3.21...4.0)
project(causent VERSION 0.2.0 LANGUAGES CXX)

option(CAUSENT_PYTHON "Build the Python extension" OFF)
option(CAUSENT_INSTALL "Install the library, headers and CMake package" ${PROJECT_IS_TOP_LEVEL})
option(CAUSENT_TESTS "Build the native tests and examples" OFF)
option(CAUSENT_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()

include(cmake/CompileOptions.cmake)
find_package(Threads REQUIRED)

file(GLOB causent_sources CONFIGURE_DEPENDS cpp/src/*.cpp cpp/src/kernels/*.cpp)
add_library(causent STATIC ${causent_sources})
add_library(causent::causent ALIAS causent)
target_include_directories(causent PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp/include>
                                   PRIVATE cpp/src)
target_compile_features(causent PUBLIC cxx_std_17)
target_link_libraries(causent PRIVATE Threads::Threads)
causent_compile_options(causent)

if(CAUSENT_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
  # The model serves Python alone, so the library is without it.
  file(GLOB_RECURSE causent_model CONFIGURE_DEPENDS cpp/src/model/*.cpp)
  file(GLOB causent_bindings CONFIGURE_DEPENDS cpp/bindings/*.cpp)
  pybind11_add_module(_core NO_EXTRAS ${causent_bindings} ${causent_model})
  # Most of each file's compile time goes to templates that all of them share.
  set_source_files_properties(${causent_model} PROPERTIES UNITY_GROUP model)
  set_source_files_properties(${causent_bindings} PROPERTIES UNITY_GROUP bindings)
  set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_link_libraries(_core PRIVATE causent)
  target_include_directories(_core PRIVATE cpp/src)
  target_compile_definitions(_core PRIVATE CAUSENT_VERSION="${PROJECT_VERSION}")
  causent_compile_options(_core)
  install(TARGETS _core DESTINATION causent)
endif()

if(CAUSENT_INSTALL)
  include(cmake/Install.cmake)
endif()

if(CAUSENT_TESTS)
  enable_testing()
  add_subdirectory(tests/native)
endif()
