import java.math.BigInteger;
import java.util.*;

public class Problem2 {
    // Binary
    //
    // n: the number to show
    //
    // Called once for each case. Returns the digits of n in base 2.
    static String toBinary(long n) {
        // The remainders of repeated halving are the digits, last first.
        StringBuilder digits = new StringBuilder();
        long rest = n;
        do {
            digits.append(rest % 2);
            rest /= 2;
        } while (rest > 0);
        return digits.reverse().toString();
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
            while (hasInput()) {
                long n = readLong();
                printAnswer(toBinary(n));
            }
        }

        private void printAnswer(String answer) {
            System.out.print(answer);
            System.out.write('\n');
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

        private boolean hasInput() {
            skipBlanks();
            return peek(0) != END;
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
