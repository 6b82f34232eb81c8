import java.util.Scanner;

// Finds the page's binary digits, from the highest to the lowest.
public class Problem7 {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = Integer.parseInt(in.nextLine());
        int page = 0;
        for (int bit = Integer.highestOneBit(n); bit > 0; bit >>= 1) {
            if ((page | bit) <= n) {
                System.out.println("? " + (page | bit));
                System.out.flush();
                if (in.nextLine().equals("YES")) {
                    page |= bit;
                }
            }
        }
        System.out.println("! " + page);
        System.out.flush();
    }
}
