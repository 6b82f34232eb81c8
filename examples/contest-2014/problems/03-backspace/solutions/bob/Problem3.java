import java.math.BigInteger;
import java.util.*;

public class Problem3 {
    // Backspace
    //
    // s: the letters to be typed, in order
    // t: the text that should be left
    //
    // Called once for each case. Returns whether typing s can leave exactly t. True prints as
    // YES, and false as NO.
    static boolean backspace(String s, String t) {
        // The kept letters stand at odd distances from each other, and the lengths decide
        // the first one's parity. So look each up among the positions of the right parity.
        List<List<Integer>> positions = new ArrayList<>();
        for (int key = 0; key < 2 * 26; key++) {
            positions.add(new ArrayList<>());
        }
        for (int i = 0; i < s.length(); i++) {
            positions.get(2 * (s.charAt(i) - 'a') + i % 2).add(i);
        }
        int from = (s.length() + t.length()) % 2;
        for (char letter : t.toCharArray()) {
            List<Integer> places = positions.get(2 * (letter - 'a') + from % 2);
            int found = Collections.binarySearch(places, from);
            int index = found >= 0 ? found : -found - 1;
            if (index == places.size()) {
                return false;
            }
            from = places.get(index) + 1;
        }
        return true;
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
        private byte[] token = new byte[64];

        @Override
        public void run() {
            int q = readInt();
            for (int i = 0; i < q; i++) {
                String s = readWord();
                String t = readWord();
                printAnswer(backspace(s, t));
            }
        }

        private void printAnswer(boolean answer) {
            System.out.print(answer ? "YES" : "NO");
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

        private String readWord() {
            skipBlanks();
            return readThrough(false);
        }

        private String readThrough(boolean spaces) {
            int length = 0;
            for (int next = peek(0); spaces ? !endsLine(next) : next > ' '; next = peek(0)) {
                if (length == token.length) {
                    token = java.util.Arrays.copyOf(token, 2 * length);
                }
                token[length++] = buffer[position++];
            }
            return new String(token, 0, length, java.nio.charset.StandardCharsets.UTF_8);
        }

        private boolean endsLine(int next) {
            return next == '\n' || next == '\r' || next == END;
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
