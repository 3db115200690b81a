add_module(commands USES proto m)

if(TARGET http)
  add_executable(ssdlab main.c)
  target_link_libraries(ssdlab commands http)
endif()
