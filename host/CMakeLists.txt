add_library(ringsweep_theory STATIC
  theory/basin_geometry.cpp theory/encoding.cpp theory/exponents.cpp theory/graph.cpp
  theory/graph_mixing.cpp theory/graph_modes.cpp theory/locked_frequencies.cpp theory/locked_states.cpp
  theory/network_states.cpp theory/synchronous_states.cpp)
target_link_libraries(ringsweep_theory PUBLIC ringsweep_core PRIVATE Eigen3::Eigen fmt::fmt hwy::hwy)
set_source_files_properties(theory/locked_frequencies.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)

add_library(ringsweep_io STATIC
  io/array_file.cpp io/audio_file.cpp io/chunks.cpp io/delimited.cpp io/edge_layout.cpp io/edge_list.cpp
  io/hdf5.cpp io/image_file.cpp io/input_file.cpp io/matlab.cpp io/matlab_hdf5.cpp
  io/matrix_market.cpp io/name_pattern.cpp
  io/npy.cpp io/number_layout.cpp io/other_formats.cpp io/output_file.cpp io/record_layout.cpp
  io/result_writer.cpp io/spelling.cpp io/table.cpp io/text_table.cpp io/unpacking.cpp)
target_include_directories(ringsweep_io SYSTEM PRIVATE
  ${HDF5_INCLUDE_DIRS} ${ISAL_INCLUDE_DIR} ${MATIO_INCLUDE_DIR} ${SNDFILE_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR}
  ${ZIP_INCLUDE_DIR})
target_link_libraries(ringsweep_io PUBLIC ringsweep_core
  PRIVATE fmt::fmt OpenSSL::Crypto PNG::PNG ${MATIO_LIBRARY} ${HDF5_HL_LIBRARIES} ${HDF5_LIBRARIES}
  ${SNDFILE_LIBRARY} ${ISAL_LIBRARY} ${UTF8PROC_LIBRARY} ${ZIP_LIBRARY} BZip2::BZip2 ZLIB::ZLIB)

add_library(ringsweep_features STATIC features/mel.cpp features/signal.cpp features/spectrum.cpp)
target_include_directories(ringsweep_features SYSTEM PRIVATE ${SOXR_INCLUDE_DIR})
target_link_libraries(ringsweep_features PUBLIC ringsweep_io
  PRIVATE Eigen3::Eigen fmt::fmt ${SOXR_LIBRARY})

add_library(ringsweep_config STATIC
  config/axes.cpp config/data.cpp config/data_names.cpp config/data_tables.cpp config/data_vectors.cpp
  config/document.cpp config/graph_edges.cpp config/graph_file.cpp config/graph_matrices.cpp
  config/node_names.cpp config/history.cpp config/identity.cpp config/measures.cpp
  config/model.cpp config/model_table.cpp config/network.cpp config/network_checks.cpp config/pinned.cpp
  config/reader.cpp config/recognition.cpp config/start.cpp config/studies.cpp config/sweep_config.cpp config/toml_tree.cpp)
target_link_libraries(ringsweep_config PUBLIC ringsweep_features ringsweep_theory
  PRIVATE fmt::fmt tomlplusplus::tomlplusplus)

add_library(ringsweep_sweep STATIC
  studies/adaptive.cpp studies/rare.cpp studies/study.cpp studies/tilted_starts.cpp studies/tolerance.cpp
  sweep/audit.cpp sweep/batches.cpp sweep/cells.cpp sweep/discrepancy.cpp sweep/estimate.cpp
  sweep/limits.cpp sweep/machine.cpp sweep/network_cells.cpp sweep/patterns.cpp sweep/progress.cpp
  sweep/provenance.cpp sweep/resources.cpp sweep/settling_cost.cpp sweep/survey.cpp sweep/sweep.cpp)
target_link_libraries(ringsweep_sweep PUBLIC ringsweep_config Threads::Threads
  PRIVATE fmt::fmt)

