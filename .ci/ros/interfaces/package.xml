<?xml version="1.0"?>
<package format="3">
  <name>PACKAGE</name>
  <version>0.0.0</version>
  <description>The fields of some of this package's types, for Wayfold's tests</description>
  <maintainer email="ci@example.invalid">CI</maintainer>
  <license>MIT</license>
  <member_of_group>rosidl_interface_packages</member_of_group>
  <export><build_type>ament_cmake</build_type></export>
</package>
