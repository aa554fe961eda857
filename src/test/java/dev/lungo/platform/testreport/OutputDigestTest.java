package dev.lungo.platform.testreport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The files in {@code failing} are what the real tools printed for one small shop. Each of its two
 * parts fails in the same ways: 101 against 102 in the first, and 201 against 202 in the second.
 */
class OutputDigestTest {
  private static final int ROOM = 32_000;

  /** The tool, what each digest must have, and what it must not. */
  private static final String RECORDED =
      """
      maven # expected: <201> but was: <202>; PriceTest.java:6; bad amount 2x3; Lib.java:5; "2x3"; [a, 205]; platform dependent; Tests run: 18, Failures: 4 # org.junit.jupiter; Progress (; Downloading; Re-run Maven
      maven-compile # Price.java:4,5; required: java.lang.String; variable missing201; BUILD FAILURE # Re-run Maven
      gradle # PriceTest > total() FAILED; expected: <201> but was: <202>; PriceTest.java:6; bad amount 2x3; 18 tests completed # PASSED; org.junit.jupiter; NO-SOURCE
      javac # Price.java:4,5; found:    String,int; variable missing201; Price.java:7; 8 errors # Price.java:5: error
      pytest # assert 202 == 201; test_price.py:6; bad amount 2x3; shop.py:7; {'b': '205'} != {'b': '204'}; loading price; old_total is going away; 6 failed, 14 passed # PASSED; raw_decode
      unittest # FAIL: test_total (test_price; 201 != 202; test_price.py", line 6; bad amount 2x3; Extra data; failures=4 # test_sorts_taxes; decoder.py
      jest # ● price total; Expected: 201; Received: 202; price.test.js:3:15; shop.js:2:9; "b": "205"; 6 failed, 12 passed # ✓
      vitest # expected 202 to be 201; price.test.mjs:4:15; bad amount 2x3; "b": "205"; 6 failed | 12 passed # ✓
      node # price total; 202 !== 201; price.test.js:5:10; bad amount 2x3; b: '205'; fail 6 # Subtest: price; node:internal
      node-spec # ✖ price total; 202 !== 201; price.test.js:5:10; bad amount 2x3; b: '205'; fail 6 # ✔; node:internal
      tsc # Expected 2 arguments; price.ts:2,3; 'missing201'; to type '202' # price.ts(3,1)
      go # price_test.go:6: Total() = 202, want 201; index out of range [203]; price_test.go:16 # --- PASS; testing.go
      go-build # price/price.go:4; undefined: missing201; cannot use 202 # cart.go:4:2
      cargo # src/price.rs:3:5; left: 202; right: 201; InvalidDigit; is never used; 12 passed # ... ok; /rustc/
      rustc # `missing201`; src/price.rs:5:5; expected `String`, found integer; of type `i32` is missing; price.rs:3,4 # --explain
      gcc # price.c:4:3: error: too few arguments; price.c:5; ‘missing201’; unused variable # price.c:5:3
      gcc-templates # sort.cpp:6:12; no match for ‘operator<’ # stl_algo.h
      rspec # expected: 202; got: 201; price_spec.rb:4; -:b => 204; "2x3"; 8 examples, 6 failures # /gems/
      ruff # `os` imported but unused; --> cart.py:1:8; price.py:1; Undefined name `missing201` # --> price.py:1:8
      """;

  @ParameterizedTest
  @CsvSource(delimiterString = " # ", quoteCharacter = '\0', textBlock = RECORDED)
  void keepsEachFailuresPlaceAndValuesAndDropsTheNoise(String tool, String kept, String dropped)
      throws IOException {
    String output = recorded(tool);
    for (String saved : List.of(output, output.replace("\n", "\r\n"))) {
      assertThat(digest(saved, ROOM))
          .contains(kept.split("; "))
          .doesNotContain(dropped.split("; "))
          .doesNotContain("\033", "\r");
    }
  }

