// pcgen: test generators whose shapes are parameters that a search can turn. See docs/pcgen.md.
//
//   int main(int argc, char** argv) {
//     pcgen::Generator g(argc, argv);
//     long long n = g.integer("n", 2, 100000);
//     std::cout << n << "\n";
//     pcgen::print_rows(g.tree("tree", n, {{"labels", "shuffled"}}));
//   }
//
// Needs C++17 and __int128 (GCC or Clang). Each section mirrors the Python module of its name,
// draw for draw, and that module explains the construction: change both or neither.
#ifndef PCGEN_H
#define PCGEN_H

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace pcgen {

// A bad parameter, or a structure that cannot exist.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace detail {

using Int = long long;
__extension__ typedef __int128 Wide;  // Holds the size of any range of Ints.
using Ints = std::vector<Int>;
using Pair = std::pair<Int, Int>;
using Pairs = std::vector<Pair>;
using Edge = std::tuple<Int, Int, Int>;
using Words = std::vector<std::string>;
using std::string;

constexpr Int kWord = Int(1) << 32;

inline Wide lesser(Wide a, Wide b) { return a < b ? a : b; }
inline Wide greater(Wide a, Wide b) { return a < b ? b : a; }
inline Wide ceil_div(Wide a, Wide b) { return (a + b - 1) / b; }

template <class T>
Int len(const T& items) { return Int(items.size()); }

inline int bit_length(Wide x) {
  int bits = 0;
  for (; x; x >>= 1) ++bits;
  return bits;
}

inline Wide isqrt(Wide x) {
  Wide root = x, next = (x + 1) / 2;
  while (next < root) root = next, next = (root + x / root) / 2;
  return root;
}

inline Ints range(Int first, Int count) {
  Ints values(count);
  for (Int i = 0; i < count; ++i) values[i] = first + i;
  return values;
}

template <class T>
void sort(T& items) { std::sort(items.begin(), items.end()); }

template <class T>
void reverse(T& items) { std::reverse(items.begin(), items.end()); }

template <class T>
void extend(T& items, const T& more) { items.insert(items.end(), more.begin(), more.end()); }

// Stops the compiler from fusing a product with a later sum, which would round differently.
inline double rounded(double x) {
  volatile double stored = x;
  return stored;
}

inline Words split(const string& line) {
  std::istringstream in(line);
  Words words;
  for (string word; in >> word;) words.push_back(word);
  return words;
}

template <class T>
string text(const T& value) {
  std::ostringstream out;
  if constexpr (std::is_floating_point_v<T>) {
    out.precision(15);
    out << value;
    if (T(std::strtod(out.str().c_str(), nullptr)) == value) return out.str();
    out.str("");
    out.precision(17);
  }
  out << value;
  return out.str();
}

inline string text(Int low, Int high) { return text(low) + ".." + text(high); }

// ---- stream ----

// MT19937, seeded from a label as Python's random.Random seeds itself from a 64-bit integer.
class Stream {
 public:
  explicit Stream(const string& label) {
    std::uint64_t hash = 0xCBF29CE484222325u;
    for (unsigned char byte : label) hash = (hash ^ byte) * 0x100000001B3u;
    const std::uint32_t key[] = {std::uint32_t(hash), std::uint32_t(hash >> 32) | 0x80000000u};
    state_[0] = 19650218;
    for (std::uint32_t i = 1; i < kSize; ++i) state_[i] = 1812433253u * folded(i - 1) + i;
    for (std::uint32_t step = 0, i = 1; step < 2 * kSize - 1; ++step) {
      state_[i] = step < kSize ? (state_[i] ^ folded(i - 1) * 1664525u) + key[step % 2] + step % 2
                               : (state_[i] ^ folded(i - 1) * 1566083941u) - i;
      if (++i == kSize) state_[0] = state_[kSize - 1], i = 1;
    }
    state_[0] = 0x80000000u;
  }

  // Uniform in [0, 1).
  double real() {
    const Int high = word() >> 5;
    return double(high << 26 | word() >> 6) / 9007199254740992.0;
  }

  Int integer(Int low, Int high) {
    if (low > high) throw Error("the range " + text(low, high) + " is empty");
    return Int(low + below(Wide(high) - low + 1));
  }

  Ints integers(Int n, Int low, Int high) {
    Ints values;
    for (Int i = 0; i < n; ++i) values.push_back(integer(low, high));
    return values;
  }

  // n distinct integers, in increasing order.
  Ints sample(Int n, Int low, Int high) {
    if (n > greater(0, Wide(high) - low + 1))
      throw Error(text(low, high) + " does not hold " + text(n) + " distinct integers");
    if (n <= 0) return {};
    Ints values = integers(n, low, high - (n - 1));
    sort(values);
    for (Int i = 0; i < n; ++i) values[i] += i;
    return values;
  }

  template <class T>
  typename T::value_type pick(const T& items) { return items[integer(0, len(items) - 1)]; }

  template <class T>
  void shuffle(T& items) {
    for (Int i = 1; i < len(items); ++i) std::swap(items[i], items[integer(0, i)]);
  }

  // Uniform in 0..count - 1.
  Wide below(Wide count) {
    if (count <= kWord) return Int(real() * double(Int(count)));
    Wide value = 0;
    for (int words = bit_length(count - 1) / 32 + 2; words; --words)
      value = (value << 32 | Int(real() * double(kWord))) % count;
    return value;
  }

 private:
  static constexpr std::uint32_t kSize = 624;

  std::uint32_t folded(std::uint32_t i) const { return state_[i] ^ state_[i] >> 30; }

  std::uint32_t word() {
    const std::uint32_t i = next_;
    next_ = (i + 1) % kSize;
    std::uint32_t y = (state_[i] & 0x80000000u) | (state_[next_] & 0x7FFFFFFFu);
    y = state_[i] = state_[(i + 397) % kSize] ^ y >> 1 ^ (y & 1 ? 0x9908B0DFu : 0);
    y ^= y >> 11;
    y ^= y << 7 & 0x9D2C5680u;
    y ^= y << 15 & 0xEFC60000u;
    return y ^ y >> 18;
  }

  std::array<std::uint32_t, kSize> state_;
  std::uint32_t next_ = 0;
};

// ---- scales ----

inline double power(double base, double exponent) {
  if (exponent >= 1) return base;
  double result = 1;
  for (int i = 0; i < 48; ++i) {
    base = std::sqrt(base);
    exponent *= 2;
    if (exponent >= 1) exponent -= 1, result *= base;
  }
  return result;
}

inline Wide linear(double t, Wide low, Wide high) {
  return lesser(high, low + (Wide(t * 9007199254740992.0) * (high - low + 1) >> 53));
}

inline Wide geometric(double t, Wide low, Wide high) {
  return t >= 1 ? high : lesser(high, low - 1 + Wide(power(double(high - low + 2), t)));
}

inline Wide scale(double t, Wide low, Wide high) {
  return geometric(t * (2 - rounded(t)), low, high);
}

inline Int few(double t, Int high) { return geometric(std::max(0.0, t - 0.5) * 2, 0, high); }

inline Int two_sided(double t, Int high) {
  return t <= 0.5 ? scale(2 * t, 0, high / 2) : high - scale(2 * (1 - t), 0, high / 2);
}

template <class Test>
Int last_true(Int low, Int high, Test holds) {
  while (low < high) {
    const Int middle = (low + high + 1) / 2;
    if (holds(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

// ---- protocol ----

// A parameter that a generator needs. Its bounds and choices are as the protocol prints them.
struct Request {
  string name, kind, low, high;
  Words choices;
  bool log = false;
};

using Ask = std::function<string(const Request&)>;

inline std::optional<double> as_real(const string& word) {
  char* end = nullptr;
  const double value = std::strtod(word.c_str(), &end);
  if (word.empty() || *end) return std::nullopt;
  return value;
}

inline std::optional<Wide> as_integer(const string& word) {
  const std::size_t sign = word[0] == '-' || word[0] == '+';
  if (word.size() > sign && word.size() < 38 &&
      word.find_first_not_of("0123456789", sign) == string::npos) {
    Wide value = 0;
    for (char digit : word.substr(sign)) value = value * 10 + (digit - '0');
    return word[0] == '-' ? -value : value;
  }
  const auto real = as_real(word);
  if (!real || !(std::fabs(*real) < 1e30) || *real != std::floor(*real)) return std::nullopt;
  return Wide(*real);
}

inline string joined(const Words& words, const string& separator) {
  string line;
  for (const string& word : words) line += (line.empty() ? "" : separator) + word;
  return line;
}

// The reply, if it is of the request's type and within its bounds.
inline string typed(const Request& request, const string& reply) {
  const string refusal = request.name + ": " + reply + " is not ";
  if (request.kind == "choice") {
    for (const string& choice : request.choices)
      if (choice == reply) return choice;
    for (const string& choice : request.choices)
      if (as_real(choice) && as_real(choice) == as_real(reply)) return choice;
    throw Error(refusal + "one of " + joined(request.choices, ", "));
  }
  const auto within = [&](auto parse) {
    const auto value = parse(reply);
    return value && *parse(request.low) <= *value && *value <= *parse(request.high);
  };
  const bool whole = request.kind == "int";
  if (whole ? within(as_integer) : within(as_real)) return reply;
  throw Error(refusal + (whole ? "an integer" : "a number") + " in " + request.low + ".." +
              request.high);
}

inline string ask_on_stdout(const Request& request) {
  const string& name = request.name;
  if (split(name) != Words{name})
    throw Error("'" + name + "': a parameter's name must be one word");
  for (const string& choice : request.choices)
    if (split(choice) != Words{choice} || choice.find_first_of("()") != string::npos)
      throw Error(name + ": the choice '" + choice + "' must be one word without parentheses");
  const string details = request.kind == "choice"
                             ? "(choices (" + joined(request.choices, " ") + "))"
                             : "(min " + request.low + ") (max " + request.high + ")";
  std::cout << "TU_PARAM_REQ " << name << " ((type " << request.kind << ") " << details
            << (request.log ? " (log true))" : ")") << std::endl;
  string reply;
  if (!(std::cin >> reply))
    throw Error(name + ": no value came on stdin; run without --interactive to draw one");
  return reply;
}

// One run's parameters and streams. A name is asked for once, and then keeps its value.
class Parameters {
 public:
  Parameters(Int seed, Ask ask) : seed_(text(seed)), ask_(std::move(ask)) {}

  Parameters(int argc, const char* const* argv) {
    for (int i = 1; i < argc; ++i) {
      const string word = argv[i];
      if (word == "--interactive") ask_ = ask_on_stdout;
      if (word.compare(0, 2, "-P") != 0) continue;
      if (++i == argc) throw Error(word + " needs a value after it, as in -Pn 10");
      given_[word.substr(2)] = argv[i];
    }
    if (!is_given("seed")) return;
    const auto seed = as_integer(given_["seed"]);
    if (!seed) throw Error("seed: " + given_["seed"] + " is not an integer");
    seed_ = *seed ? "" : "0";
    for (Wide rest = *seed; rest; rest /= 10) seed_ += char('0' + std::abs(int(rest % 10)));
    if (*seed < 0) seed_ += '-';
    reverse(seed_);
  }

  bool is_given(const string& name) const { return given_.count(name); }

  Stream& stream(const string& name) {
    return streams_.try_emplace(name, seed_ + " " + name).first->second;
  }

  const string& get(const Request& request) {
    const string& name = request.name;
    if (name == "seed")
      throw Error("seed: this name is taken by the generator's seed; choose another");
    if (const auto known = values_.find(name); known != values_.end()) return known->second;
    const string reply = is_given(name) ? given_[name] : ask_ ? ask_(request) : draw(request);
    return values_[name] = typed(request, reply);
  }

 private:
  string draw(const Request& request) const {
    Stream stream(seed_ + "?" + request.name);
    if (request.kind == "choice") return stream.pick(request.choices);
    const double end = stream.real();
    if (end < 0.25) return end < 0.125 ? request.low : request.high;
    if (request.kind == "int") {
      const Int low = *as_integer(request.low), high = *as_integer(request.high);
      if (request.log) return text(Int(geometric(stream.real(), low, high)));
      return text(stream.integer(low, high));
    }
    const double low = *as_real(request.low), high = *as_real(request.high), t = stream.real();
    if (request.log) return text(std::min(high, low * power(high / low, t)));
    return text(std::min(high, low + rounded((high - low) * t)));
  }

  string seed_ = "0";
  Ask ask_;
  std::map<string, string> given_, values_;
  std::map<string, Stream> streams_;
};

// ---- knobs ----

struct Pin {
  template <class T>
  Pin(const T& value) : word(text(value)) {}
  string word;
};

// What Python passes as keyword arguments: {{"connected", true}, {"depth", 0.5}}.
using Pins = std::map<string, Pin>;
using Branches = std::vector<std::pair<string, string>>;

class Knobs {
 public:
  Knobs(Parameters& parameters, const string& name, const string& known, const Pins& pins)
      : stream(parameters.stream(name + "/")), parameters_(parameters), name_(name), pins_(pins) {
    for (const auto& pin : pins)
      if ((" " + known + " ").find(" " + pin.first + " ") == string::npos)
        throw error("there is no knob '" + pin.first + "'; there are: " + known);
  }

  Stream& stream;

  double level(const string& knob) const {
    return *as_real(get(knob, {name_ + "/" + knob, "float", "0", "1", {}}));
  }

  string choice(const string& knob, const Words& choices) const {
    return get(knob, {name_ + "/" + knob, "choice", "", "", choices});
  }

  string branch(const string& knob, const Branches& branches) const {
    Words choices;
    for (const auto& [choice, own] : branches) {
      for (const string& other : split(own))
        if (is_set(other) && !is_set(knob)) return choice;
      choices.push_back(choice);
    }
    return choice(knob, choices);
  }

  // An argument that is no parameter, such as `start` or `connected`.
  Int option(const string& key, Int otherwise) const {
    if (!pins_.count(key)) return otherwise;
    const auto value = as_integer(pins_.at(key).word);
    if (!value) throw error(key + " takes an integer or a bool");
    return Int(*value);
  }

  Stream& step(const string& purpose) const {
    return parameters_.stream(name_ + "/" + purpose + "/");
  }

  void require(bool holds, const char* otherwise) const {
    if (!holds) throw error(otherwise);
  }

  void require_range(Int n, Int low, Int high) const {
    require(n >= 0, "the size is negative");
    if (low > high) throw error("the range " + text(low, high) + " is empty");
  }

  Error error(const string& message) const { return Error(name_ + ": " + message); }

 private:
  bool is_set(const string& knob) const {
    return pins_.count(knob) || parameters_.is_given(name_ + "/" + knob);
  }

  string get(const string& knob, const Request& request) const {
    return typed(request, pins_.count(knob) ? pins_.at(knob).word : parameters_.get(request));
  }

  Parameters& parameters_;
  const string& name_;
  const Pins& pins_;
};

// ---- orders ----

template <class T>
T listed(const Knobs& knobs, T items) {
  const string listing = knobs.choice("listing", {"shuffled", "ordered", "reversed"});
  if (listing == "shuffled") knobs.step("listing").shuffle(items);
  if (listing == "reversed") reverse(items);
  return items;
}

inline Ints lehmer_code(Stream& stream, Int n, Int left, Int jump) {
  Ints code;
  Int room = n * (n - 1) / 2;
  for (Int most = n - 1; most > 0; --most) {
    const double twice = double(4 * left) / double(most + 1);
    const Int reach = std::min(jump, most);
    Int digit = 0;
    if (twice >= double(jump)) digit = Int(stream.real() * (twice + 1));
    else if (stream.real() * double(reach + 1) < twice) digit = stream.integer(1, reach);
    room -= most;
    digit = std::max(std::min({digit, most, left}), left - room);
    left -= digit;
    code.push_back(digit);
  }
  code.push_back(0);
  return code;
}

inline Ints decoded(const Ints& values, const Ints& code) {
  const Int leaves = Int(1) << bit_length(len(values) - 1);
  Ints counts(2 * leaves), result;
  std::fill_n(counts.begin() + leaves, values.size(), 1);
  for (Int node = leaves - 1; node; --node) counts[node] = counts[2 * node] + counts[2 * node + 1];
  for (Int rank : code) {
    Int node = 1;
    while (node < leaves) {
      node *= 2;
      if (rank < counts[node]) --counts[node];
      else rank -= counts[node++];
    }
    result.push_back(values[node - leaves]);
  }
  return result;
}

inline Ints with_inversions(const Knobs& knobs, Stream& stream, Ints values) {
  const Int n = len(values), most = n * (n - 1) / 2;
  Int inversions = two_sided(knobs.level("order"), most);
  const Int jump = geometric(knobs.level("jumps"), 1, greater(1, n));
  if (2 * inversions > most) reverse(values), inversions = most - inversions;
  return inversions ? decoded(values, lehmer_code(stream, n, inversions, jump)) : values;
}

inline Ints dealt(const Ints& values, Int piles, bool waves) {
  Ints result;
  for (Int pile = 0; pile < piles; ++pile) {
    const Int begin = len(result);
    for (Int i = waves ? pile : piles - 1 - pile; i < len(values); i += piles)
      result.push_back(values[i]);
    if (waves && pile % 2) std::reverse(result.begin() + begin, result.end());
  }
  return result;
}

inline Ints against_quicksort(Ints values, const string& pivot) {
  const Int n = len(values);
  if (pivot == "last") reverse(values);
  if (pivot == "middle")
    for (Int i = 2; i < n; ++i) std::swap(values[i], values[i / 2]);
  if (pivot != "median") return values;
  Ints places = range(0, n), result(n);
  for (Int first = 0; first < n - 2; first += 2)
    std::swap(places[first + 1], places[(first + n - 1) / 2]);
  for (Int i = 0; i < n; ++i) result[places[i]] = values[i];
  return result;
}

inline Branches layouts() {
  return {{"random", ""}, {"mixed", "order jumps"}, {"runs", "runs"}, {"waves", "waves"},
          {"quicksort", "pivot"}};
}

inline Ints laid_out(const Knobs& knobs, Stream& stream, Ints values, const string& layout) {
  const Int n = len(values);
  if (layout == "mixed") return with_inversions(knobs, stream, values);
  if (layout == "runs") return dealt(values, scale(knobs.level("runs"), 1, greater(1, n)), false);
  if (layout == "waves")
    return dealt(values, scale(knobs.level("waves"), 2, greater(2, n / 2)), true);
  if (layout == "quicksort")
    return against_quicksort(values, knobs.choice("pivot", {"middle", "median", "first", "last"}));
  stream.shuffle(values);
  return values;
}

// Where each of `pieces` random pieces of 0..n-1 ends.
inline Ints cuts(Stream& stream, Int pieces, Int n) {
  Ints ends = stream.sample(pieces - 1, 1, n - 1);
  ends.push_back(n);
  return ends;
}

inline Ints permutation(const Knobs& knobs, Int n) {
  knobs.require(n >= 0, "the size is negative");
  Branches branches = layouts();
  branches.emplace_back("cycles", "cycles");
  const string layout = knobs.branch("layout", branches);
  const Int start = knobs.option("start", 1);
  Ints values = range(start, n), result(n);
  if (layout != "cycles") return laid_out(knobs, knobs.stream, values, layout);
  const Int cycles = scale(knobs.level("cycles"), 1, greater(1, n));
  knobs.stream.shuffle(values);
  Int begin = 0;
  for (Int end : cuts(knobs.stream, cycles, n)) {
    for (Int i = begin; i < end; ++i)
      result[values[i] - start] = values[i + 1 < end ? i + 1 : begin];
    begin = end;
  }
  return result;
}

// ---- arrays ----

// Narrows low..high to the part that the width and level knobs select.
inline void band(const Knobs& knobs, Int& low, Int& high, Wide least) {
  const Wide size = Wide(high) - low + 1;
  const Wide width = scale(knobs.level("width"), greater(1, lesser(least, size)), size);
  const Wide last = high - width + 1;
  const double level = knobs.level("level");
  if (low < 0 && 0 < high) {
    const Wide middle = lesser(greater(-(width / 2), low), last);
    const double away = std::max(0.0, std::fabs(level - 0.5) - 1.0 / 16) / (7.0 / 16);
    low = level < 0.5 ? middle - scale(away, 0, middle - low) : scale(away, middle, last);
  } else {
    low = scale(level, low, last);
  }
  high = low + width - 1;
}

inline Ints skewed(Stream& stream, Int n, Int low, Int high, double skew) {
  Ints values(n, skew ? high : low);
  if (skew == 0 || skew == 1) return values;
  const Wide count = Wide(high) - low + 1;
  const Int steps = lesser(count, kWord);
  const double odds = (1 - skew) / std::max(skew, 1e-100);
  for (Int& value : values) {
    const double u = 1 - stream.real();
    value = std::min(steps - 1, Int(double(steps) / (1 + rounded((1 - u) / u * (odds * odds)))));
  }
  for (Int& value : values)
    value = low + (count == steps ? value : (value * count + stream.below(count)) >> 32);
  return values;
}

inline Ints array(const Knobs& knobs, Int n, Int low, Int high) {
  knobs.require_range(n, low, high);
  const bool distinct = knobs.option("distinct", false);
  if (distinct && n > Wide(high) - low + 1)
    throw knobs.error(text(low, high) + " does not hold " + text(n) + " distinct integers");
  band(knobs, low, high, distinct ? n : 1);
  const Int extremes = distinct ? 0 : few(knobs.level("extremes"), n), rest = n - extremes;
  const Int most = lesser(rest, Wide(high) - low + 1);
  const Int variety = distinct ? n : Int(scale(knobs.level("variety"), lesser(1, most), most));
  const Int top = high - greater(0, variety - 1);
  Ints values = skewed(knobs.stream, variety, low, top, knobs.level("skew"));
  sort(values);
  for (Int i = 0; i < variety; ++i) values[i] += i;
  Stream& repeats = knobs.step("repeats");
  for (Int i : repeats.integers(rest - variety, 0, variety - 1)) values.push_back(values[i]);
  for (Int side : repeats.integers(extremes, 0, 1)) values.push_back(side ? high : low);
  sort(values);
  return laid_out(knobs, knobs.step("layout"), values, knobs.branch("layout", layouts()));
}

inline Ints partition(const Knobs& knobs, Int total, Int n, Int low, std::optional<Int> high) {
  Wide left = total - Wide(n) * low;
  const Wide most = high ? lesser(left, Wide(*high) - low) : left;
  if (n < 0 || left < 0 || left > n * most || (n > 0 && most < 0))
    throw knobs.error(text(n) + " parts within the bounds cannot sum to " + text(total));
  if (n == 0) return {};
  const Wide cap = scale(knobs.level("largest"), ceil_div(left, n), most);
  const Int reach = linear(knobs.level("scatter"), 0, 2048);
  Ints parts = {Int(low + cap)};
  left -= cap;
  for (Int after = n - 2; after >= 0; --after) {
    const Wide mean = left / (after + 1);
    const Int pull = knobs.stream.integer(greater(0, reach - 1024), lesser(1024, reach));
    const bool up = knobs.stream.below(greater(1, cap)) < mean;
    Wide part = up ? mean + (cap - mean) * pull / 1024 : mean - mean * pull / 1024;
    part = greater(lesser(part, left), left - after * cap);
    left -= part;
    parts.push_back(low + part);
  }
  sort(parts);
  return listed(knobs, parts);
}

inline Pairs random_intervals(Stream& stream, Int n, Int low, Int high, double length) {
  const Wide span = Wide(high) - low;
  const Wide longest = scale(std::min(1.0, length * 1.5), 0, span);
  const Wide shortest = linear(std::max(0.0, length - 0.75) * 4, 0, span);
  std::vector<Wide> sizes(n);
  for (Wide& size : sizes) size = shortest + stream.below(longest - shortest + 1);
  Pairs pairs;
  for (Wide size : sizes) {
    const Int left = stream.integer(low, high - size);
    pairs.emplace_back(left, left + size);
  }
  sort(pairs);
  return pairs;
}

inline Ints interval_ends(Stream& stream, Int n, Int low, Int high) {
  const Wide count = Wide(high) - low + 1;
  if (n <= count) return stream.sample(n, low, high);
  Ints ends;
  for (Int i = 0; i < n; ++i) ends.push_back(low + i * count / n);
  return ends;
}

inline Pairs intervals(const Knobs& knobs, Int n, Int low, Int high) {
  knobs.require_range(n, low, high);
  const string kind = knobs.branch(
      "kind", {{"random", "length"}, {"nested", ""}, {"disjoint", ""}, {"touching", ""},
               {"sliding", "overlap"}, {"equal", ""}});
  band(knobs, low, high, kind == "random" || kind == "equal" ? 1 : 2 * n);
  Stream& stream = knobs.stream;
  Pairs pairs(n, {low, high});
  if (kind == "random") {
    pairs = random_intervals(stream, n, low, high, knobs.level("length"));
  } else if (kind == "nested") {
    const Ints ends = interval_ends(stream, 2 * n, low, high);
    for (Int i = 0; i < n; ++i) pairs[i] = {ends[i], ends[2 * n - 1 - i]};
  } else if (kind == "disjoint" && n <= Wide(high) - low + 1) {
    Ints ends = stream.integers(2 * n, low, high - greater(0, n - 1));
    sort(ends);
    for (Int i = 0; i < n; ++i) pairs[i] = {ends[2 * i] + i, ends[2 * i + 1] + i};
  } else if (kind != "equal") {
    Int overlap = kind == "touching";
    if (kind == "sliding") overlap = scale(knobs.level("overlap"), 1, greater(1, n));
    const Ints ends = interval_ends(stream, n + overlap, low, high);
    for (Int i = 0; i < n; ++i) pairs[i] = {ends[i], ends[i + overlap]};
  }
  return listed(knobs, pairs);
}

// ---- strings ----

// The characters of UTF-8 text.
inline Words characters(const string& bytes) {
  Words found;
  for (char byte : bytes) {
    if ((byte & 0xC0) != 0x80 || found.empty()) found.emplace_back();
    found.back() += byte;
  }
  return found;
}

inline Ints primitive_unit(Stream& stream, Int period, Int variety) {
  Ints unit = stream.integers(period, 0, variety - 1);
  for (Int d = 1; d <= period / 2; ++d) {
    if (period % d || !std::equal(unit.begin() + d, unit.end(), unit.begin())) continue;
    unit.back() = (unit.back() + 1) % variety;
    break;
  }
  return unit;
}

inline Ints letter_codes(const Knobs& knobs, const string& kind, Int n, Int variety) {
  Stream& stream = knobs.stream;
  const Int top = variety - 1, second = lesser(1, top);
  if (kind == "random") return skewed(stream, n, 0, top, knobs.level("skew"));
  Ints codes;
  if (kind == "periodic") {
    const Int period = scale(knobs.level("period"), 1, greater(1, n / 2));
    codes = primitive_unit(stream, period, variety);
    for (Int i = period; i < n; ++i) codes.push_back(codes[i - period]);
  } else if (kind == "runs") {
    Int code = 0;
    for (Int end : cuts(stream, scale(knobs.level("runs"), 1, n), n)) {
      codes.resize(end, code);
      code = (code + stream.integer(1, greater(1, top))) % variety;
    }
  } else if (kind == "palindrome") {
    codes = stream.integers((n + 1) / 2, 0, top);
    for (Int i = n / 2 - 1; i >= 0; --i) codes.push_back(codes[i]);
  } else if (kind == "thue_morse") {
    for (Int i = 0; i < n; ++i) codes.push_back(__builtin_popcountll(i) & second);
  } else if (kind == "ruler") {
    for (Int i = 1; i <= n; ++i) codes.push_back(lesser(top, __builtin_ctzll(i)));
  } else {
    codes = {0, second};
    for (Int shorter = 1; len(codes) < n; shorter = len(codes) - shorter)
      extend(codes, Ints(codes.begin(), codes.begin() + shorter));
    codes.resize(n);
  }
  return codes;
}

inline string letters(const Knobs& knobs, Int n, const Words& alphabet) {
  knobs.require(n >= 0, "the size is negative");
  knobs.require(!alphabet.empty(), "the alphabet is empty");
  const string kind = knobs.branch(
      "kind", {{"random", "skew"}, {"periodic", "period"}, {"runs", "runs"}, {"palindrome", ""},
               {"fibonacci", ""}, {"thue_morse", ""}, {"ruler", ""}});
  const Int size = len(alphabet);
  const bool any = kind == "random" || kind == "periodic" || kind == "palindrome";
  Int variety = scale(knobs.level("variety"), any ? 1 : lesser(2, size), size);
  Int first = linear(knobs.level("level"), 0, size - variety);
  Ints codes = n ? letter_codes(knobs, kind, n, variety) : Ints();
  const Int defects = few(knobs.level("defects"), n / 2);
  if (defects && size > 1) {
    if (variety == 1) codes.assign(n, first > 0), first = greater(0, first - 1), variety = 2;
    Stream& stream = knobs.step("defects");
    const Int last = stream.real() < 0.5 ? n - 1 : stream.integer(defects - 1, n - 1);
    Ints places = stream.sample(defects - 1, 0, last - 1);
    places.push_back(last);
    for (Int i : places) codes[i] = (codes[i] + stream.integer(1, variety - 1)) % variety;
  }
  string result;
  for (Int code : codes) result += alphabet[first + code];
  return result;
}

inline string brackets(const Knobs& knobs, Int n, const Words& pairs) {
  knobs.require(n >= 0 && n % 2 == 0, "balanced brackets need an even length");
  knobs.require(!pairs.empty() && len(pairs) % 2 == 0, "give brackets in pairs, like \"()[]\"");
  Int opens = n / 2;
  const Int deepest = scale(knobs.level("depth"), lesser(1, opens), opens);
  const double climb = knobs.level("climb");
  const Ints kinds = knobs.step("kinds").integers(opens, 0, len(pairs) / 2 - 1);
  string result;
  Ints stack;
  bool reached = false;
  for (Int i = 0; i < n; ++i) {
    const Int depth = len(stack);
    const bool forced = depth == 0 || (!reached && depth + opens <= deepest);
    if (opens && depth < deepest && (forced || knobs.stream.real() < climb)) {
      stack.push_back(2 * kinds[--opens]);
      result += pairs[stack.back()];
      reached = reached || depth + 1 == deepest;
    } else {
      result += pairs[stack.back() + 1];
      stack.pop_back();
    }
  }
  return result;
}

// ---- edges ----

inline Ints vertex_labels(const Knobs& knobs, Int n) {
  const string style = knobs.choice("labels", {"shuffled", "anchored", "ordered", "reversed"});
  Ints labels = range(knobs.option("start", 1), n);
  if (style == "shuffled") knobs.step("labels").shuffle(labels);
  if (style == "reversed") reverse(labels);
  if (style == "anchored" && n > 2) {
    Ints inner = range(labels[1], n - 2);
    knobs.step("labels").shuffle(inner);
    std::copy(inner.begin(), inner.end(), labels.begin() + 1);
  }
  return labels;
}

inline Pairs presented(const Knobs& knobs, Int n, Pairs edges, bool directed = false) {
  const Ints labels = vertex_labels(knobs, n);
  const string direction = knobs.choice("direction", {"random", "forward", "backward"});
  const bool random = direction == "random", backward = direction == "backward";
  Stream& stream = knobs.step("direction");
  Ints ranks = range(0, n);
  if (directed && random) stream.shuffle(ranks);
  edges = listed(knobs, std::move(edges));
  for (auto& [u, v] : edges) {
    bool turn = backward;
    if (random) turn = directed ? (ranks[u] < ranks[v]) != (u < v) : stream.real() >= 0.5;
    u = labels[u], v = labels[v];
    if (turn) std::swap(u, v);
  }
  return edges;
}

// ---- trees ----

inline Ints chain_lengths(Stream& stream, Int total, Int chains, Int longest) {
  Ints lengths;
  for (Int i = 0; i < chains; ++i) lengths.push_back(total / chains + (i < total % chains));
  for (Int i = 0; i < std::min(chains / 2, total - chains); ++i) {
    Int &giver = lengths[i], &taker = lengths[chains - 1 - i];
    const Int moved = stream.below(std::min(giver, longest - taker + 1));
    giver -= moved, taker += moved;
  }
  std::sort(lengths.rbegin(), lengths.rend());
  return lengths;
}

inline void hang_chains(Stream& stream, Ints& parents, const Ints& spine, const Ints& lengths,
                        Int spread) {
  const Int diameter = len(spine);
  Ints hosts, rooms;
  std::map<Int, Ints> waiting;
  Int reached = diameter / 2 + 1;
  for (Int length : lengths) {
    while (reached > length) {
      extend(hosts, waiting[--reached]);
      if (2 * reached < diameter) hosts.push_back(spine[diameter - reached]);
      hosts.push_back(spine[reached]);
      rooms.resize(hosts.size(), reached);
    }
    const Int count = len(hosts), choices = std::min(count, spread), first = len(parents);
    const Int drawn = stream.below(choices);
    const Int pick = length == 1 ? count - choices + drawn : count - 1 - drawn;
    parents.push_back(hosts[pick]);
    extend(parents, range(first, length - 1));
    if (length == 1 || count >= spread) continue;
    const Int step = stream.below(length - 1), room = rooms[pick] - 1 - step;
    if (room >= length) hosts.push_back(first + step), rooms.push_back(room);
    else waiting[room].push_back(first + step);
  }
}

inline Pairs tree(const Knobs& knobs, Int n) {
  knobs.require(n >= 1, "a tree needs at least one vertex");
  const Int diameter = scale(knobs.level("depth"), lesser(2, n - 1), n - 1);
  const Int rest = n - 1 - diameter, longest = greater(1, diameter / 2);
  const Int chains = scale(knobs.level("leaves"), ceil_div(rest, longest), rest);
  const Int spread = scale(knobs.level("spread"), 1, n);
  const Int root = linear(knobs.level("root"), 0, greater(0, diameter - 1));
  Ints parents = range(-1, diameter), spine = range(0, greater(1, diameter));
  if (root + 1 < diameter) parents[root + 1] = 0;
  std::reverse(spine.begin(), spine.begin() + root + 1);
  const Ints lengths = chain_lengths(knobs.stream, rest, chains, longest);
  hang_chains(knobs.step("chains"), parents, spine, lengths, spread);
  parents.push_back(spine.back());
  Pairs edges;
  for (Int v = 1; v < n; ++v) edges.emplace_back(parents[v], v);
  return presented(knobs, n, edges);
}

inline Pairs balanced_tree(const Knobs& knobs, Int n) {
  knobs.require(n >= 1, "a tree needs at least one vertex");
  const double level = knobs.level("arity");
  const Int arity = geometric(level * level, 2, greater(2, n - 1));
  Pairs edges;
  for (Int v = 1; v < n; ++v) edges.emplace_back((v - 1) / arity, v);
  return presented(knobs, n, edges);
}

// ---- graphs ----

struct Rules {
  explicit Rules(const Knobs& knobs) {
    const bool acyclic = knobs.option("acyclic", false);
    connected = knobs.option("connected", false);
    simple = knobs.option("simple", true);
    directed = knobs.option("directed", false) || acyclic;
    bipartite = knobs.option("bipartite", false);
    both_ways = directed && !acyclic;
    loops = !(simple || acyclic || bipartite);
    roomiest_depth = bipartite ? 2 : 1;
  }

  // Each of `sizes` is a size, and how many components have it.
  bool fits(const Pairs& sizes, Int depth, Int m) const {
    Int total = 0;
    for (auto [size, count] : sizes) total += count * pairs(size, std::min(depth, size - 1));
    return simple ? m <= total * (both_ways ? 2 : 1) : m == 0 || total > 0 || loops;
  }

  Int pairs(Int size, Int depth) const {
    if (depth <= 0) return 0;
    const Int width = (size - 1) / depth, wide = (size - 1) % depth, narrow = depth - wide;
    Int total = width + (narrow - 1) * width * width;
    if (wide) total += 1 + (wide - 1) * (width + 1) * (width + 1) + (width + 1) * width;
    if (!bipartite) total += (wide * (width + 1) + narrow * (width - 1)) * width / 2;
    return total;
  }

  bool connected, simple, directed, bipartite, both_ways, loops;
  Int roomiest_depth;
};

inline Pairs component_sizes(const Knobs& knobs, Int n, Int m, const Rules& rules) {
  const auto split_up = [&](Int count, Int giant) {
    if (count == 1) return Pairs(1, {n, 1});
    const Int size = (n - giant) / (count - 1), larger = (n - giant) % (count - 1);
    return Pairs{{giant, 1}, {size + 1, larger}, {size, count - 1 - larger}};
  };
  const auto fits = [&](Int count, Int giant) {
    return rules.fits(split_up(count, giant), rules.roomiest_depth, m);
  };
  const Int fewest = greater(1, n - m);
  const Int most = last_true(fewest, n, [&](Int count) { return fits(count, n - count + 1); });
  const double level = knobs.level("components");
  const Int count = scale(level * level, fewest, most), largest = n - count + 1;
  const Int slack = last_true(0, largest - ceil_div(n, count),
                              [&](Int less) { return fits(count, largest - less); });
  const Int giant = scale(knobs.level("giant"), largest - slack, largest);
  return split_up(count, fits(count, giant) ? giant : largest);
}

// Where the layer above a vertex starts, where its own does, and its parent.
struct Vertex {
  Int above, own, parent;
};

inline std::vector<Vertex> without_layers(Stream& stream, const Pairs& sizes) {
  std::vector<Vertex> vertices;
  for (auto [size, count] : sizes) {
    for (Int i = 0; i < size * count; ++i) {
      const Int v = len(vertices), first = v - i % size;
      vertices.push_back({first, v, first + Int(stream.below(v - first))});
    }
  }
  return vertices;
}

inline std::vector<Vertex> layers(const Pairs& sizes, Int depth) {
  std::vector<Vertex> vertices;
  for (auto [size, count] : sizes) {
    const Int levels = std::min(depth, size - 1);
    for (Int component = 0; component < count; ++component) {
      vertices.push_back({len(vertices), len(vertices), 0});
      for (Int level = 0; level < levels; ++level) {
        const Int width = (size - 1) / levels + (level < (size - 1) % levels);
        vertices.insert(vertices.end(), width, {vertices.back().own, len(vertices), 0});
      }
    }
  }
  return vertices;
}

inline void choose_parents(Stream& stream, std::vector<Vertex>& vertices, double spread) {
  Int widest = 1, v = 0;
  for (const Vertex& vertex : vertices) widest = std::max(widest, vertex.own - vertex.above);
  const Int limit = scale(spread, 1, widest);
  for (auto& [above, own, parent] : vertices) {
    parent = above + (spread >= 1 ? (v - own) % greater(1, own - above)
                                  : stream.below(std::min(own - above, limit)));
    ++v;
  }
}

inline void add_edges(Stream& stream, Pairs& edges, Int m, const std::vector<Vertex>& vertices,
                      const Rules& rules) {
  Ints reach, firsts = {0};
  for (const Vertex& vertex : vertices) {
    const Int count = (rules.bipartite ? vertex.own : len(reach) + rules.loops) - vertex.above;
    const Int unused = greater(0, (rules.both_ways ? 2 : 1) * count - 1);
    reach.push_back(count);
    firsts.push_back(firsts.back() + (rules.simple ? unused : count));
  }
  const Int missing = m - len(edges), last = firsts.back() - 1;
  Ints slots = rules.simple ? stream.sample(missing, 0, last) : stream.integers(missing, 0, last);
  sort(slots);
  Int v = 0;
  for (Int slot : slots) {
    while (firsts[v + 1] <= slot) ++v;
    Int u = vertices[v].above + slot - firsts[v];
    if (rules.simple && u >= vertices[v].parent) ++u;
    if (u - vertices[v].above >= reach[v]) edges.emplace_back(v, u - reach[v]);
    else if (!rules.simple && rules.both_ways && stream.real() < 0.5) edges.emplace_back(v, u);
    else edges.emplace_back(u, v);
  }
}

inline Pairs graph(const Knobs& knobs, Int n, Int m) {
  knobs.require(n >= 1, "a graph needs at least one vertex");
  const Rules rules(knobs);
  Pairs sizes(1, {n, 1}), edges;
  if (m < (rules.connected ? n - 1 : 0) || !rules.fits(sizes, rules.roomiest_depth, m))
    throw knobs.error("no such graph has " + text(n) + " vertices and " + text(m) + " edges");
  if (!rules.connected) sizes = component_sizes(knobs, n, m, rules);
  const string kind =
      knobs.branch("kind", {{"layers", "depth spread"}, {"ring", ""}, {"random", ""}});
  const auto closes = [&](Int levels) {
    return kind == "ring" && levels > 1 && (levels % 2 || !rules.bipartite);
  };
  Int depth = 0;
  std::vector<Vertex> vertices;
  if (kind == "random" && !rules.bipartite) {
    vertices = without_layers(knobs.stream, sizes);
  } else {
    const auto fits = [&](Int levels) { return rules.fits(sizes, levels, m - closes(levels)); };
    const Int shallowest = fits(1) ? 1 : 2;
    const Int deepest = last_true(shallowest, sizes[0].first - 1, fits);
    depth = scale(knobs.level("depth"), shallowest, deepest);
    vertices = layers(sizes, depth);
    choose_parents(knobs.stream, vertices, knobs.level("spread"));
  }
  for (Int v = 0; v < n; ++v)
    if (vertices[v].above < vertices[v].own) edges.emplace_back(vertices[v].parent, v);
  if (closes(depth) && m > len(edges)) {
    const Int last = sizes[0].first - 1;
    edges.push_back(rules.both_ways ? Pair(last, 0) : Pair(0, last));
  }
  add_edges(knobs.step("extra"), edges, m, vertices, rules);
  return presented(knobs, n, edges, rules.directed);
}

// ---- grids ----

using Walls = std::vector<char>;

inline Pairs spanning_tree(Stream& stream, Int rows, Int columns, double winding) {
  const Int area = rows * columns;
  std::vector<char> seen(area);
  seen[0] = true;
  Ints active = {0}, fresh;
  Pairs edges;
  while (!active.empty()) {
    const Int i = stream.real() < winding ? len(active) - 1 : Int(stream.below(len(active)));
    const Int u = active[i], column = u % columns;
    fresh.clear();
    for (Int v : {u - columns, column ? u - 1 : -1, column + 1 < columns ? u + 1 : -1, u + columns})
      if (0 <= v && v < area && !seen[v]) fresh.push_back(v);
    if (fresh.empty()) {
      active[i] = active.back();
      active.pop_back();
      continue;
    }
    const Int v = stream.pick(fresh);
    seen[v] = true;
    active.push_back(v);
    edges.emplace_back(u, v);
  }
  return edges;
}

inline void dig(Walls& walls, Int columns, Int a, Int b) {
  const Int step = std::abs(a - b) < columns ? 1 : columns;
  for (Int place = std::min(a, b); place <= std::max(a, b); place += step) walls[place] = false;
}

inline void dig_maze(const Knobs& knobs, Walls& walls, Int rows, Int columns) {
  const Int across = (columns + 1) / 2;
  for (auto [u, v] : spanning_tree(knobs.stream, (rows + 1) / 2, across, knobs.level("winding"))) {
    const Int a = u / across * columns + u % across, b = v / across * columns + v % across;
    walls[a + b] = walls[2 * b] = false;
  }
  const Int corner = (rows - 1) / 2 * 2 * columns + 2 * (across - 1);
  walls[corner + 1 - columns % 2] = walls.back() = false;
}

inline void dig_spiral(Walls& walls, Int rows, Int columns) {
  const Int steps[] = {1, columns, -1, -columns};
  Int lengths[] = {columns - 1, rows - 1};
  for (Int turn = 0, place = 0; turn == 0 || lengths[turn % 2] > 0; ++turn) {
    const Int length = lengths[turn % 2], end = place + length * steps[turn % 4];
    dig(walls, columns, place, end);
    if (turn && length == 1) return;
    if (turn) lengths[turn % 2] -= 2;
    place = end;
  }
}

inline Int dig_h_tree(Walls& walls, Int columns, Int top, Int left, Int high, Int wide) {
  const Int row = top + (high - 1) / 2, column = left + (wide - 1) / 2;
  const Int middle = 2 * (row * columns + column);
  walls[middle] = false;
  const auto join = [&](Int y, Int x, Int h, Int w) {
    if (h && w) dig(walls, columns, middle, dig_h_tree(walls, columns, y, x, h, w));
  };
  if (high >= wide) {
    join(top, left, row - top, wide);
    join(row + 1, left, top + high - row - 1, wide);
  } else {
    join(top, left, high, column - left);
    join(top, column + 1, high, left + wide - column - 1);
  }
  return middle;
}

inline Walls pattern(const Knobs& knobs, const string& kind, Int rows, Int columns) {
  Walls walls(rows * columns, true);
  walls[0] = false;
  if (kind == "checkerboard") {
    for (Int i = 0; i < len(walls); ++i) walls[i] = (i / columns + i % columns) % 2;
  } else if (kind == "maze") {
    dig_maze(knobs, walls, rows, columns);
  } else if (kind == "spiral") {
    dig_spiral(walls, rows, columns);
  } else if (kind == "fractal") {
    dig_h_tree(walls, columns, 0, 0, (rows + 1) / 2, (columns + 1) / 2);
  } else {
    for (Int row = 0, first = 0; row < rows; ++row, first += columns) {
      if (row % 2 == 0) dig(walls, columns, first, first + columns - 1);
      else walls[first + (kind == "snake" && row % 4 == 1 ? columns - 1 : 0)] = false;
    }
  }
  return walls;
}

inline Words grid(const Knobs& knobs, Int rows, Int columns, const Words& cells) {
  knobs.require(rows >= 0 && columns >= 0, "the size is negative");
  knobs.require(len(cells) == 2, "give two cells, floor then wall, like \".#\"");
  const Int area = rows * columns;
  Words lines(rows);
  if (area == 0) return lines;
  const string kind = knobs.branch(
      "kind", {{"random", "density"}, {"maze", "winding"}, {"checkerboard", ""}, {"snake", ""},
               {"spiral", ""}, {"comb", ""}, {"fractal", ""}});
  bool turned = false;
  Walls walls;
  if (kind == "random") {
    Ints ranks = range(0, area);
    knobs.stream.shuffle(ranks);
    const Int count = linear(knobs.level("density"), 0, area);
    for (Int rank : ranks) walls.push_back(rank < count);
  } else {
    turned = knobs.choice("axis", {"rows", "columns"}) == "columns";
    walls = turned ? pattern(knobs, kind, columns, rows) : pattern(knobs, kind, rows, columns);
    const Int defects = few(knobs.level("defects"), area / 8);
    for (Int place : knobs.step("defects").sample(defects, 0, area - 1)) walls[place] ^= 1;
  }
  for (Int i = 0; i < area; ++i) lines[turned ? i % rows : i / columns] += cells[walls[i]];
  return lines;
}

inline Pairs grid_graph(const Knobs& knobs, Int rows, Int columns) {
  knobs.require(rows >= 1 && columns >= 1, "a graph needs at least one vertex");
  const Int area = rows * columns;
  Pairs edges = spanning_tree(knobs.stream, rows, columns, knobs.level("winding")), others;
  Ints parents(area, -1);
  for (auto [u, v] : edges) parents[v] = u;
  const auto offer = [&](Int u, Int v) {
    if (parents[u] != v && parents[v] != u) others.emplace_back(u, v);
  };
  for (Int v = 0; v < area; ++v)
    if (v % columns) offer(v - 1, v);
  for (Int v = columns; v < area; ++v) offer(v - columns, v);
  knobs.stream.shuffle(others);
  others.resize(Int(linear(knobs.level("density"), 0, len(others))));
  extend(edges, others);
  return presented(knobs, area, edges);
}

// ---- geometry ----

inline void require_square(const Knobs& knobs, Int n, Int low, Int high) {
  knobs.require_range(n, low, high);
  knobs.require(Wide(high) - low < Wide(1) << 62, "coordinates must span less than 2^62");
}

inline Pairs uniform_points(Stream& stream, Int n, Int span) {
  Pairs found;
  for (Int x : stream.integers(n, 0, span)) found.emplace_back(x, stream.integer(0, span));
  return found;
}

inline Pairs on_line(Stream& stream, Int n, Int span) {
  const Int direction = stream.integer(0, 3), fixed = stream.integer(0, span);
  Pairs found;
  for (Int t : n <= span + 1 ? stream.sample(n, 0, span) : stream.integers(n, 0, span)) {
    const Pair options[] = {{t, fixed}, {fixed, t}, {t, t}, {t, span - t}};
    found.push_back(options[direction]);
  }
  return found;
}

inline Pair near_diagonal(Stream& stream, Int i, Int span) {
  const Int t = i % 3 == 0 ? i / 3 % (span + 1) : span - (i - i / 3 - 1) % (span + 1);
  const Int under = i < 3 ? i > 0 : stream.integer(0, 1);
  return {t, greater(0, t - under)};
}

inline Pair on_rim(Stream& stream, Int span, bool circle) {
  const Int opposite = circle ? span / 2 * 2 : span, along = stream.integer(0, opposite);
  Int across = circle ? span / 2 + isqrt(Wide(along) * (opposite - along)) : span;
  const Int side = stream.integer(0, 3);
  if (side % 2) across = opposite - across;
  return side < 2 ? Pair(along, across) : Pair(across, along);
}

inline Pairs offsets(const Knobs& knobs, const string& kind, Int n, Int span) {
  Stream& stream = knobs.stream;
  if (kind == "random") return uniform_points(stream, n, span);
  if (kind == "line") return on_line(stream, n, span);
  Pairs found(n);
  if (kind == "lattice") {
    const Int side = lesser(isqrt(n - 1), span) + 1, step = span / greater(1, side - 1);
    for (Int i = 0; i < n; ++i) found[i] = {i / side % side * step, i % side * step};
  } else if (kind == "clusters") {
    const Int count = scale(knobs.level("clusters"), 1, n);
    const Int size = lesser(span, 2 * isqrt(n / count));
    const Pairs corners = uniform_points(stream, count, span - size);
    found = uniform_points(stream, n, size);
    for (Int i = 0; i < n; ++i)
      found[i].first += corners[i % count].first, found[i].second += corners[i % count].second;
  } else if (kind == "near_line") {
    for (Int i = 0; i < n; ++i) found[i] = near_diagonal(stream, i, span);
  } else {
    for (Pair& point : found) point = on_rim(stream, span, kind == "circle");
  }
  return found;
}

inline Pairs topped_up(Stream& stream, const Pairs& points, Int side) {
  std::set<Pair> found(points.begin(), points.end());
  if (found.size() < points.size()) {
    Ints cells = stream.sample(len(points), 0, side * side - 1);
    stream.shuffle(cells);
    for (; found.size() < points.size(); cells.pop_back())
      found.emplace(cells.back() / side, cells.back() % side);
  }
  return Pairs(found.begin(), found.end());
}

inline Pairs sorted_points(const Knobs& knobs, Int n, Int low, Int high, bool distinct) {
  require_square(knobs, n, low, high);
  if (distinct && n > Wide(high - low + 1) * (high - low + 1))
    throw knobs.error("the square " + text(low, high) + " does not hold " + text(n) +
                      " distinct points");
  if (n == 0) return {};
  const string kind = knobs.branch(
      "kind", {{"random", ""}, {"clusters", "clusters"}, {"lattice", ""}, {"border", ""},
               {"circle", ""}, {"line", ""}, {"near_line", ""}});
  const bool fills = kind == "random" || kind == "clusters" || kind == "lattice";
  band(knobs, low, high, !distinct ? 1 : fills ? isqrt(n - 1) + 1 : n);
  Pairs found = offsets(knobs, kind, n, high - low);
  if (distinct) found = topped_up(knobs.stream, found, lesser(high - low + 1, kWord / 2));
  for (auto& [x, y] : found) x += low, y += low;
  sort(found);
  return found;
}

inline Wide cross(Pair a, Pair b, Pair c) {
  return Wide(b.first - a.first) * (c.second - a.second) -
         Wide(b.second - a.second) * (c.first - a.first);
}

inline Pairs from_any_vertex(Stream& stream, Pairs polygon) {
  const Int first = stream.integer(0, len(polygon) - 1);
  std::rotate(polygon.begin(), polygon.begin() + first, polygon.end());
  return polygon;
}

inline Pairs simple_polygon(const Knobs& knobs, Int n, Int low, Int high) {
  knobs.require(n >= 3, "a polygon needs at least three vertices");
  Pairs found = sorted_points(knobs, n, low, high, true), lower, upper;
  const auto side = [&](Pair point) { return cross(found[0], found.back(), point); };
  if (std::none_of(found.begin(), found.end(), side)) {
    Int& moved = found.back().first == found[0].first ? found.back().first : found.back().second;
    moved += moved > low ? -1 : 1;
    sort(found);
  }
  const auto is_above = [&](Pair point) { return side(point) > 0; };
  const Int limit = std::any_of(found.begin(), found.end(), is_above) ? 0 : -1;
  for (Int i = 0; i < n; ++i)
    (i == 0 || i == n - 1 || side(found[i]) <= limit ? lower : upper).push_back(found[i]);
  lower.insert(lower.end(), upper.rbegin(), upper.rend());
  return from_any_vertex(knobs.stream, lower);
}

inline Pairs shortest_directions(Int count) {
  Pairs directions(1, {1, 0});
  for (Int length = 2; len(directions) < count; ++length)
    for (Int y = 1; y < length; ++y)
      if (std::gcd(length, y) == 1) directions.emplace_back(length - y, y);
  directions.resize(count);
  return directions;
}

inline Int extent(const Pairs& steps) {
  Int total = 0;
  for (auto [x, y] : steps) total += x + y;
  return total;
}

inline void stretch(Stream& stream, Pairs& steps, Int wanted) {
  Int spare = wanted - extent(steps), after = len(steps);
  for (auto& [x, y] : steps) {
    --after;
    const Int extra = (after ? stream.integer(0, 2 * spare / (after + 1)) : spare) / (x + y);
    spare -= extra * (x + y);
    x *= extra + 1, y *= extra + 1;
  }
}

inline Pairs turned_four_times(Pairs steps, Int widening) {
  Int x = 0, y = 0;
  for (Pair step : steps) x += step.second;
  Pairs ring;
  for (int turn = 0; turn < 4; ++turn) {
    for (Pair& step : steps) {
      x += step.first, y += step.second;
      ring.emplace_back(x * widening, y);
      step = Pair(-step.second, step.first);
    }
  }
  return ring;
}

inline Pairs convex_polygon(const Knobs& knobs, Int n, Int low, Int high) {
  require_square(knobs, n, low, high);
  knobs.require(n >= 3, "a polygon needs at least three vertices");
  Stream& stream = knobs.stream;
  const Int quarter = (n + 3) / 4;
  const Pairs directions = shortest_directions(4 * quarter + 8);
  const Pairs tightest(directions.begin(), directions.begin() + quarter);
  if (extent(tightest) > high - low)
    throw knobs.error("a convex polygon of " + text(n) + " vertices needs a range of " +
                      text(extent(tightest) + 1) + " values");
  band(knobs, low, high, extent(tightest) + 1);
  Pairs steps, kept;
  for (Int i : stream.sample(2 * quarter, 0, len(directions) - 1)) steps.push_back(directions[i]);
  if (extent(steps) > high - low) steps = tightest;
  std::sort(steps.begin(), steps.end(), [](Pair a, Pair b) { return cross({0, 0}, a, b) > 0; });
  stretch(stream, steps, scale(1 - knobs.level("flatness"), extent(steps), high - low));
  const Pairs ring = turned_four_times(steps, (high - low) / extent(steps));
  for (Int i : stream.sample(n, 0, len(ring) - 1))
    kept.emplace_back(low + ring[i].first, low + ring[i].second);
  return from_any_vertex(stream, kept);
}

// ---- numbers ----

constexpr int kPrimes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53};

inline bool is_prime(Int x) {
  for (int prime : kPrimes)
    if (x % prime == 0) return x == prime;
  const int twos = __builtin_ctzll(x - 1);
  for (int witness : kPrimes) {
    Wide value = 1, square = witness;
    for (Int rest = (x - 1) >> twos; rest; rest /= 2, square = square * square % x)
      if (rest % 2) value = value * square % x;
    bool passes = value == 1;
    for (int i = 0; i < twos; ++i, value = value * value % x) passes = passes || value == x - 1;
    if (!passes) return false;
  }
  return true;
}

inline Int prime_at_most(Int x) {
  while (x > 1 && !is_prime(x)) --x;
  return x > 1 ? x : 0;
}

inline Ints highly_composite() {
  Pairs records(1, {1, 1});
  for (int prime : kPrimes) {
    Pairs candidates;
    for (auto [first, divisors] : records) {
      Int exponent = 0;
      for (Wide value = first; bit_length(value) < 64; value *= prime)
        candidates.emplace_back(value, divisors * ++exponent);
    }
    sort(candidates);
    records.clear();
    for (Pair candidate : candidates)
      if (records.empty() || candidate.second > records.back().second) records.push_back(candidate);
  }
  Ints values;
  for (Pair record : records) values.push_back(record.first);
  return values;
}

inline Int power_at_most(Stream& stream, Int x) {
  // Stops as soon as it passes x, so it cannot overflow.
  const auto raised = [x](Int base, Int exponent) {
    Wide value = 1;
    for (; exponent && value <= x; --exponent) value *= base;
    return value;
  };
  const Int form = stream.integer(0, 5);
  if (form < 3) {
    const Int exponent = form < 2 ? form + 2 : stream.integer(4, 9);
    const Int base = last_true(1, isqrt(x), [&](Int b) { return raised(b, exponent) <= x; });
    return raised(base, exponent);
  }
  const Int base = form == 5 ? 10 : form - 1;
  const Int exponent = last_true(0, 63, [&](Int e) { return raised(base, e) <= x; });
  return exponent > 1 ? raised(base, exponent) : 1;
}

inline Int number_at_most(Stream& stream, const string& kind, Int x) {
  if (kind == "prime") return prime_at_most(x);
  if (kind == "semiprime") {
    const Int factor = prime_at_most(isqrt(x));
    return factor ? factor * prime_at_most(x / factor) : 0;
  }
  if (kind == "highly_composite") {
    static const Ints records = highly_composite();
    return *(std::upper_bound(records.begin(), records.end(), x) - 1);
  }
  const Int value = power_at_most(stream, x);
  return kind == "power" ? value : std::min(x, value + stream.integer(-1, 1));
}

inline Ints boundaries(Int low, Int high) {
  std::vector<Wide> limits = {0, 998244353, 1000000007};
  for (int bits : {7, 8, 15, 16, 24, 30, 31, 32, 53, 62, 63}) limits.push_back(Wide(1) << bits);
  for (int bits : {31, 53, 63}) limits.push_back(isqrt(Wide(1) << bits));
  std::set<Int> found;
  const auto surround = [&](Wide centre) {
    for (Wide value = greater(low, centre - 1); value <= lesser(high, centre + 1); ++value)
      found.insert(value);
  };
  surround(low), surround(high);
  for (Wide limit : limits) surround(limit), surround(-limit);
  return Ints(found.begin(), found.end());
}

inline Ints number_pool(const Knobs& knobs, const string& kind, Int variety, Int low, Int high) {
  if (low > high) return {};
  Int first = low, last = high;
  band(knobs, first, last, 1);
  Ints places = {last}, pool;
  extend(places, knobs.stream.integers(variety - 1, first, last));
  for (Int x : places)
    if (const Int value = number_at_most(knobs.stream, kind, x); value >= low)
      pool.push_back(value);
  if (!pool.empty()) return pool;
  const bool powers = kind == "power" || kind == "near_power";
  const Int last_resort =
      powers ? isqrt(high) * isqrt(high) : number_at_most(knobs.stream, kind, high);
  return Ints(last_resort >= low, last_resort);
}

inline Ints numbers(const Knobs& knobs, Int n, Int low, Int high) {
  knobs.require_range(n, low, high);
  if (n == 0) return {};
  const string kind = knobs.choice(
      "kind", {"boundary", "power", "near_power", "prime", "semiprime", "highly_composite"});
  const Int variety = scale(knobs.level("variety"), 1, lesser(n, 1000));
  Ints values;
  if (kind == "boundary") {
    values = boundaries(low, high);
    knobs.stream.shuffle(values);
    values.resize(std::min(variety, len(values)));
  } else {
    values = number_pool(knobs, kind, variety, greater(low, 1), high);
  }
  if (values.empty())
    throw knobs.error("found no number of the kind " + kind + " in " + text(low, high));
  for (Int i : knobs.stream.integers(n - len(values), 0, len(values) - 1))
    values.push_back(values[i]);
  knobs.stream.shuffle(values);
  return values;
}

// ---- attacks ----

inline Ints one_bucket(Int n, Int low, Wide count) {
  Int best = -1, buckets = 1, fillers = 0, colliding = 1, smaller = 0;
  for (Int size : {13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933,
                   351061, 712697, 1447153, 2938679, 5967347}) {
    const Int chain = lesser(lesser(size, (count - 1) / size + 1), greater(1, n / 2));
    const Int padding = greater(0, smaller + 1 - chain), harm = chain * (n - smaller - chain / 2);
    if (padding < count - chain && padding + chain <= n && harm > best)
      best = harm, buckets = size, fillers = padding, colliding = chain;
    smaller = size;
  }
  Ints keys;
  for (Int i = 0; i < fillers; ++i) keys.push_back(low + 1 + i + i / (buckets - 1));
  for (Int i = 0; i < n - fillers; ++i) keys.push_back(low + i % colliding * buckets);
  return keys;
}

inline Int table_size(Int keys, bool is_set) {
  Int size = 8;
  while (!is_set && 2 * size / 3 < keys) size *= 2;
  for (Int full; is_set && (full = ceil_div(3 * (size - 1), 5)) <= keys;)
    size = Int(1) << bit_length(full * (full > 50000 ? 2 : 4));
  return size;
}

inline Ints one_probe_chain(Int n, Int low, Wide count, bool is_set) {
  Int length = n / 2;
  while (length && table_size(length + 1, is_set) >= count) length = length * 7 / 8;
  if (length == 0) return Ints(n, low);
  const std::uint64_t size = table_size(length + 1, is_set);
  const Int victim = low + Int(size);
  std::vector<char> taken(size);
  Ints keys;
  for (std::uint64_t perturbation = victim, slot = perturbation % size; len(keys) < length;) {
    const std::uint64_t last = is_set && slot + 9 < size ? slot + 9 : slot;
    for (std::uint64_t probe = slot; probe <= last && len(keys) < length; ++probe)
      if (!std::exchange(taken[probe], true)) keys.push_back(low + Int((probe - low) % size));
    perturbation >>= 5;
    slot = (5 * slot + 1 + perturbation) % size;
  }
  keys.resize(n, victim);
  return keys;
}

inline Ints colliding_keys(const Knobs& knobs, Int n, Int low, Int high) {
  knobs.require_range(n, low, high);
  const string table = knobs.choice("table", {"unordered_map", "dict", "set"});
  if (high > 0) low = greater(low, 0);
  const Wide count = Wide(high) - low + 1;
  if (table == "unordered_map") return one_bucket(n, low, count);
  return one_probe_chain(n, low, count, table == "set");
}

inline std::vector<Edge> improving_hub(Stream& stream, Int n, Int m, Int light, Int heavy) {
  const Wide gain = greater(light, -Wide(light)) + 1;
  const Int hub = lesser(std::min(n / 2, m - n + 2), (heavy - light) / gain + 1);
  std::vector<Edge> edges;
  for (Int v = 0; v < hub; ++v) edges.emplace_back(v, hub, light + (hub - 1 - v) * gain);
  stream.shuffle(edges);
  for (Int v = 1; v < hub; ++v) edges.emplace_back(v - 1, v, light);
  for (Int v = hub + 1; v < n; ++v) edges.emplace_back(hub, v, heavy);
  return edges;
}

inline std::vector<Edge> shortest_path_trap(const Knobs& knobs, Int n, Int m, Int low, Int high) {
  knobs.require_range(n, low, high);
  if (n < 1 || m < n - 1 || m > n * (n - 1) / 2)
    throw knobs.error("no connected simple graph has " + text(n) + " vertices and " + text(m) +
                      " edges");
  const bool chain = knobs.choice("victim", {"spfa", "dijkstra", "bellman_ford"}) == "bellman_ford";
  const Int light = lesser(greater(low, 1), high), start = knobs.option("start", 1);
  std::vector<Edge> edges;
  if (chain || n < 3) {
    for (Int v = 1; v < n; ++v) edges.emplace_back(v - 1, v, light);
  } else {
    edges = improving_hub(knobs.stream, n, m, light, high);
  }
  std::set<Pair> taken;
  for (const Edge& edge : edges) taken.emplace(std::get<0>(edge), std::get<1>(edge));
  for (Int gap = 1; len(edges) < m; ++gap)
    for (Int v = n - 1; v >= gap && len(edges) < m; --v)
      if (!taken.count({v - gap, v})) edges.emplace_back(v - gap, v, high);
  if (chain) reverse(edges);
  for (Edge& edge : edges) std::get<0>(edge) += start, std::get<1>(edge) += start;
  return edges;
}

inline void print_row(const string& row) { std::cout << row; }

template <class A, class B>
void print_row(const std::pair<A, B>& row) { std::cout << row.first << ' ' << row.second; }

template <class... T>
void print_row(const std::tuple<T...>& row) {
  int column = 0;
  std::apply([&](const T&... item) { ((std::cout << (column++ ? " " : "") << item), ...); }, row);
}

template <class T>
void print_row(const std::vector<T>& row) {
  for (Int i = 0; i < len(row); ++i) std::cout << (i ? " " : "") << row[i];
}

}  // namespace detail

using detail::Pins;
using detail::Request;
using detail::Stream;

// Prints a line for each row: a string as it is, anything else with spaces between items.
template <class Row>
void print_rows(const std::vector<Row>& rows) {
  for (const Row& row : rows) detail::print_row(row), std::cout << '\n';
}

template <class Row>
void print_rows(std::initializer_list<Row> rows) { print_rows(std::vector<Row>(rows)); }

// One run of a generator. A structure's knobs are parameters named `<name>/<knob>`, each a number
// in 0..1 or a choice. Using a name again keeps its parameters and continues its random stream.
class Generator {
  using Int = detail::Int;
  using Ints = detail::Ints;
  using Pairs = detail::Pairs;
  using Text = const std::string&;

 public:
  Generator(int argc, const char* const* argv) : parameters_(argc, argv) {}

  // `ask` answers each parameter once; without it, they are drawn from the seed.
  explicit Generator(Int seed, detail::Ask ask = {}) : parameters_(seed, std::move(ask)) {}

  Int integer(Text name, Int low, Int high, bool log = false) {
    const auto value = detail::as_integer(number(name, "int", low, high, log));
    if (!value) throw Error(name + ": this name already belongs to another type of parameter");
    return Int(std::clamp<detail::Wide>(*value, low, high));
  }

  double real(Text name, double low, double high, bool log = false) {
    if (log && low <= 0) throw Error(name + ": a log scale needs a range above 0");
    const auto value = detail::as_real(number(name, "float", low, high, log));
    if (!value) throw Error(name + ": this name already belongs to another type of parameter");
    return std::clamp(*value, low, high);
  }

  template <class T>
  T choice(Text name, const std::vector<T>& choices) {
    if (choices.empty()) throw Error(name + ": there is nothing to choose from");
    Request request{name, "choice", "", "", {}};
    detail::Words& words = request.choices;
    for (const T& value : choices) words.push_back(detail::text(value));
    const std::string word = detail::typed(request, parameters_.get(request));
    return choices[std::find(words.begin(), words.end(), word) - words.begin()];
  }

  // String literals come back as std::string, so that == compares their text.
  template <class T>
  auto choice(Text name, std::initializer_list<T> choices) {
    using Value = std::conditional_t<std::is_same_v<T, const char*>, std::string, T>;
    return choice(name, std::vector<Value>(choices.begin(), choices.end()));
  }

  Stream& stream(Text name) { return parameters_.stream(name); }

  Ints array(Text name, Int n, Int low, Int high, const Pins& pins = {}) {
    const char* known = "distinct width level skew variety extremes "
                        "layout order jumps runs waves pivot";
    return detail::array(knobs(name, known, pins), n, low, high);
  }

  Ints permutation(Text name, Int n, const Pins& pins = {}) {
    const char* known = "start layout order jumps runs waves pivot cycles";
    return detail::permutation(knobs(name, known, pins), n);
  }

  Ints partition(Text name, Int total, Int n, Int low = 1, std::optional<Int> high = {},
                 const Pins& pins = {}) {
    return detail::partition(knobs(name, "largest scatter listing", pins), total, n, low, high);
  }

  Pairs intervals(Text name, Int n, Int low, Int high, const Pins& pins = {}) {
    const char* known = "width level kind length overlap listing";
    return detail::intervals(knobs(name, known, pins), n, low, high);
  }

  Ints numbers(Text name, Int n, Int low, Int high, const Pins& pins = {}) {
    return detail::numbers(knobs(name, "kind width level variety", pins), n, low, high);
  }

  std::string string(Text name, Int n, Text alphabet = "abcdefghijklmnopqrstuvwxyz",
                     const Pins& pins = {}) {
    const char* known = "variety level kind skew period runs defects";
    return detail::letters(knobs(name, known, pins), n, detail::characters(alphabet));
  }

  std::string brackets(Text name, Int n, Text pairs = "()", const Pins& pins = {}) {
    return detail::brackets(knobs(name, "depth climb", pins), n, detail::characters(pairs));
  }

  Pairs tree(Text name, Int n, const Pins& pins = {}) {
    return detail::tree(edge_knobs(name, "depth leaves spread root", pins), n);
  }

  Pairs balanced_tree(Text name, Int n, const Pins& pins = {}) {
    return detail::balanced_tree(edge_knobs(name, "arity", pins), n);
  }

  Pairs graph(Text name, Int n, Int m, const Pins& pins = {}) {
    const char* known = "connected simple directed acyclic bipartite "
                        "components giant kind depth spread";
    return detail::graph(edge_knobs(name, known, pins), n, m);
  }

  Pairs grid_graph(Text name, Int rows, Int columns, const Pins& pins = {}) {
    return detail::grid_graph(edge_knobs(name, "density winding", pins), rows, columns);
  }

  detail::Words grid(Text name, Int rows, Int columns, Text cells = ".#", const Pins& pins = {}) {
    const char* known = "kind density winding axis defects";
    return detail::grid(knobs(name, known, pins), rows, columns, detail::characters(cells));
  }

  Pairs points(Text name, Int n, Int low, Int high, const Pins& pins = {}) {
    const auto own = knobs(name, "distinct width level kind clusters listing", pins);
    const bool distinct = own.option("distinct", false);
    return detail::listed(own, detail::sorted_points(own, n, low, high, distinct));
  }

  Pairs convex_polygon(Text name, Int n, Int low, Int high, const Pins& pins = {}) {
    return detail::convex_polygon(knobs(name, "width level flatness", pins), n, low, high);
  }

  Pairs simple_polygon(Text name, Int n, Int low, Int high, const Pins& pins = {}) {
    return detail::simple_polygon(knobs(name, "width level kind clusters", pins), n, low, high);
  }

  Ints colliding_keys(Text name, Int n, Int low, Int high, const Pins& pins = {}) {
    return detail::colliding_keys(knobs(name, "table", pins), n, low, high);
  }

  std::vector<detail::Edge> shortest_path_trap(Text name, Int n, Int m, Int low, Int high,
                                               const Pins& pins = {}) {
    return detail::shortest_path_trap(knobs(name, "start victim", pins), n, m, low, high);
  }

 private:
  template <class T>
  std::string number(Text name, Text kind, T low, T high, bool log) {
    const Request request{name, kind, detail::text(low), detail::text(high), {}, log};
    if (!(low <= high))
      throw Error(name + ": the range " + request.low + ".." + request.high + " is empty");
    return parameters_.get(request);
  }

  detail::Knobs knobs(Text name, Text known, const Pins& pins) {
    return detail::Knobs(parameters_, name, known, pins);
  }

  detail::Knobs edge_knobs(Text name, Text known, const Pins& pins) {
    return knobs(name, known + " start labels listing direction", pins);
  }

  detail::Parameters parameters_;
};

}  // namespace pcgen

#endif
