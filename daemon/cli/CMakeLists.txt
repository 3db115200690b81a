add_module(commands USES proto)
add_executable(ssdlab main.c)
target_link_libraries(ssdlab commands http)
