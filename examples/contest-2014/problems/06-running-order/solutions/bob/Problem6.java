import java.math.BigInteger;
import java.util.*;

public class Problem6 {
    static Set<Integer> order = new LinkedHashSet<>();

    // Schedules all that must precede an act, and then the act.
    static void schedule(int act, int[] u, int[] v) {
        if (order.contains(act)) {
            return;
        }
        for (int i = 0; i < v.length; i++) {
            if (v[i] == act) {
                schedule(u[i], u, v);
            }
        }
        order.add(act);
    }

    // Running Order
    //
    // n, m: the numbers of acts and of rules
    // u, v: a rule: act u must come before act v
    //
    // Returns the acts in any order that keeps every rule.
    static long[] runningOrder(int n, int m, int[] u, int[] v) {
        for (int act = n; act >= 1; act--) {
            schedule(act, u, v);
        }
        long[] acts = new long[n];
        int place = 0;
        for (int act : order) {
            acts[place++] = act;
        }
        return acts;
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
            int m = readInt();
            int[] u = new int[m];
            int[] v = new int[m];
            for (int i = 0; i < m; i++) {
                u[i] = readInt();
                v[i] = readInt();
            }
            printAnswer(runningOrder(n, m, u, v));
        }

        private void printAnswer(long[] row) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < row.length; i++) {
                line.append(i > 0 ? " " : "").append(row[i]);
            }
            System.out.print(line.append('\n'));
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
