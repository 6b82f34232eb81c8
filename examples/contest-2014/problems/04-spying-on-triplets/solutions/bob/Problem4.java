import java.math.BigInteger;
import java.util.*;

public class Problem4 {
    // Spying on Triplets
    //
    // ch, phrase: the agreed character, and the message
    //
    // Called once for each case. Returns the number of positions where ch stands three times
    // in a row.
    static long spyingOnTriplets(char ch, String phrase) {
        // A triplet ends wherever the present run is at least three long.
        int run = 0;
        long triplets = 0;
        for (char letter : phrase.toCharArray()) {
            run = letter == ch ? run + 1 : 0;
            if (run >= 3) {
                triplets++;
            }
        }
        return triplets;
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
            while (hasInput()) {
                char ch = readChar();
                String phrase = readText();
                finishLine();
                printAnswer(spyingOnTriplets(ch, phrase));
            }
        }

        private void printAnswer(long answer) {
            System.out.print(answer);
            System.out.write('\n');
        }

        private char readChar() {
            return readWord().charAt(0);
        }

        private String readWord() {
            while (peek(0) == ' ') {
                position++;
            }
            String word = readThrough(false);
            skipSeparator();
            return word;
        }

        // The rest of the line.
        private String readText() {
            return readThrough(true);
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

        private boolean hasInput() {
            skipBlanks();
            return peek(0) != END;
        }

        private void finishLine() {
            while (peek(0) != END) {
                if (buffer[position++] == '\n') {
                    return;
                }
            }
        }

        private boolean endsLine(int next) {
            return next == '\n' || next == '\r' || next == END;
        }

        private void skipSeparator() {
            if (peek(0) == ' ') {
                position++;
            }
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
