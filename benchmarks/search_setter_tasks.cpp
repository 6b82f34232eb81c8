// Generators as setters write them, each joined to the solution that measures its input.
#include "search_trial.hpp"

static vector<int> reach(const Graph& graph, int start, vector<char>& seen) {
    vector<int> queue{start};
    seen[start] = 1;
    for (size_t i = 0; i < queue.size(); i++)
        for (int v : graph[queue[i]])
            if (!seen[v]) seen[v] = 1, queue.push_back(v);
    return queue;
}

static void flooded_cave(Trial& t) {
    int rows = t.integer("rows", 2, 70), columns = t.integer("columns", 2, 70);
    double walls = t.real("walls");
    t.integer("treasures", 0, 100);
    vector<char> seen(rows * columns);
    for (char& cell : seen) cell = t.unit() < walls;
    vector<int> queue;
    auto visit = [&](int cell) { if (!seen[cell]) seen[cell] = 1, queue.push_back(cell); };
    for (int c = 0; c < columns; c++) visit(c);
    for (size_t i = 0; i < queue.size(); i++) {
        int cell = queue[i];
        if (cell >= columns) visit(cell - columns);
        if (cell + columns < rows * columns) visit(cell + columns);
        if (cell % columns) visit(cell - 1);
        if ((cell + 1) % columns) visit(cell + 1);
    }
    t.report("flooded", queue.size());
}

static void weighted_parents(Trial& t) {
    int n = t.integer("n", 2, 3000), weight = t.integer("weight", -1000, 1000);
    t.integer("max_cost", 1, 1000000000);
    vector<int> depth(n);
    for (int i = 1; i < n; i++) depth[i] = depth[t.weighted(i, weight)] + 1;
    t.report("depth", *max_element(depth.begin(), depth.end()));
}

static void three_core(Trial& t) {
    int n = t.integer("n", 10, 1000), m = t.integer("m", 0, 5000), skew = t.integer("skew", 0, 3);
    Graph graph(n);
    while (m--) {
        int u = t.weighted(n, skew), v = t.next(0, n - 1);
        graph[u].push_back(v), graph[v].push_back(u);
    }
    vector<int> degree(n), gone;
    for (int v = 0; v < n; v++)
        if ((degree[v] = graph[v].size()) < 3) gone.push_back(v);
    for (size_t i = 0; i < gone.size(); i++)
        for (int v : graph[gone[i]])
            if (degree[v]-- == 3) gone.push_back(v);
    t.report("core", n - gone.size());
}

static void back_edges(Trial& t) {
    int n = 600, m = t.integer("m", 600, 3000), span = t.integer("span", 1, n);
    double back = t.real("back");
    Graph out(n), in(n);
    while (m--) {
        int u = t.next(0, n - 2), v = t.next(u + 1, min(n - 1, u + span));
        if (t.unit() < back) swap(u, v);
        out[u].push_back(v), in[v].push_back(u);
    }
    vector<char> seen(n);
    vector<int> order;
    function<void(int)> walk = [&](int u) {
        seen[u] = 1;
        for (int v : out[u]) if (!seen[v]) walk(v);
        order.push_back(u);
    };
    for (int v = 0; v < n; v++) if (!seen[v]) walk(v);
    seen.assign(n, 0);
    size_t largest = 0;
    for (int i = n; i--;) if (!seen[order[i]]) largest = max(largest, reach(in, order[i], seen).size());
    t.report("component", largest);
}

static void layered_dag(Trial& t) {
    int n = 1000, layers = t.integer("layers", 2, 500), m = t.integer("m", 1, 6000);
    int costs = t.choice("costs", "unit small large");
    t.choice("labels", "sorted shuffled");
    int width = n / layers, most = costs == 0 ? 1 : costs == 1 ? 10 : 1000;
    vector<pair<int, int>> edges;
    while (m--) {
        int u = t.next(0, width * (layers - 1) - 1);
        edges.push_back({u, (u / width + 1) * width + t.next(0, width - 1)});
    }
    sort(edges.begin(), edges.end());
    vector<ll> longest(n);
    for (auto [u, v] : edges) longest[v] = max(longest[v], longest[u] + t.next(1, most));
    t.report("path", *max_element(longest.begin(), longest.end()));
}

static void knapsack(Trial& t) {
    int n = t.integer("n", 1, 100), heaviest = t.integer("heaviest", 1, 1000);
    int kind = t.choice("kind", "independent correlated equal"), capacity = t.integer("capacity", 1, 1000);
    vector<int> best(capacity + 1);
    while (n--) {
        int w = t.next(1, heaviest), v = kind == 0 ? t.next(1, 1000) : kind == 1 ? w + t.next(0, 50) : w;
        for (int c = capacity; c >= w; c--) best[c] = max(best[c], best[c - w] + v);
    }
    t.report("value", best[capacity]);
}