add_library(ringsweep_recognition STATIC
  recognition/baselines.cpp recognition/contest.cpp recognition/features.cpp recognition/rates.cpp
  recognition/referee.cpp recognition/roster.cpp)
target_link_libraries(ringsweep_recognition PUBLIC ringsweep_sweep PRIVATE fmt::fmt)

add_library(ringsweep_jobs STATIC
  jobs/adaptive.cpp jobs/basins.cpp jobs/bifurcation_output.cpp jobs/cell_layout.cpp
  jobs/crossing_output.cpp jobs/data_coordinates.cpp jobs/evolve.cpp jobs/layout.cpp
  jobs/measures_output.cpp jobs/network_output.cpp jobs/query_output.cpp jobs/rare.cpp
  jobs/rate_output.cpp jobs/recognition.cpp jobs/replay_output.cpp jobs/search.cpp jobs/state_counts.cpp
  jobs/state_table.cpp jobs/states.cpp jobs/tolerance.cpp)
target_link_libraries(ringsweep_jobs PUBLIC ringsweep_recognition PRIVATE fmt::fmt)

add_library(ringsweep_journal STATIC
  journal/batch_codec.cpp journal/journal_file.cpp journal/journal_folder.cpp journal/journal_writer.cpp)
target_include_directories(ringsweep_journal SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(ringsweep_journal PUBLIC ringsweep_sweep PRIVATE fmt::fmt ${XXHASH_LIBRARY})

# Only the program looks for a launcher. The library leaves MPI to its user.
if(RINGSWEEP_MPI)
  add_library(ringsweep_launcher STATIC cluster/launcher.cpp cluster/mpi_crew.cpp)
  target_link_libraries(ringsweep_launcher PRIVATE MPI::MPI_CXX)
else()
  add_library(ringsweep_launcher STATIC cluster/launcher.cpp cluster/without_mpi.cpp)
endif()
target_link_libraries(ringsweep_launcher PRIVATE ringsweep_sweep fmt::fmt)

# Objects, so that all that the public headers declare ends up in the shared library.
add_library(ringsweep_engine OBJECT
  cluster/crew.cpp engine/assembly.cpp engine/destination.cpp engine/dry_run.cpp engine/engine.cpp
  engine/instance_address.cpp engine/merge.cpp engine/replay.cpp engine/run.cpp engine/setup.cpp engine/stint.cpp
  io/result_reader.cpp)
target_include_directories(ringsweep_engine SYSTEM PRIVATE ${HDF5_INCLUDE_DIRS})
target_link_libraries(ringsweep_engine PUBLIC ringsweep_jobs ringsweep_journal
  PRIVATE ringsweep_cpu ringsweep_cuda fmt::fmt)

add_executable(ringsweep
  cli/bench.cpp cli/classify.cpp cli/encode.cpp cli/example.cpp cli/exit.cpp cli/info.cpp cli/main.cpp
  cli/recognition_summary.cpp cli/run.cpp cli/signals.cpp cli/states.cpp cli/study_summary.cpp
  cli/summary.cpp cli/summary_text.cpp cli/text_layout.cpp)
target_include_directories(ringsweep PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(ringsweep PRIVATE ringsweep_engine ringsweep_launcher
  CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
set_source_files_properties(cli/main.cpp sweep/provenance.cpp
  PROPERTIES COMPILE_DEFINITIONS RINGSWEEP_VERSION="${PROJECT_VERSION}")

if(NOT SKBUILD)
  add_library(ringsweep_library SHARED)
  target_link_libraries(ringsweep_library PRIVATE ringsweep_engine)
  target_compile_features(ringsweep_library INTERFACE $<INSTALL_INTERFACE:cxx_std_20>)
  set_target_properties(ringsweep_library PROPERTIES OUTPUT_NAME ringsweep EXPORT_NAME ringsweep
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()
