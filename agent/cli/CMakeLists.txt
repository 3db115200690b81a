add_executable(ssdlab-agent main.c commands.c)
target_link_libraries(ssdlab-agent PRIVATE link)
