// The C++ half of the tasks that are set aside: see search_set_aside_tasks.py.
#include <bitset>

#include "search_trial.hpp"

static void crafting_rules(Trial& t) {
    int n = t.integer("n", 10, 1000), m = t.integer("m", 0, 4000);
    double owned = t.real("owned"), pairs = t.real("pairs");
    Graph needed_by(n);
    vector<int> missing(m), product(m), queue;
    vector<char> have(n);
    for (int v = 0; v < n; v++)
        if (t.unit() < owned) have[v] = 1, queue.push_back(v);
    for (int rule = 0; rule < m; rule++) {
        product[rule] = t.next(0, n - 1), missing[rule] = t.unit() < pairs ? 2 : 1;
        for (int k = 0; k < missing[rule]; k++) needed_by[t.next(0, n - 1)].push_back(rule);
    }
    size_t given = queue.size();
    for (size_t i = 0; i < queue.size(); i++)
        for (int rule : needed_by[queue[i]])
            if (!--missing[rule] && !have[product[rule]]) have[product[rule]] = 1, queue.push_back(product[rule]);
    t.report("crafted", queue.size() - given);
}

static void radio_towers(Trial& t) {
    int n = t.integer("n", 2, 300), range = t.integer("range", 1, 5000);
    int layout = t.choice("layout", "square strip circle");
    vector<double> x(n), y(n);
    for (int i = 0; i < n; i++) {
        double a = t.unit(), b = t.unit();
        x[i] = layout == 2 ? 5000 * cos(2 * M_PI * a) : 10000 * a;
        y[i] = layout == 2 ? 5000 * sin(2 * M_PI * a) : (layout ? 500 : 10000) * b;
    }
    vector<int> left(n);
    iota(left.begin(), left.end(), 0);
    size_t networks = 0, largest = 0;
    for (; !left.empty(); networks++) {
        vector<int> queue{left.back()};
        left.pop_back();
        for (size_t i = 0; i < queue.size(); i++)
            for (size_t k = left.size(); k--;) {
                double dx = x[queue[i]] - x[left[k]], dy = y[queue[i]] - y[left[k]];
                if (dx * dx + dy * dy <= 1.0 * range * range)
                    queue.push_back(left[k]), left[k] = left.back(), left.pop_back();
            }
        largest = max(largest, queue.size());
    }
    t.report("networks", networks);
    t.report("largest", largest);
}

static void parking_probes(Trial& t) {
    int places = 1009, cars = t.integer("cars", 1, 1000), wish = t.choice("wish", "anywhere entrance rows");
    int weight = wish == 1 ? t.integer("weight", 1, 20) : 0, row = wish == 2 ? t.integer("row", 2, 200) : 1;
    t.integer("max_fee", 1, 1000000);
    vector<char> taken(places);
    ll probes = 0;
    while (cars--) {
        int at = t.weighted(places, -weight) / row * row;
        for (; taken[at]; probes++) at = at + 1 == places ? 0 : at + 1;
        taken[at] = 1;
    }
    t.report("probes", probes);
}

static void edited_copy(Trial& t) {
    int n = t.integer("n", 1, 250), letters = t.integer("letters", 1, 26);
    double change = t.real("change"), drop = t.real("drop");
    string a, b;
    for (int i = 0; i < n; i++) {
        a += 'a' + t.next(0, letters - 1);
        char other = 'a' + t.next(0, letters - 1), kept = t.unit() < change ? other : a[i];
        if (t.unit() >= drop) b += kept;
    }
    vector<int> run(b.size() + 1);
    int longest = 0;
    for (char c : a)
        for (size_t j = b.size(); j; j--) longest = max(longest, run[j] = c == b[j - 1] ? run[j - 1] + 1 : 0);
    t.report("substring", longest);
}

static void page_cache(Trial& t) {
    size_t capacity = t.integer("capacity", 1, 100);
    int pages = t.integer("pages", 1, 10000), skew = t.integer("skew", 0, 50);
    double scan = t.real("scan");
    t.real("writes");
    vector<int> cache;
    int misses = 0;
    for (int i = 0, page = 0; i < 2000; i++) {
        page = t.unit() < scan ? (page + 1) % pages : t.weighted(pages, -skew);
        auto at = find(cache.begin(), cache.end(), page);
        if (at == cache.end()) {
            misses++;
            if (cache.size() < capacity) cache.push_back(page);
            *(at = cache.end() - 1) = page;
        }
        rotate(cache.begin(), at, at + 1);
    }
    t.report("misses", misses);
}

static void quick_sort(Trial& t) {
    int n = t.integer("n", 1, 700), order = t.choice("order", "random sorted pipe");
    int top = t.integer("top", 1, 1000000), swaps = t.integer("swaps", 0, 700);
    vector<int> a(n);
    for (int& value : a) value = t.next(1, top);
    if (order) sort(a.begin(), a.end());
    if (order == 2) reverse(a.begin() + n / 2, a.end());
    while (swaps--) { int i = t.next(0, n - 1); swap(a[i], a[t.next(0, n - 1)]); }
    ll comparisons = 0;
    function<void(int, int)> split = [&](int from, int to) {
        if (to - from < 2) return;
        int cut = from;
        for (int i = from; i < to - 1; i++, comparisons++)
            if (a[i] < a[to - 1]) swap(a[i], a[cut++]);
        swap(a[cut], a[to - 1]);
        split(from, cut), split(cut + 1, to);
    };
    split(0, n);
    t.report("comparisons", comparisons);
}

static void coin_sums(Trial& t) {
    int n = t.integer("n", 1, 100), low = t.integer("low", 1, 2000), high = t.integer("high", low, 5000);
    int unit = 1 + 4 * t.choice("unit", "one five");
    bitset<20001> payable{1};
    while (n--) payable |= payable << t.next(low, high) * unit;
    t.report("sums", payable.count());
}

static void empty_rectangle(Trial& t) {
    int rows = t.integer("rows", 1, 80), columns = t.integer("columns", 1, 80);
    double trees = t.real("trees"), clump = t.real("clump");
    vector<int> height(columns + 1);
    int largest = 0;
    for (int r = 0; r < rows; r++) {
        bool tree = false;
        for (int c = 0; c < columns; c++) {
            bool fresh = t.unit() < trees;
            if (t.unit() >= clump || !c) tree = fresh;
            height[c] = tree ? 0 : height[c] + 1;
        }
        vector<int> stack;
        for (int c = 0; c <= columns; stack.push_back(c++))
            while (!stack.empty() && height[stack.back()] >= height[c]) {
                int h = height[stack.back()];
                stack.pop_back();
                largest = max(largest, h * (stack.empty() ? c : c - stack.back() - 1));
            }
    }
    t.report("area", largest);
}

extern "C" void run(const char* name, unsigned long long seed, bool redraws,
                    decltype(Trial::ask) ask, decltype(Trial::report) report) {
    Trial trial{ask, report, seed, redraws};
    GENERATOR(crafting_rules) GENERATOR(radio_towers) GENERATOR(parking_probes) GENERATOR(edited_copy)
    GENERATOR(page_cache) GENERATOR(quick_sort) GENERATOR(coin_sums) GENERATOR(empty_rectangle)
}
