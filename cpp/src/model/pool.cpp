#include "model/pool.hpp"

#include "model/tuning.hpp"

namespace causent::detail {
namespace {

using Vector = std::vector<double>;

double dot(const Vector& a, const Vector& b) {
  return total(a.size(), [x = a.data(), y = b.data()](std::size_t i) { return x[i] * y[i]; });
}

void add(Vector& to, double factor, const Vector& more) {
  const auto plus = [=](double before, double one) { return before + factor * one; };
  fill(to.data(), to.size(), plus, to.data(), more.data());
}

}  // namespace

/// What least squares on some lines needs, whatever the target.
struct Pool::Lines {
  explicit Lines(const Sheet& lines) {
    const Grid gram = products(lines, lines);
    for (std::size_t i = 0; i < lines.size(); ++i) gram[i][i] += tuning.predicted * lines[0].size();
    whitening = Whitening(gram, 0, true);
    variances = whitening.variances();
  }

  /// Returns their normal scores beside the conditions, whose axes come after them in the fit.
  ///
  /// Of a condition that is among the lines, those leave only the ridge. Of a smooth series they
  /// leave hardly more, and that counts. So all products here are in double precision.
  Vector scores(const Sheet& lines, const Responses& responses) const {
    const std::size_t count = lines.size();
    if (whitening.kept.size() < count) return Vector(count);
    Sheet others = responses.noise.projection.basis();
    const std::size_t given = others.size();
    others.push_back(responses.values[0]);
    const Grid sums = products(others, lines), left = products(others, others);
    std::vector<Vector> shown;  // of the others, on the lines' axes
    for (std::size_t i = 0; i <= given; ++i) {
      shown.push_back(whitening.coordinates(sums[i]));
      for (std::size_t j = 0; j <= i; ++j) left[i][j] -= dot(shown[i], shown[j]);
    }
    mirror(left);

    const Whitening rest({left.data, given, given, left.step}, 0, false);
    Vector slopes = whitening.slopes(shown.back()), spreads = variances;
    double unexplained = left[given][given], freedom = responses.fit->freedom - count;
    for (std::size_t a = 0; a < rest.kept.size(); ++a) {
      Vector shared(count);
      double coordinate = 0;
      for (std::size_t j = 0; j <= a; ++j) {
        add(shared, rest.slope(a, j), shown[rest.kept[j]]);
        coordinate += rest.slope(a, j) * left[given][rest.kept[j]];
      }
      const Vector shifts = whitening.slopes(shared);
      add(slopes, -coordinate, shifts);
      for (std::size_t i = 0; i < count; ++i) spreads[i] += squared(shifts[i]);
      unexplained -= squared(coordinate);
      freedom += rest.energies[a] < 2 * tuning.predicted;  // it was counted among the lines too
    }
    const double noise = std::max(unexplained, tuning.predicted * lines[0].size()) / freedom;
    for (std::size_t i = 0; i < count; ++i)
      slopes[i] = std::abs(slopes[i]) / std::sqrt(spreads[i] * noise);
    return slopes;
  }

  Whitening whitening;
  Vector variances;
};

Pool::Pool(std::vector<Sources> columns) : sources(std::move(columns)) {
  for (const Sources& source : sources) {
    for (const auto& column : source) {
      digests.push_back(&column->digest());
      features = std::max(features, std::min(column->features.size(), tuning.features));
    }
  }
}

Grid Pool::joint_scores(const Responses& responses, const std::vector<std::int64_t>& lags,
                        Table<const bool> free) const {
  const Rows& rows = responses.fit->rows;
  const Noise& noise = responses.noise;
  Grid found(sources.size(), lags.size());
  Sheet lines;
  std::vector<double*> places;
  bool alike = !noise.weights && !noise.projection.has_levels();  // for other targets
  for (std::size_t lag = 0; lag < lags.size(); ++lag) {
    for (std::size_t i = 0; i < sources.size(); ++i) {
      alike &= free[i][lag];
      for (std::size_t c = 0; free[i][lag] && c < sources[i].size(); ++c) {
        lines.push_back(rows.at(sources[i][c]->features[0], lags[lag]));
        places.push_back(&found[i][lag]);
      }
    }
  }
  if (lines.empty()) return found;
  lines = noise.projection.less_levels(noise.weighed(std::move(lines)));
  const auto fit = alike ? shared(lines, lags, rows) : std::make_shared<const Lines>(lines);
  const Vector scores = fit->scores(lines, responses);
  for (std::size_t i = 0; i < scores.size(); ++i) *places[i] = std::max(*places[i], scores[i]);
  return found;
}

std::shared_ptr<const Pool::Lines> Pool::shared(const Sheet& lines, std::vector<std::int64_t> lags,
                                                const Rows& rows) const {
  constexpr std::size_t kMostNumbers = 1 << 23;
  std::vector<std::int64_t> key = std::move(lags);
  key.push_back(-1);
  for (const Rows::Run& run : rows.runs) key.insert(key.end(), {run.time, run.size});
  std::unique_lock lock(mutex_);
  if (const auto known = kept_.find(key); known != kept_.end()) return known->second;
  lock.unlock();
  const auto made = std::make_shared<const Lines>(lines);
  lock.lock();
  if ((numbers_ += squared(lines.size()) + key.size()) < kMostNumbers) kept_[key] = made;
  return made;
}

}  // namespace causent::detail
