# Builds one of the packages beside it, which have no wheel. `run` copies this file into each.
cmake_minimum_required(VERSION 3.20)
get_filename_component(name "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
project(${name})

set(uses builtin_interfaces std_msgs geometry_msgs nav_msgs action_msgs)
foreach(package ament_cmake rosidl_default_generators ${uses})
  find_package(${package} REQUIRED)
endforeach()
file(GLOB definitions RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" msg/*.msg action/*.action)
rosidl_generate_interfaces(${name} ${definitions} DEPENDENCIES ${uses})
ament_package()
