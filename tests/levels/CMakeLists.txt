# The quick level, through the real program, on each API's first device, in batches as on a GPU.
set(apis opencl)
if(OPCTS_GLES)
  list(APPEND apis gles)
endif()
foreach(api IN LISTS apis)
  add_test(NAME "levels: quick passes on ${api}" COMMAND opcts run --device ${api} --batch 128)
  set_tests_properties("levels: quick passes on ${api}" PROPERTIES RUN_SERIAL TRUE TIMEOUT 1800)
endforeach()
