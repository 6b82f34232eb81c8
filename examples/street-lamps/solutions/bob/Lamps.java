import java.util.*;

class Lamps {
    // Each lamp stands in the middle of the longest run of houses that one lamp can light.
    static long[] placeLamps(int n, int r, int[] x) {
        TreeSet<Integer> houses = new TreeSet<>();
        for (int house : x) houses.add(house);
        long[] lamps = new long[n];
        int count = 0;
        for (Integer first = houses.first(); first != null; first = houses.higher(first + 2 * r)) {
            lamps[count++] = (first + houses.floor(first + 2 * r)) / 2;
        }
        return Arrays.copyOf(lamps, count);
    }
}
