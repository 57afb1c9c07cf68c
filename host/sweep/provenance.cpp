#include "host/sweep/provenance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "host/config/identity.hpp"
#include "ringsweep/text.hpp"

namespace ringsweep {
namespace {

constexpr std::string_view kAnd = " + ";

std::string united(const std::string& a, const std::string& b) {
  std::set<std::string_view> names;
  for (std::string_view rest : {std::string_view(a), std::string_view(b)}) {
    while (!rest.empty()) {
      const std::string_view name = *names.insert(rest.substr(0, rest.find(kAnd))).first;
      rest.remove_prefix(std::min(name.size() + kAnd.size(), rest.size()));
    }
  }
  return fmt::format("{}", fmt::join(names, kAnd));
}

}  // namespace

void Provenance::add(const Provenance& other) {
  backend = united(backend, other.backend);
  device = united(device, other.device);
  seconds += other.seconds;
  for (const AuditReport& audit : other.audits) {
    if (std::none_of(audits.begin(), audits.end(),
                     [&](auto& own) { return own.rings == audit.rings; }))
      audits.push_back(audit);
  }
}

bool Provenance::mixes_hardware() const {
  return device.find(kAnd) != std::string::npos || audits.size() > 1;
}

std::string input_hashes(const SweepConfig& config) {
  std::string hashes;
  for (const InputFile& input : config.inputs)
    hashes += fmt::format("{}  {}\n", input.sha256, input.path.string());
  return hashes;
}

std::string invalid_cells_text(const SweepConfig& config, const Survey& survey) {
  std::vector<std::string> reasons;
  for (std::size_t fault = 1; fault < kCellFaults; ++fault) {
    if (const std::uint64_t cells = survey.cells_by_fault[fault]; cells > 0) {
      reasons.push_back(fmt::format("{} with {}", count_text(config.result_cells(cells)),
                                    fault_text(static_cast<CellFault>(fault))));
      if (config.recognition && static_cast<CellFault>(fault) == CellFault::negative_delay) {
        reasons.back() +=
            fmt::format(" ({})", negative_delay_advice(config, survey.least_negative));
      }
    }
  }
  return fmt::format("{}", fmt::join(reasons, "; "));
}

void write_origin(const SweepConfig& config, const std::string& job, ResultWriter& writer) {
  writer.set_text("ringsweep_version", RINGSWEEP_VERSION);
  writer.set_text("job", job);
  writer.set_text("config", config.resolved_toml);
  writer.set_text("precision", config.precision == Precision::float32 ? "single" : "double");
  if (config.network) {
    const auto topology = static_cast<std::size_t>(config.network->recipe.topology);
    writer.set_text("topology", std::string(kTopologyNames[topology]));
    if (config.network->given) writer.set_text("graph", config.network->given->outline());
    if (const std::uint32_t columns = config.network->recipe.columns; columns > 0)
      writer.set_integer("lattice_columns", columns);
  }
}

void write_provenance(const SweepConfig& config, const Survey& survey, const Provenance& provenance,
                      std::uint64_t rings, ResultWriter& writer) {
  const auto set_count = [&](const std::string& name, std::uint64_t count) {
    writer.set_integer(name, static_cast<std::int64_t>(count));
  };
  write_origin(config, config.job, writer);
  writer.set_text("identity", identity_of(config));
  writer.set_text("input_sha256", provenance.input_hashes);

  writer.set_text("backend", provenance.backend);
  writer.set_text("device", provenance.device);
  set_count("mixed_hardware", provenance.mixes_hardware() ? 1 : 0);
  writer.set_number("seconds", provenance.seconds);

  const std::uint64_t invalid = config.cell_count - survey.valid_cells();
  set_count("samples", config.start.samples);
  set_count("rings", rings);
  set_count("cells", config.result_cells(config.cell_count));
  set_count("invalid_cells", config.result_cells(invalid));
  if (invalid > 0) writer.set_text("invalid_reasons", invalid_cells_text(config, survey));
  set_count("cells_without_reference", config.result_cells(survey.cells_without_reference));

  if (!config.integrates()) return;
  if (config.task == Task::settle)
    writer.set_text("labelled_by", config.network ? "convergence" : "stopping rule");
  const AuditReport& audit =
      *std::max_element(provenance.audits.begin(), provenance.audits.end(), [](auto& a, auto& b) {
        return std::pair(a.sensitive, a.median_error) < std::pair(b.sensitive, b.median_error);
      });
  writer.set_text("audit", "passed");
  set_count("audit_instances", audit.rings.size());
  writer.set_number("audit_sensitive_share",
                    static_cast<double>(audit.sensitive) / static_cast<double>(audit.rings.size()));
  if (config.task == Task::evolve) writer.set_number("audit_median_error", audit.median_error);
}

}  // namespace ringsweep
