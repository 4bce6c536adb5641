#include "causent/ksg.hpp"

#include "causent/kd_tree.hpp"
#include "common.hpp"

namespace causent::bindings {
namespace {

KsgOptions timed(KsgOptions options, Reals times) {
  options.times = view(times);
  return options;
}

}  // namespace

void bind_ksg(py::module_& module) {
  py::class_<KsgOptions>(module, "KsgOptions")
      .def(py::init([](std::size_t k, int ksg_id, bool shared_radius, double minkowski_p,
                       double noise_level, std::size_t theiler) {
        const KsgAlgorithm second =
            shared_radius ? KsgAlgorithm::kSharedRadius : KsgAlgorithm::kTwo;
        // The façade standardizes whole series, before it embeds them.
        return KsgOptions{
            k, ksg_id == 1 ? KsgAlgorithm::kOne : second, minkowski_p, noise_level, false, theiler,
            {}};
      }));

  module.def("standardize", [](Reals table, bool past_spikes) {
    Standardized result = standardize(view(table), past_spikes);
    return py::make_tuple(to_numpy(std::move(result.scores)), to_numpy(std::move(result.scales)));
  });
  module.def("ksg_mutual_information", [](Reals x, Reals y, Reals z, Reals times,
                                          const KsgOptions& options, const Workers& workers) {
    return to_numpy(run(workers, [&](const Execution& execution) {
      return ksg_mutual_information(view(x), view(y), view(z), timed(options, times), execution)
          .local;
    }));
  });
  module.def("ksg_mutual_information_batch",
             [](Reals xs, std::size_t x_width, Reals y, Reals z, Reals times,
                const KsgOptions& options, const Workers& workers) {
               return to_numpy(run(workers, [&](const Execution& execution) {
                 return ksg_mutual_information_batch(view(xs), x_width, view(y), view(z),
                                                     timed(options, times), execution);
               }));
             });
  module.def("ksg_entropy",
             [](Reals x, Reals z, Reals times, const KsgOptions& options, const Workers& workers) {
               return to_numpy(run(workers, [&](const Execution& execution) {
                 return ksg_entropy(view(x), view(z), timed(options, times), execution).local;
               }));
             });

  py::classh<KdTree>(module, "KdTree")
      .def(py::init([](Reals points) {
        const py::gil_scoped_release released;
        return KdTree(view(points));
      }))
      .def("nearest",
           [](const std::shared_ptr<KdTree>& tree, Reals queries, std::size_t k,
              const Workers& workers) {
             Neighbours found = run(workers, [&](const Execution& execution) {
               return held(tree).nearest(view(queries), k, execution);
             });
             return py::make_tuple(to_numpy(std::move(found.distances)),
                                   to_numpy(std::move(found.rows)));
           })
      .def("count_within", [](const std::shared_ptr<KdTree>& tree, Reals queries, Reals radii,
                              const Workers& workers) {
        return to_numpy(run(workers, [&](const Execution& execution) {
          return held(tree).count_within(view(queries), view(radii), execution);
        }));
      });
}

}  // namespace causent::bindings
