#include "tests/backend/networks.hpp"

#include <complex>

#include "ringsweep/numerics/crossings.hpp"
#include "ringsweep/numerics/network_terms.hpp"

namespace ringsweep::test {

Work NetworkSweep::work(std::uint64_t first_sample, std::uint32_t count) const {
  CellPlanner planner(config);
  Batch batch;
  for (std::uint64_t cell = 0; cell < config.cell_count; ++cell)
    batch.push_back({planner.plan(cell), first_sample, count});
  Work work =
      empty_work(config, config.output.crossings
                             ? static_cast<std::uint32_t>(most_crossings(batch.back().plan.cell))
                             : 0);
  work.keep_outcomes = true;
  add_groups(config, planner, batch, work);
  return work;
}

NetworkOracle::NetworkOracle(const Work& work, const Group& group, std::uint32_t offset)
    : terms_(work.network.harmonics, work.network.harmonics + work.network.harmonic_count),
      past_(1) {
  const WorkView view = work.view();
  const NetworkView& network = work.network;
  const Cell& cell = group.cell;
  const std::uint64_t sample = group.first_sample + offset;
  for (std::uint32_t j = 0; j < work.size; ++j) {
    const double omega = cell.omega + detuning_of(network, cell, sample, j);
    Oscillator own{omega,
                   kappa_of(network, cell, sample, j),
                   network.own_history ? omega : cell.history_frequency,
                   kTwoPi * work.sites[group.first_site + j].pattern_phase,
                   {}};
    for (std::uint32_t other = 0; network.mean_field && other < work.size; ++other) {
      if (other != j) own.inputs.push_back({other, network.edges[0].weight, cell.longest_delay});
    }
    for (std::uint32_t e = network.mean_field ? 0 : network.first_edge[j];
         !network.mean_field && e < network.first_edge[j + 1]; ++e) {
      own.inputs.push_back({network.edges[e].source, network.edges[e].weight,
                            edge_delay(view, network, group, offset, j, e)});
    }
    oscillators_.push_back(own);
    past_[0].push_back(kTwoPi *
                       start_phase(view, group, offset, j, start_draw(view, group, offset, j)));
  }

  for (std::size_t n = 0; static_cast<double>(n) * kStep <= cell.end_time; ++n) {
    const double time = static_cast<double>(n) * kStep;
    const std::vector<double> first = slopes(time);
    past_.push_back(past_[n]);
    for (std::uint32_t j = 0; j < work.size; ++j) past_[n + 1][j] += kStep * first[j];
    const std::vector<double> second = slopes(time + kStep);
    for (std::uint32_t j = 0; j < work.size; ++j)
      past_[n + 1][j] += kStep * (second[j] - first[j]) / 2;
  }
}

double NetworkOracle::phase(std::uint32_t j, double time) const {
  if (time <= 0) return past_[0][j] + oscillators_[j].history_frequency * time;
  const double before = std::ceil(time / kStep) - 1;
  const auto n = static_cast<std::size_t>(before);
  return past_[n][j] + (time / kStep - before) * (past_[n + 1][j] - past_[n][j]);
}

double NetworkOracle::order(double time) const {
  std::complex<double> sum;
  for (std::uint32_t j = 0; j < oscillators_.size(); ++j)
    sum += std::polar(1.0, phase(j, time) + oscillators_[j].pattern_phase);
  return std::abs(sum) / static_cast<double>(oscillators_.size());
}

double NetworkOracle::angle(std::uint32_t j, std::size_t rank, double time) const {
  const Input& input = oscillators_[j].inputs[rank];
  return phase(input.source, time - input.delay) - phase(j, time);
}

std::vector<double> NetworkOracle::slopes(double time) const {
  std::vector<double> all;
  for (std::uint32_t j = 0; j < oscillators_.size(); ++j) {
    const Oscillator& own = oscillators_[j];
    double sum = 0;
    for (std::size_t rank = 0; rank < own.inputs.size(); ++rank) {
      const double theta = angle(j, rank, time);
      for (const Harmonic& term : terms_)
        sum += own.inputs[rank].weight * term.amplitude *
               std::sin(term.order * theta + kTwoPi * term.shift);
    }
    all.push_back(own.omega + own.kappa * sum);
  }
  return all;
}

}  // namespace ringsweep::test