  @ParameterizedTest
  @CsvSource(delimiterString = " # ", quoteCharacter = '\0', textBlock = RECORDED)
  void everyLineIsShownOrInAMarkedGap(String tool) throws IOException {
    List<String> lines = List.of(recorded(tool).split("\n", -1));
    int next = 0;
    for (String shown : digest(recorded(tool), 3000).lines().toList()) {
      Matcher gap = Pattern.compile("\\[… (\\d+)(?:-(\\d+))?]").matcher(shown);
      if (gap.matches()) {
        assertThat(Integer.parseInt(gap.group(1))).isEqualTo(next + 1);
        next = Integer.parseInt(gap.group(gap.group(2) == null ? 1 : 2));
      } else if (!shown.matches("\\[(… marks|The same at|\\d+ more like).*")) {
        while (LineKind.of(PlainText.strip(lines.get(next))) == LineKind.FILLER) {
          next++;
        }
        String start = shown.split("…| ___$| ===$", -1)[0].replaceFirst("^[_=]+", "");
        assertThat(PlainText.strip(lines.get(next++))).contains(start);
      }
    }
    assertThat(next).isPositive();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "maven",
        "gradle",
        "pytest",
        "unittest",
        "jest",
        "vitest",
        "node",
        "go",
        "cargo",
        "rspec"
      })
  void sixtyFailuresAllKeepTheirValues(String tool) throws IOException {
    String run = PlainText.strip(recorded(tool));
    String output =
        lines(
            10,
            n ->
                run.replaceAll("\\b([12]0[1-5])\\b(?!:)", (n + 11) + "$1").replace("x3", "x3" + n));

    String digest = digest(output, ROOM);

    for (int n = 11; n <= 20; n++) {
      assertThat(digest).contains(n + "101", n + "102", n + "201", n + "202");
    }
    assertThat(digest.length()).isLessThan(Math.min(output.length(), ROOM * 5 / 4));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " # ",
      textBlock =
          """
          maven-compile # Cart.java:[4,8] method parse # 8 errors
          maven # Lib.java:5 # Tests run: 18
          gradle # bad amount 1x3 # 18 tests completed
          pytest # assert 102 == 101 # 6 failed
          jest # Received: 202 # 6 failed
          node # 102 !== 101 # fail 6
          """)
  void screenGetsTheFirstErrorsAndTheCount(String tool, String error, String count)
      throws IOException {
    List<String> shown = OutputDigest.failures(recorded(tool), 8);

    assertThat(shown).hasSizeLessThan(9).anyMatch(line -> line.contains(error));
    assertThat(shown.get(shown.size() - 1)).contains(count);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "period 602 ... 2000-02-28 is not the end of its month",
        "10:03:20 INFO GET /orders/7 answered 503 in 9ms",
        "10:03:20 INFO falling back to the slow path",
        "10:03:20 WARN pool is nearly full",
        "test 7: Errors: 1, 0 failed",
        "test_save ... WARNING: no index ... ok",
        "a.py::test_save cache was empty PASSED",
        "内存不足"
      })
  void rareLineOfAnUnknownToolIsKeptAndRepeatsAreCounted(String rare) {
    IntFunction<String> routine =
        n ->
            "period %d ... ok\n10:%02d:20 INFO GET /orders/%d answered 200 in %dms\ntest %d: Errors: 0, 0 failed"
                .formatted(n, n % 60, n, n % 37 + 1, n);

    String digest = digest(lines(3000, routine) + rare + "\n" + lines(3000, routine), ROOM);

    assertThat(digest)
        .contains("-9000]\n" + rare + "\n")
        .containsPattern("\\[599\\d more like this]")
        .hasSizeLessThan(1000);
  }

  @Test
  void everyLineWithARareNumberIsKeptHoweverEarlyItComes() {
    List<Integer> odd = List.of(4, 20, 700, 1500, 1501, 1800, 2000, 2200, 2400, 2600);
    IntFunction<String> shard =
        n -> "shard " + n + " has " + (odd.contains(n) ? 41 + n % 7 : 50) + " of 50";

    assertThat(digest(lines(3000, shard), ROOM))
        .contains(odd.stream().map(shard::apply).toList())
        .hasSizeLessThan(900);
  }

  @Test
  void templateErrorThatRepeatsKeepsEachPlaceInTheProject() throws IOException {
    String run = recorded("gcc-templates");

    assertThat(digest(lines(4, n -> run.replace("sort.cpp", "f" + n + ".cpp")), ROOM))
        .contains("f0.cpp:6:12", "f1.cpp:6:12", "f2.cpp:6:12", "f3.cpp:6:12");
  }

  @Test
  void goTestsThatFailInOneHelperEachKeepTheirMessage() {
    String message = "    args_test.go:62: got 7, want 8";
    String output = lines(3, n -> "--- FAIL: Test" + "abc".charAt(n) + " (0.00s)\n" + message);

    assertThat(digest(output, ROOM)).isEqualTo(output);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "  suite %s\n    .method\n      ✔ works",
        "  Passed Shop.CartTests.%s [< 1 ms]",
        "CartTest#test_%s = 0.00 s = .",
        "gcc -Wall -c src/%s.c -o out.o"
      })
  void routineLinesThatDifferInANameAreNoise(String routine) {
    String half =
        lines(300, n -> routine.formatted(Integer.toString(n, 26).replaceAll("\\d", "z")));

    assertThat(digest(half + "disk is slow\n" + half, ROOM))
        .contains("disk is slow")
        .hasSizeLessThan(300);
  }

  @Test
  void runOfOneLineIsCountedAndLaterLinesKeepTheirNumbers() {
    assertThat(digest("wait\n".repeat(9000) + "odd\n" + "wait\n".repeat(9000), ROOM))
        .contains("-9000]\nodd\n")
        .containsPattern("\\[1799\\d more like this]");
  }

  @Test
  void manyRareLinesOfOneShapeAreAllKept() {
    String digest =
        digest(
            lines(5000, n -> n % 50 == 7 ? "case " + n + " gave 7" : "case " + n + " is fine"),
            ROOM);

    assertThat(digest.lines().filter(line -> line.endsWith(" gave 7"))).hasSize(100);
    assertThat(digest).hasSizeLessThan(4000);
  }

  @Test
  void warningsThatDifferOnlyInANumberAreAllKept() {
    String digest =
        digest(lines(2000, n -> n % 40 == 1 ? "WARN option " + n + " is old" : "step " + n), ROOM);

    assertThat(digest.lines().filter(line -> line.startsWith("WARN option"))).hasSize(50);
  }

  @Test
  void longLineIsMaskedBeforeItIsCut() {
    byte[] bytes = ("Error: " + "key=SECRET ".repeat(900) + "but was 7\n").getBytes(UTF_8);
    OutputDigest digest = new OutputDigest((line, from, to, number) -> {});
    digest.write(bytes, 0, bytes.length);

    assertThat(digest.text(2000, text -> text.replace("SECRET", "*"), () -> "saved"))
        .contains("…", "but was 7", "; saved]")
        .doesNotContain("S", "T")
        .hasSizeLessThan(1100);
  }

  @Test
  void floodOfOneKindPushesOutNoOther() {
    IntFunction<String> name = n -> Integer.toString(n * 7919, 26).replaceAll("\\d", "z");
    String output =
        lines(3000, n -> "warning: " + name.apply(n) + " is unused")
            + lines(3000, n -> "ERROR retry " + n + " was refused")
            + "a.c:7:1: error: no price\n"
            + lines(3000, n -> "loaded " + name.apply(n))
            + "the end\n";

    assertThat(digest(output, ROOM))
        .contains("a.c:7:1: error: no price", "warning: ", "loaded ", "the end", "for lack of room")
        .containsPattern("\\[29\\d\\d more like this]")
        .hasSizeLessThan(ROOM * 5 / 4);
  }

  @Test
  void failuresWithTheSameErrorEachKeepIt() {
    String digest =
        digest(
            lines(
                30,
                n ->
                    "FAIL: test_"
                        + n
                        + "\nAssertionError: "
                        + (n % 2 == 0 ? 500 : 404)
                        + " != 200"),
            ROOM);

    assertThat(digest).contains("test_28\nAssertionError: 500", "test_29\nAssertionError: 404");
  }

  @Test
  void progressBarIsCountedAndItsLinesKeepTheirNumbers() {
    String bar =
        IntStream.rangeClosed(1, 99)
            .mapToObj(n -> "\r\033[K" + n + "% [" + "#".repeat(n) + "]")
            .collect(Collectors.joining());

    String digest =
        digest(
            "start\n" + bar + "\n" + lines(40, n -> "t" + n + " PASSED") + "disk is slow\n", ROOM);

    assertThat(digest).contains("more like this]", "-42]\ndisk is slow\n").hasSizeLessThan(900);
  }

  @Test
  void failureWhollyInALibraryKeepsItsInnermostFrame() {
    String frames = lines(9, n -> "    at f" + n + " (node_modules/db/pool.js:" + n + ":1)");

    assertThat(digest("start\nTypeError: no pool\n" + frames + "done\n", ROOM))
        .contains("pool.js:0:1")
        .doesNotContain("pool.js:1:1");
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
  }

  /** Writes in odd pieces, as a pipe does. */
  @Test
  void dropsWhatMavensFinishedStepsSaidButNotWhatWasAskedFor() {
    String output =
        """
        [INFO] Scanning for projects...
        [INFO] --- buildnumber:3.2.0:create (default) @ shop ---
        [INFO] Storing the branch
        [WARNING] No tag was found
        [INFO] --- dependency:3.6.1:tree (default-cli) @ shop ---
        [INFO] +- org.example:tax:jar:2.1:compile
        [INFO] --- antrun:3.1.0:run (greet) @ shop ---
        [INFO]      [echo] the answer is here
        [INFO] --- checkstyle:3.3.0:check (style) @ shop ---
        [INFO] Starting audit of the sources
        [INFO] BUILD FAILURE
        """;
    assertThat(digest(output + "[INFO] Total time: 1 s\n" + "last words\n".repeat(20), ROOM))
        .contains("No tag was found", "org.example:tax", "the answer is here", "Starting audit")
        .doesNotContain("Storing the branch");
  }

  private static String digest(String output, int room) {
    byte[] bytes = output.getBytes(UTF_8);
    OutputDigest digest = new OutputDigest((line, from, to, number) -> {});
    for (int at = 0; at < bytes.length; at += 997) {
      digest.write(bytes, at, Math.min(997, bytes.length - at));
    }
    return digest.text(room, text -> text, () -> "saved");
  }

  private static String recorded(String tool) throws IOException {
    try (InputStream in = OutputDigestTest.class.getResourceAsStream("failing/" + tool + ".txt")) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
