import java.math.BigInteger;
import java.util.*;

public class Problem5 {
    static List<List<int[]>> roads = new ArrayList<>();
    static long longest = 0;

    // The longest way down from a village. Each route is two ways down from its top village.
    static long height(int village, int parent) {
        long best = 0;
        for (int[] road : roads.get(village)) {
            if (road[0] != parent) {
                long down = height(road[0], village) + road[1];
                longest = Math.max(longest, best + down);
                best = Math.max(best, down);
            }
        }
        return best;
    }

    // Weighted Diameter
    //
    // n: the number of villages
    // u, v, w: a road between villages u and v, w metres long
    //
    // Returns the length of the longest route.
    static long weightedDiameter(int n, int[] u, int[] v, int[] w) {
        for (int village = 0; village <= n; village++) {
            roads.add(new ArrayList<>());
        }
        for (int i = 0; i < n - 1; i++) {
            roads.get(u[i]).add(new int[] {v[i], w[i]});
            roads.get(v[i]).add(new int[] {u[i], w[i]});
        }
        height(1, 0);
        return longest;
    }

    // ---------- DO NOT EDIT BELOW THIS LINE ----------
    // What follows reads the input and calls your function, then prints its answer.

    public static void main(String[] args) throws Exception {
        java.io.OutputStream stdout = new java.io.FileOutputStream(java.io.FileDescriptor.out);
        System.setOut(new java.io.PrintStream(
                new java.io.BufferedOutputStream(stdout, 1 << 16), false, "UTF-8"));
        // As a hook, this also runs after an exception or a call to System.exit.
        Runtime.getRuntime().addShutdownHook(new Thread() {
            @Override
            public void run() {
                System.out.flush();
            }
        });
        // A thread of its own, with a stack that allows deep recursion.
        java.util.concurrent.FutureTask<Void> task =
                new java.util.concurrent.FutureTask<>(new Starter(), null);
        new Thread(null, task, "solution", 1 << 29).start();
        task.get();
    }

    private static final class Starter implements Runnable {
        private static final int END = -1;
        private final byte[] buffer = new byte[1 << 16];
        private int position;
        private int filled;

        @Override
        public void run() {
            int n = readInt();
            int[] u = new int[n - 1];
            int[] v = new int[n - 1];
            int[] w = new int[n - 1];
            for (int i = 0; i < n - 1; i++) {
                u[i] = readInt();
                v[i] = readInt();
                w[i] = readInt();
            }
            printAnswer(weightedDiameter(n, u, v, w));
        }

        private void printAnswer(long answer) {
            System.out.print(answer);
            System.out.write('\n');
        }

        private int readInt() {
            return (int) readLong();
        }

        private long readLong() {
            skipBlanks();
            boolean negative = peek(0) == '-';
            if (negative) {
                position++;
            }
            long value = 0;
            for (int digit = peek(0); digit >= '0'; digit = peek(0)) {
                value = value * 10 + (digit - '0');
                position++;
            }
            return negative ? -value : value;
        }

        private void skipBlanks() {
            for (int next = peek(0); next != END && next <= ' '; next = peek(0)) {
                position++;
            }
        }

        // The byte that is `ahead` places past the next one, or END.
        private int peek(int ahead) {
            while (position + ahead >= filled) {
                if (!refill()) {
                    return END;
                }
            }
            return buffer[position + ahead] & 0xFF;
        }

        private boolean refill() {
            System.arraycopy(buffer, position, buffer, 0, filled - position);
            filled -= position;
            position = 0;
            try {
                int added = System.in.read(buffer, filled, buffer.length - filled);
                filled += Math.max(added, 0);
                return added > 0;
            } catch (java.io.IOException error) {
                throw new java.io.UncheckedIOException(error);
            }
        }
    }
}
