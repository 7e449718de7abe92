#include "opcts/runner/bench/output.hpp"

#include "opcts/runner/reports/report.hpp"
#include "opcts/runner/results/json.hpp"

namespace opcts::runner::bench {
namespace {

/// The ceiling that a case comes nearest to, which is the one that limits it.
struct Share {
  double share = 0;
  std::string_view of;
  /// In GB/s or GFLOP/s.
  double ceiling = 0;
};

double gigabytes(double bytes) { return bytes / 1e9; }
double gigaflops(double multiply_adds) { return 2 * multiply_adds / 1e9; }

std::optional<Share> share_of(const Measurement& measured, const Ceilings& ceilings) {
  const double seconds = measured.timing->seconds;
  if (ceilings.copied_bytes == 0 || seconds == 0) return std::nullopt;
  const bool on_mma = measured.suits_mma && ceilings.mma > 0;
  const double rate = on_mma ? ceilings.mma : ceilings.fma;
  const Share memory{measured.bytes / seconds / ceilings.copied_bytes, "copy",
                     gigabytes(ceilings.copied_bytes)};
  const Share arithmetic{measured.operations / seconds / rate, on_mma ? "mma" : "fma", gigaflops(rate)};
  return arithmetic.share > memory.share ? arithmetic : memory;
}

}  // namespace

std::string heading(const Meter& meter) {
  const Ceilings ceilings = meter.ceilings();
  std::string text;
  if (ceilings.copied_bytes > 0) {
    text = fmt::format("Ceilings: copy {:.1f} GB/s, f32 fma {:.1f} GFLOP/s", gigabytes(ceilings.copied_bytes),
                       gigaflops(ceilings.fma));
    text += ceilings.mma > 0 ? fmt::format(", f16 mma {:.1f} GFLOP/s\n", gigaflops(ceilings.mma)) : "\n";
  }
  return text + fmt::format("Medians {}.\n\n{:>10} {:>6} {:>12}  {:<12} case\n", meter.method(), "ms",
                            "noise", "share", "variant");
}

std::string row(const Measurement& measurement, const Ceilings& ceilings) {
  const std::string label = fmt::format("{:<12} {}", printable(measurement.variant), measurement.name);
  if (!measurement.timing) {
    return fmt::format("{:>30}  {}\n{}\n", to_string(measurement.status), label,
                       printable(trim(measurement.reason)));
  }
  const std::optional<Share> share = share_of(measurement, ceilings);
  return fmt::format("{:10.4f} {:5.1f}% {:>12}  {}\n", 1e3 * measurement.timing->seconds,
                     100 * measurement.timing->noise,
                     share ? fmt::format("{:.1f}% {:<4}", 100 * share->share, share->of) : "-", label);
}

std::string json_line(const Measurement& measurement, const Ceilings& ceilings) {
  Json line{{"case", measurement.name},
            {"variant", measurement.variant},
            {"status", to_string(measurement.status)},
            {"judged", measurement.is_judged}};
  if (!measurement.timing) {
    line["reason"] = measurement.reason;
    return json_text(line);
  }
  line.update({{"median_ms", 1e3 * measurement.timing->seconds},
               {"noise", measurement.timing->noise},
               {"samples", measurement.timing->samples},
               {"bytes", static_cast<Index>(measurement.bytes)},
               {"operations", static_cast<Index>(measurement.operations)}});
  if (const std::optional<Share> share = share_of(measurement, ceilings))
    line.update({{"share", share->share}, {"share_of", share->of}, {"ceiling", share->ceiling}});
  return json_text(line);
}

}  // namespace opcts::runner::bench
