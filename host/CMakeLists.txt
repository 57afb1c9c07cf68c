add_library(ringsweep_theory STATIC theory/locked_states.cpp)
target_link_libraries(ringsweep_theory PUBLIC ringsweep_core)

add_library(ringsweep_io STATIC
  io/delimited.cpp io/hdf5.cpp io/input_file.cpp io/npy.cpp io/output_file.cpp
  io/result_reader.cpp io/result_writer.cpp io/text_table.cpp)
target_include_directories(ringsweep_io SYSTEM PRIVATE ${HDF5_INCLUDE_DIRS})
target_link_libraries(ringsweep_io PUBLIC ringsweep_core
  PRIVATE fmt::fmt OpenSSL::Crypto ${CSV_LIBRARY} ${HDF5_HL_LIBRARIES} ${HDF5_LIBRARIES})

add_library(ringsweep_config STATIC
  config/axes.cpp config/document.cpp config/model.cpp config/model_table.cpp config/reader.cpp
  config/spelling.cpp config/start.cpp config/sweep_config.cpp)
target_link_libraries(ringsweep_config PUBLIC ringsweep_io
  PRIVATE fmt::fmt tomlplusplus::tomlplusplus)

add_library(ringsweep_sweep STATIC
  sweep/audit.cpp sweep/batches.cpp sweep/cells.cpp sweep/discrepancy.cpp sweep/estimate.cpp
  sweep/limits.cpp sweep/machine.cpp sweep/patterns.cpp sweep/progress.cpp sweep/provenance.cpp
  sweep/resources.cpp sweep/survey.cpp sweep/sweep.cpp)
target_link_libraries(ringsweep_sweep PUBLIC ringsweep_config ringsweep_theory Threads::Threads
  PRIVATE fmt::fmt)

add_library(ringsweep_jobs STATIC
  jobs/basins.cpp jobs/crossing_output.cpp jobs/evolve.cpp jobs/layout.cpp jobs/state_counts.cpp)
target_link_libraries(ringsweep_jobs PUBLIC ringsweep_sweep)

add_executable(ringsweep cli/info.cpp cli/main.cpp cli/run.cpp cli/summary.cpp cli/summary_text.cpp)
target_link_libraries(ringsweep PRIVATE ringsweep_jobs ringsweep_cpu ringsweep_cuda
  CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
