add_library(probe_plugin MODULE probe.c)
target_link_libraries(probe_plugin PRIVATE opcts::plugin)

add_library(not_a_plugin MODULE probe.c)
target_link_libraries(not_a_plugin PRIVATE opcts::plugin)
target_compile_definitions(not_a_plugin PRIVATE opcts_get_plugin=misspelt)

opcts_test_suite(plugin opcts::runner)
add_dependencies(plugin_tests opcts probe_plugin not_a_plugin minimal_plugin extension_plugin)
target_compile_definitions(plugin_tests PRIVATE
  PROBE_PLUGIN="$<TARGET_FILE:probe_plugin>"
  MINIMAL_PLUGIN="$<TARGET_FILE:minimal_plugin>"
  EXTENSION_PLUGIN="$<TARGET_FILE:extension_plugin>"
  NOT_A_PLUGIN="$<TARGET_FILE:not_a_plugin>")
