rackflow_test(solver SOURCES batch_means_test.cpp heat_history_test.cpp laws_test.cpp LIBRARIES rackflow_run)
