add_module(commands USES fio proto PACKAGES libarchive)
add_executable(ssdlab main.c)
target_link_libraries(ssdlab commands http)
