import java.math.BigInteger;
import java.util.*;

public class Problem1 {
    // Contest Timing
    //
    // d, h, m: the day, the hour and the minute when Mira stops
    //
    // Returns the minutes since the start, or -1 for a moment before it.
    static long contestTiming(int d, int h, int m) {
        int start = (11 * 24 + 11) * 60 + 11;
        int stop = (d * 24 + h) * 60 + m;
        return stop < start ? -1 : stop - start;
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
            int d = readInt();
            int h = readInt();
            int m = readInt();
            printAnswer(contestTiming(d, h, m));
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
