if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  message(FATAL_ERROR "causent's kernels need the vector extensions of GCC or Clang, but the "
                      "compiler is ${CMAKE_CXX_COMPILER_ID}. On Windows, choose clang-cl with "
                      "`cmake -T ClangCL`, or CMAKE_GENERATOR_TOOLSET=ClangCL in the environment.")
endif()

# All of these are private: none reaches a program that links the library.
function(causent_compile_options target)
  # A parent project's -ffast-math would remove the checks for NaN, and fused multiply-adds would
  # make results differ from one CPU to the next. Nothing reads errno or traps, and without them
  # loops with roots and comparisons can be vectorised.
  set(options -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra
              -Wshadow)
  if(CAUSENT_WERROR)
    list(APPEND options -Werror)
  endif()
  if(MSVC)
    list(TRANSFORM options PREPEND /clang:)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  endif()
  target_compile_options(${target} PRIVATE ${options})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
                                             CXX_VISIBILITY_PRESET hidden)
endfunction()
