add_subdirectory(ta)
add_subdirectory(it)
add_subdirectory(rt)
