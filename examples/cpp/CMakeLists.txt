cmake_minimum_required(VERSION 3.21...4.0)
project(chain LANGUAGES CXX)

if(NOT TARGET causent::causent)
  find_package(causent 0.2 REQUIRED)
endif()

add_executable(chain chain.cpp)
target_link_libraries(chain PRIVATE causent::causent)
