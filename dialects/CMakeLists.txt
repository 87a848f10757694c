add_subdirectory(ta)
