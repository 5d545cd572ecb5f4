rackflow_test(mesh SOURCES sparse_field_test.cpp subdomain_test.cpp LIBRARIES rackflow_mesh RANKS 1 4)
