# Removes from the variable `text` all up to the end of the next block fenced as `language`, and
# puts that block in the variable `block`.
macro(take_block language)
  if(NOT text MATCHES "```${language}\n([^`]*)```(.*)")
    message(FATAL_ERROR "${page} lacks a ${language} block")
  endif()
  set(block "${CMAKE_MATCH_1}")
  set(text "${CMAKE_MATCH_2}")
endmacro()

# Each cpp block of the page is a program, and the next text block is what it must print.
function(add_manual_tests page)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  file(READ ${page} text)
  set(number 0)
  while(text MATCHES "```cpp")
    math(EXPR number "${number} + 1")
    set(name manual_${number})
    take_block(cpp)
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "@block@" @ONLY)
    add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    target_link_libraries(${name} PRIVATE causent::causent)

    take_block(text)
    string(REGEX REPLACE "[][+.*()^$?|]" "\\\\\\0" printed "${block}")
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${printed}$")
  endwhile()
endfunction()
