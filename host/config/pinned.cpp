#include "host/config/pinned.hpp"

#include "host/config/document.hpp"

namespace ringsweep {

std::string pinned_toml(const SweepConfig& config, std::uint64_t cell, double time,
                        std::optional<double> threshold) {
  Document document({"", config.resolved_toml, {}, {}});
  document.erase("model.table");
  for (std::size_t p = 0; p < kParameters.size(); ++p) {
    const ParameterSpec& spec = kParameters[p];
    const Setting& setting = config.settings[p];
    const auto parameter = static_cast<Parameter>(p);
    if (setting.axis.empty() || (parameter == Parameter::size && config.recognition)) continue;
    const double value = setting.in(cell);
    if (parameter == Parameter::score) {
      document.set(spec.key, std::string(kScoreNames[static_cast<std::size_t>(value)]));
    } else {
      document.set(spec.key, Document::number_in(spec.range, value));
    }
  }
  if (config[Parameter::delay_spread].in(cell) == 0 && !config.draws_its_model)
    document.erase("start");  // its seed
  document.set("solver.time", time);
  if (threshold) document.set("task.threshold", *threshold);
  document.set("solver.precision", config.precision == Precision::float32 ? "single" : "double");
  document.erase("output");  // its default depends on the size of the sweep
  return document.to_toml();
}

}  // namespace ringsweep