static void queue_relaxations(Trial& t) {
    int n = 600, rows = t.integer("rows", 1, 100), along = t.integer("along", 1, 100000);
    int across = t.integer("across", 1, 100000), shortcuts = t.integer("shortcuts", 0, 200);
    vector<vector<pair<int, int>>> graph(n);
    auto join = [&](int u, int v, int w) { graph[u].push_back({v, w}), graph[v].push_back({u, w}); };
    for (int v = 0; v < n; v++) {
        if (v + rows < n) join(v, v + rows, t.next(1, along));
        if ((v + 1) % rows && v + 1 < n) join(v, v + 1, t.next(1, across));
    }
    while (shortcuts--) { int u = t.next(0, n - 1); join(u, t.next(0, n - 1), 100000); }
    vector<ll> distance(n, 1e18);
    vector<char> waiting(n);
    deque<int> queue{0};
    ll pops = distance[0] = 0;
    for (; !queue.empty(); queue.pop_front(), pops++) {
        int u = queue.front();
        waiting[u] = 0;
        for (auto [v, w] : graph[u])
            if (distance[u] + w < distance[v]) {
                distance[v] = distance[u] + w;
                if (!waiting[v]) waiting[v] = 1, queue.push_back(v);
            }
    }
    t.report("pops", pops);
}

static void palindromes(Trial& t) {
    int n = t.integer("n", 1, 1500), letters = t.integer("letters", 1, 26);
    double common = t.real("common");
    string s(n, 'a');
    for (char& c : s) if (t.unit() >= common) c += t.next(0, letters - 1);
    ll count = 0;
    for (int centre = 0; centre < 2 * n - 1; centre++)
        for (int l = centre / 2, r = (centre + 1) / 2; l >= 0 && r < n && s[l] == s[r]; l--, r++) count++;
    t.report("palindromes", count);
}

static void convex_hull(Trial& t) {
    int n = t.integer("n", 3, 2000), shape = t.choice("shape", "square disk ring");
    ll radius = t.integer("radius", 1, 1000000);
    double hole = shape == 2 ? t.real("hole") : 0;
    vector<pair<ll, ll>> points;
    while (n--) {
        double a = t.unit(), b = t.unit(), r = radius * sqrt(hole + (1 - hole) * b);
        if (shape == 0) points.push_back({a * radius, b * radius});
        else points.push_back({r * cos(2 * M_PI * a), r * sin(2 * M_PI * a)});
    }
    sort(points.begin(), points.end());
    int corners = 0;
    for (int side = 0; side < 2; side++, reverse(points.begin(), points.end())) {
        vector<pair<ll, ll>> hull;
        for (auto [x, y] : points) {
            for (; hull.size() > 1; hull.pop_back()) {
                auto [ax, ay] = hull.end()[-2];
                auto [bx, by] = hull.back();
                if ((bx - ax) * (y - ay) > (by - ay) * (x - ax)) break;
            }
            hull.push_back({x, y});
        }
        corners += hull.size() - 1;
    }
    t.report("corners", corners);
}

static void popular_matching(Trial& t) {
    int n = t.integer("n", 2, 400), m = t.integer("m", 1, 1500), skew = t.integer("skew", 0, 40);
    Graph graph(n);
    vector<int> degree(n), partner(n, -1), seen(n, -1);
    while (m--) {
        int v = t.weighted(n, skew);
        graph[t.next(0, n - 1)].push_back(v), degree[v]++;
    }
    int size = 0;
    function<bool(int)> augment = [&](int u) {
        for (int v : graph[u])
            if (seen[v] != size) {
                seen[v] = size;
                if (partner[v] < 0 || augment(partner[v])) return partner[v] = u, true;
            }
        return false;
    };
    for (int u = 0; u < n; u++) size += augment(u);
    t.report("matching", size);
    t.report("degree", *max_element(degree.begin(), degree.end()));
}

static void bank_queue(Trial& t) {
    int gap = t.integer("gap", 1, 1000), service = t.integer("service", 1, 1000);
    int tellers = t.integer("tellers", 1, 8);
    t.real("vip");
    vector<ll> free_at(tellers);
    ll now = 0, longest = 0;
    for (int i = 0; i < 3000; i++) {
        now += t.next(0, gap);
        ll& teller = *min_element(free_at.begin(), free_at.end());
        longest = max(longest, teller - now);
        teller = max(teller, now) + t.next(1, service);
    }
    t.report("wait", longest);
}

static void mutated_period(Trial& t) {
    int n = 3000, period = t.integer("period", 1, 300), letters = t.integer("letters", 2, 26);
    double mutation = t.real("mutation");
    string base(300, 'a'), s(n, 'a');
    for (char& c : base) c += t.next(0, letters - 1);
    for (int i = 0; i < n; i++) {
        char other = 'a' + t.next(0, letters - 1);
        s[i] = t.unit() < mutation ? other : base[i % period];
    }
    vector<int> border(n);
    for (int i = 1, k = 0; i < n; i++) {
        while (k && s[i] != s[k]) k = border[k - 1];
        border[i] = k += s[i] == s[k];
    }
    t.report("borders", accumulate(border.begin(), border.end(), 0LL));
}

extern "C" void run(const char* name, unsigned long long seed, bool redraws,
                    decltype(Trial::ask) ask, decltype(Trial::report) report) {
    Trial trial{ask, report, seed, redraws};
    GENERATOR(flooded_cave) GENERATOR(weighted_parents) GENERATOR(three_core) GENERATOR(back_edges)
    GENERATOR(layered_dag) GENERATOR(knapsack) GENERATOR(queue_relaxations) GENERATOR(palindromes)
    GENERATOR(convex_hull) GENERATOR(popular_matching) GENERATOR(bank_queue) GENERATOR(mutated_period)
}
