// In the chain z -> y -> x, transfer entropy finds both y and z driving x. Causation entropy,
// which conditions on the other one too, tells the direct link from the indirect.
#include <causent/causent.hpp>
#include <cstdio>

using namespace causent;

int main() {
  enum { kX, kY, kZ };
  const std::size_t steps = 1000;
  const Matrix<double> states = oscillators(Graph(3, {{kZ, kY}, {kY, kX}}), 0.3, steps);

  // Standardize whole series, then lag them: the lagged views copy nothing.
  const Matrix<double> scores = standardize(states).scores;
  const View<double> past = scores.view().slice(0, steps - 1);
  const View<double> next_x = scores.view().slice(1, steps - 1).columns(kX);
  KsgOptions options;
  options.normalize = false;

  std::printf("What the past of y and of z tells about x, in nats:\n");
  for (const std::size_t source : {kY, kZ}) {
    const std::ptrdiff_t other = source == kY ? kZ : kY;
    // Two columns of rows that hold three: x, and the one `other` places to its right.
    const View<double> x_and_other(&past(0, kX), past.rows(), 2, 3, other);
    const double transfer =
        ksg_mutual_information(past.columns(source), next_x, past.columns(kX), options).value;
    const double causation =
        ksg_mutual_information(past.columns(source), next_x, x_and_other, options).value;

    const double tolerance = 0.2;
    std::printf("%c -> x: %s, with transfer entropy %.2f and causation entropy %.2f\n",
                "xyz"[source], causation > tolerance ? "direct" : "indirect", transfer, causation);
  }
}
