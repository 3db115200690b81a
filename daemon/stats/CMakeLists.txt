add_module(stats USES proto m)
# Boost.Math is all headers, and its licence binds nothing that is built with it.
target_sources(stats PRIVATE distributions.cpp sorting.cpp)
target_include_directories(stats SYSTEM PRIVATE ${BOOST_HEADERS})
set_source_files_properties(distributions.cpp sorting.cpp PROPERTIES COMPILE_OPTIONS "-g0;-fno-sanitize=all")
