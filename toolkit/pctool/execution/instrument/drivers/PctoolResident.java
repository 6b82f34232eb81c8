import java.io.*;
import java.lang.management.ManagementFactory;
import java.lang.reflect.*;
import java.net.*;
import java.nio.*;
import java.util.function.IntConsumer;

/** Loads a program's classes anew for each run, in one JVM. resident.py has the protocol. */
public class PctoolResident {
    static final int TIMED_OUT = -1000, SLOWDOWN = 10, GRACE_MS = 200, MOST_OUTPUT = 1 << 26;
    static final long STACK_BYTES = 1L << 28;
    static volatile int status;
    static volatile boolean exited;

    static class Exit extends Error {}

    public static void main(String[] args) throws Exception {
        String[] own = java.util.Arrays.copyOfRange(args, 1, args.length);
        String only = System.getenv("PCTOOL_MUTANT");
        if (only != null) {
            System.setProperty("pctool.mutant", only);
            System.getProperties().put("pctool.exit", (IntConsumer) System::exit);
            start(PctoolResident.class.getClassLoader(), args[0], own);
            return;
        }
        System.getProperties().put("pctool.exit", (IntConsumer) code -> {
            status = code;
            exited = true;
            throw new Exit();
        });
        InputStream request = new BufferedInputStream(System.in);
        OutputStream report = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out));
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        long microsLeft = number(request) * 1000, each = number(request);
        if (number(request) > 0) return;  // a checker in Java gets ordinary runs
        int[] versions = new int[(int) number(request)];
        for (int i = 0; i < versions.length; i++) versions[i] = (int) number(request);
        for (int input = 0, inputs = (int) number(request); input < inputs; input++) {
            byte[] data = request.readNBytes((int) number(request));
            long limit = each + GRACE_MS;
            for (int version : versions) {
                if (microsLeft <= 0) Runtime.getRuntime().halt(0);
                ByteArrayOutputStream output = new ByteArrayOutputStream() {
                    @Override public synchronized void write(byte[] bytes, int from, int size) {
                        if (count > MOST_OUTPUT) throw new OutOfMemoryError();
                        if (!exited) super.write(bytes, from, size);
                    }
                };
                System.setIn(new ByteArrayInputStream(data));
                System.setOut(new PrintStream(output, true, "UTF-8"));
                System.setProperty("pctool.mutant", "" + version);
                long micros = run(args[0], own, limit);
                int ending = status;
                byte[] printed = ending == 0 ? output.toByteArray() : new byte[0];
                ByteBuffer head = ByteBuffer.allocate(28).order(ByteOrder.nativeOrder());
                head.putInt(input).putInt(version).putInt(ending).putInt((int) micros);
                report.write(head.putInt(printed.length).array());
                report.write(printed);
                report.flush();
                // A thread cannot be stopped, so the JVM goes with it.
                if (ending == TIMED_OUT) Runtime.getRuntime().halt(0);
                microsLeft -= micros;
                if (version == 0 && ending != 0) break;
                if (version == 0) limit = micros * SLOWDOWN / 1000 + GRACE_MS;
            }
        }
        Runtime.getRuntime().halt(0);
    }

    /** Waits for all the program's threads, and returns the microseconds that they took. */
    static long run(String main, String[] args, long milliseconds) throws Exception {
        URL[] folder = {PctoolResident.class.getProtectionDomain().getCodeSource().getLocation()};
        ThreadGroup group = new ThreadGroup("program") {
            @Override public void uncaughtException(Thread thread, Throwable error) {}
        };
        status = 0;
        exited = false;
        long started = System.nanoTime();
        try (URLClassLoader loader = new URLClassLoader(folder, ClassLoader.getPlatformClassLoader())) {
            new Thread(group, () -> {
                try {
                    start(loader, main, args);
                } catch (Throwable error) {
                    if (!exited) status = 1;
                }
            }, "main", STACK_BYTES).start();
            Thread[] alive = new Thread[1];
            while (group.enumerate(alive) > 0) {
                alive[0].join(10);
                // On a busy machine the clock runs on while the program waits for a core.
                long waited = (System.nanoTime() - started) / 1000000;
                if (waited > milliseconds && (waited > 20 * milliseconds || cpuOf(alive[0]) > milliseconds)) {
                    status = TIMED_OUT;
                    break;
                }
            }
        }
        return (System.nanoTime() - started) / 1000;
    }

    static long cpuOf(Thread thread) {
        return ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()) / 1000000;
    }

    static void start(ClassLoader loader, String main, String[] args) throws Exception {
        Method method = loader.loadClass(main).getMethod("main", String[].class);
        method.setAccessible(true);
        method.invoke(null, (Object) args);
    }

    static long number(InputStream request) throws IOException {
        long value = 0;
        for (int c; (c = request.read()) >= '0'; ) value = value * 10 + c - '0';
        return value;
    }
}
