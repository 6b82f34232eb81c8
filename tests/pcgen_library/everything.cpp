// Prints every structure, as everything.py does.
#include "pcgen.h"

using namespace std;
using pcgen::print_rows;
using ll = long long;

const ll kHuge = 1000000000000000000;
const vector<pair<ll, ll>> kRanges = {{0, 1},    {1, 9},          {-20, 30},
                                      {-90, -7}, {1, 1000000000}, {-kHuge, kHuge}};

void graphs(pcgen::Generator& g, pcgen::Stream& r, ll n) {
  print_rows(g.tree("tree", n));
  print_rows(g.tree("pinned", n, {{"start", 0}, {"depth", 0.3}, {"labels", "ordered"}}));
  print_rows(g.balanced_tree("balanced", n));
  pcgen::Pins rules;
  for (auto flag : {"connected", "simple", "directed", "acyclic", "bipartite"})
    rules.emplace(flag, r.integer(0, 1) == 1);
  print_rows(g.graph("graph", n, r.integer(0, 3 * n), rules));
}

void structures(pcgen::Generator& g, pcgen::Stream& r, ll n, ll low, ll high) {
  const function<void()> builds[] = {
      [&] { print_rows({g.array("array", n, low, high)}); },
      [&] { print_rows({g.array("distinct", n, low, high, {{"distinct", true}})}); },
      [&] { print_rows({g.permutation("permutation", n)}); },
      [&] { print_rows({g.partition("partition", r.integer(low, high), n, low, high)}); },
      [&] { print_rows({g.partition("positive", 5 * n, n)}); },
      [&] { print_rows(g.intervals("intervals", n, low, high)); },
      [&] { print_rows({g.numbers("numbers", min(n, 20LL), low, high)}); },
      [&] { print_rows({g.string("string", n), g.string("accents", n, "äb")}); },
      [&] { print_rows({g.brackets("brackets", 2 * n, "()[]")}); },
      [&] { graphs(g, r, n); },
      [&] { print_rows(g.grid_graph("lattice", n % 17, n % 13)); },
      [&] { print_rows(g.grid("grid", n % 17, n % 13)); },
      [&] { print_rows(g.points("points", n, low, high, {{"distinct", n % 2 == 1}})); },
      [&] { print_rows(g.convex_polygon("convex", n, low, high)); },
      [&] { print_rows(g.simple_polygon("polygon", n, low, high)); },
      [&] { print_rows({g.colliding_keys("keys", n, low, high)}); },
      [&] { print_rows(g.shortest_path_trap("trap", n, r.integer(0, 3 * n), low, high)); },
  };
  for (const auto& build : builds) {
    try {
      build();
    } catch (const pcgen::Error& error) {
      cout << error.what() << "\n";
    }
  }
}

void one_run(pcgen::Generator& g, ll largest) {
  pcgen::Stream& r = g.stream("sizes");
  print_rows({tuple{g.integer("i", -5, kHuge, true), g.choice("word", {"a", "b"}),
                    g.choice("k", {2, 7})}});
  print_rows({pair{ll(g.real("x", 0.001, 50, true) * 1e15), ll(g.real("y", -1, 2.5) * 1e15)}});
  for (int round = 0; round < 2; ++round) {
    const ll n = r.integer(0, largest);
    const auto [low, high] = r.pick(kRanges);
    structures(g, r, n, low, high);
  }
}

int main(int argc, char** argv) {
  pcgen::Generator g(argc, argv);
  const ll seeds = g.integer("seeds", 0, 10000), largest = g.integer("largest", 0, 1000000);
  one_run(g, largest);
  for (ll seed = 0; seed < seeds; ++seed) {
    pcgen::Generator other(seed);
    one_run(other, largest);
  }
}
