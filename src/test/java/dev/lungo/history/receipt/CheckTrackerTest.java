package dev.lungo.history.receipt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.platform.process.CommandWatch;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.process.Shell;
import dev.lungo.platform.syntax.Grammar;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.syntax.ShellScript;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs command lines in a real shell, with the parser and as on a machine where it cannot load. The
 * program {@code make} fails with 2 if it is given the goal "bad" or runs in the folder "bad".
 */
class CheckTrackerTest {
  private static Parsers working;
  private static Parsers unloadable;
  private static HostShell host;
  private static Path root;

  @BeforeAll
  static void makeParsers(@TempDir Path cache) throws IOException {
    working = new Parsers(cache);
    unloadable = new Parsers(Files.createFile(cache.resolve("not-a-folder")));
    assertThat(working.unavailable(Grammar.BASH)).isEmpty();
    assertThat(unloadable.unavailable(Grammar.BASH)).isPresent();
    root = Files.createDirectories(cache.resolve("project")).toRealPath();
    for (String folder : List.of("app", "bad", "bin")) {
      Files.createDirectory(root.resolve(folder));
    }
    Path make = root.resolve("bin/make");
    Files.writeString(
        make, "#!/bin/sh\necho made \"$@\" $V\ncase \"$* ${PWD##*/}\" in *bad*) exit 2;; esac\n");
    assertThat(make.toFile().setExecutable(true)).isTrue();
    host = new HostShell(Map.of("PATH", make.getParent() + ":" + System.getenv("PATH")));
  }

  @AfterAll
  static void closeShell() {
    host.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "cd app && ./mvnw -q verify | tail # true",
        "npm run test:unit # true",
        "python3 -m pytest # true",
        "python3 test_cart.py # true",
        "cargo build # true",
        "CI=1 timeout 60 uv run pytest # true",
        "npm --prefix web test # true",
        "ls | xargs -n1 pytest # true",
        "timeout -s KILL 60 make test # true",
        "stdbuf -oL make # true",
        "uv run --extra dev pytest # true",
        "yarn workspace web test # true",
        "cargo +nightly test # true",
        "npm t # true",
        "sh tests/run.sh # true",
        "ls | xargs grep test # false",
        "ls | xargs test -f # false",
        "diff tests/x tests/x # false",
        "python3 -m json.tool tests/d.json # false",
        "npm install jest # false",
        "make 2>&1 --version # false",
        "test -f a # false",
        "mvn -v # false",
        "echo 'a; make' > build # false",
        "ls src/test # false",
        "git diff test.sh # false",
        "cat build.gradle | grep test # false",
        "python3 main.py # false"
      })
  void tellsChecksFromOtherCommands(String command, boolean check) {
    for (Parsers parsers : List.of(working, unloadable)) {
      assertThat(
              ShellScript.read(command, Map.of(), parsers).steps().stream()
                  .map(CheckCommands::words)
                  .anyMatch(CheckCommands::isCheck))
          .isEqualTo(check);
    }
  }

  /** The columns are a line, its ending, and its ending with no parser. ¶ is a line end. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      quoteCharacter = '^',
      textBlock =
          """
          cd bad && make 2>&1 | tail -5 @ exit 2 @ status hidden
          make bad |& tail @ exit 2 @ status hidden
          make | grep absent @ exit 0 @ status hidden
          make bad &>log && echo ok @ exit 2 @ exit 2
          make && echo ok @ exit 0 @ exit 0
          make && sh -c 'exit 3' @ exit 3 @ exit 3
          make && cd missing && make all @ exit 1 @ exit 1
          make || make all @ exit 0 @ status hidden
          make bad > "$(echo log)" @ exit 2 @ exit 2
          make -j"$(echo 2)" bad | tail @ exit 2 @ status hidden
          out=$(make bad); echo "$? $out" @ exit 2 @ status hidden
          V=é make bad # it's slow; really @ exit 2 @ exit 2
          echo 😀; V=1 make \\¶ bad | tail @ exit 2 @ status hidden
          make bad &&¶ echo ok @ exit 2 @ exit 2
          make bad; echo "status $?" @ exit 2 @ status hidden
          false; make $? @ exit 0 @ exit 0
          make bad | cat; echo ${PIPESTATUS[0]} @ exit 2 @ status hidden
          make bad || true @ exit 2 @ status hidden
          (make bad && echo ok) | tail @ exit 2 @ status hidden
          true || (echo a && make) @ status hidden @ status hidden
          cd missing && make @ exit 1 @ exit 1
          make bad & wait @ status hidden @ status hidden
          if make bad; then echo ok; fi @ exit 2 @ status hidden
          if [ -f absent ]; then make; fi @ status hidden @ status hidden
          for d in bad app; do (cd $d; make); done @ exit 2 @ status hidden
          for g in bad all; do make $g; done @ exit 2 @ status hidden
          set -e; false || make; make bad; echo late @ exit 2 @ status hidden
          (set -e; for g in all bad; do make $g; done) | cat @ status hidden @ status hidden
          set -eux; make; echo done @ exit 0 @ status hidden
          exec >log; make bad; true @ exit 2 @ status hidden
          cat > a <<'E' && make bad | cat¶make¶E¶cat a @ exit 2 @ status hidden
          cat <<A; cat <<B¶a¶A¶b¶B¶make bad <<C | tail¶c¶C @ exit 2 @ status hidden
          make >log bad; cat log @ status hidden @ status hidden
          absent-test.sh 2>&1 | cat @ exit 127 @ status hidden
          echo "a; make" @ no check @ no check
          cat > a <<'E'¶make¶E @ no check @ no check
          f() { make bad; echo "$?"; }; f @ exit 2 @ no check
          f() { make bad; }; export -f f; bash -c f; echo $? @ status hidden @ no check
          : bad; make $_ && echo ok @ exit 2 @ exit 2
          trap 'echo failed' ERR; make bad; true @ status hidden @ status hidden
          TIMEFORMAT=took; time make bad >log 2>&1; true @ exit 2 @ status hidden
          echo "$(make bad | tail)" @ exit 2 @ no check
          make $(make bad) | cat @ exit 2 @ status hidden
          ! make bad @ no check @ no check
          """)
  void reportsTheChecksOwnStatusAndChangesNothingElse(String text, String ending, String blind)
      throws IOException {
    String line = text.replace('¶', '\n');
    assertThat(ending(working, line)).isEqualTo(ending);
    assertThat(ending(unloadable, line)).isEqualTo(blind);
    assertThat(run(line, watch(working, new CheckTracker())))
        .isEqualTo(run(line, CommandWatch.NONE));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      quoteCharacter = '^',
      textBlock =
          """
          bash -c "make bad | tail -1" @ exit 2
          bash -c 'make | tail -1' @ exit 0
          V=1 timeout 60 sh -uc 'cd bad; make "it'\\''s" | cat' | cat @ exit 2
          bash -o pipefail -c "sh -c 'make bad; echo \\$?'" @ exit 2
          sh -c 'make bad' || true @ exit 2
          bash -c "make $HOME bad | tail" @ status hidden
          bash -c "cd $PWD && make" @ exit 0
          bash -c 'echo make' @ no check
          """)
  void looksIntoANestedShell(String line, String ending) throws IOException {
    assertThat(ending(working, line)).isEqualTo(ending);
    assertThat(run(line, watch(working, new CheckTracker())))
        .isEqualTo(run(line, CommandWatch.NONE));
  }

  /** The first command does not pass, and the second does. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      textBlock =
          """
          make clean bad @ make clean @ failed
          make bad @ make @ failed
          cd bad && make @ make @ failed
          (cd bad && make) @ (cd bad); make @ failed
          make all & wait @ make clean @ status hidden
          make all & wait @ make all @
          cd missing && make all @ make clean @ not reached
          cd missing && make all @ make all @
          make all >/absent/log @ export SKIP=1; make all @ failed
          make all >/absent/log @ git stash -q; make all; git stash pop; true @ failed
          make && cd missing && make all @ make @ not reached
          make all >/absent/log @ (cd app); make all | cat @
          for g in bad; do make $g; done @ for g in all; do make $g; done @ failed
          """)
  void warnsUntilTheSameCheckPassesInTheSameFolder(String first, String second, String warning)
      throws IOException {
    CheckTracker tracker = new CheckTracker();
    run(first, watch(working, tracker));
    run(second, watch(working, tracker));
    CheckTracker.Summary summary = tracker.take(Instant.EPOCH, Instant.EPOCH);
    assertThat(summary.last().passed()).isTrue();
    assertThat(summary.warnings().stream().map(line -> line.substring(0, line.indexOf(','))))
        .isEqualTo(warning == null ? List.of() : List.of(warning));
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          pytest, pytest a.py, true
          pytest a.py, pytest, false
          python3 -m pytest -q, timeout 60 pytest -x a.py::test_b, true
          pytest tests, pytest tests/a.py -k total, true
          pytest -k total, pytest, false
          pytest, pytest -m slow, false
          pytest --ignore a.py, pytest a.py, false
          pytest, SLOW=1 pytest, false
          make clean test, make test, true
          make test, make -C app test, false
          make -C app test, make -C test app, false
          make -j8 test, make test, true
          make -i test, make test, false
          ./mvnw -q verify, mvn test -Dtest=CartTest, true
          mvn test, mvn verify, false
          mvn test -Dtest=CartTest, mvn test, false
          mvn verify -DskipTests, mvn verify, false
          mvn test, mvn test -Pslow, false
          gradle build -x test, gradle test, false
          ./gradlew check, ./gradlew test --tests Cart, true
          go test ./..., go test -run TestA ./cart, true
          go test, go test ./..., false
          go test ./..., go test -race ./..., false
          cargo test, cargo test total, true
          cargo test, cargo test --workspace, false
          cargo build, cargo test, false
          npm run test, npm test, true
          npm test, npm test -- --slow, false
          sh test.sh, sh test.sh slow, false
          python -m unittest, python -m unittest tests.test_a, true
          """)
  void knowsWhichCheckSurelyIncludesAnother(String later, String earlier, boolean includes) {
    assertThat(scope(later).includes(scope(earlier))).isEqualTo(includes);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          pytest, pytest unit/test_a.py::test_b, true
          pytest, pytest unit/check_a.py, false
          pytest, pytest e2e/test_a.py, false
          pytest, pytest unit/slow/test_a.py, false
          pytest e2e, pytest e2e/test_a.py, true
          pytest unit/check_a.py, pytest unit/check_a.py::test_b, true
          python -m unittest, python -m unittest unit.test_a.Cart, true
          python -m unittest, python -m unittest e2e/test_a.py, false
          mvn test, mvn test -Dtest=shop.CartTest#total, true
          mvn test, mvn test -Dtest=CartIT, false
          mocha, mocha test/a.js, true
          mocha, mocha test/slow/a.js, false
          """)
  void aWiderRunIncludesOnlyWhatItsRunnerFinds(
      String later, String earlier, boolean finds, @TempDir Path folder) throws IOException {
    Files.createFile(Files.createDirectory(folder.resolve("unit")).resolve("__init__.py"));
    Files.createDirectory(folder.resolve("e2e"));
    Files.writeString(
        folder.resolve("pyproject.toml"),
        "testpaths = [\n  'unit/',\n]\naddopts = '--ignore=unit/slow'\n");
    assertThat(passOf(later, folder).covers(passOf(earlier, folder), Instant.EPOCH))
        .isEqualTo(finds);
  }

  @ParameterizedTest
  @CsvSource({"CartIT#total, true", "shop.Cart*, true", "CartIT.java, true", "SlowTest, false"})
  void mavensReportsSayWhichClassesAWiderRunIncluded(
      String test, boolean included, @TempDir Path folder) throws IOException {
    Path reports = Files.createDirectories(folder.resolve("target/surefire-reports"));
    Files.createFile(reports.resolve("TEST-shop.CartIT.xml"));
    Files.createFile(reports.resolve("TEST-shop.SlowTest.xml")).toFile().setLastModified(0);
    assertThat(
            passOf("mvn test", folder)
                .covers(passOf("mvn test -Dtest=" + test, folder), Instant.ofEpochSecond(1)))
        .isEqualTo(included);
  }

  private static CheckRun passOf(String line, Path folder) {
    var check =
        new CheckScript.Check(
            List.of(line.split(" ")), List.of(), CheckScript.Evidence.MARKS, false);
    return new CheckRun(line, check, folder, 0, "");
  }

  @Test
  void aJobThatBeganBeforeAFailureDoesNotClearIt() {
    CheckTracker tracker = new CheckTracker();
    for (int status : List.of(1, 0)) {
      var ran = new Shell.Ran("make", null, Instant.ofEpochSecond(status), Instant.now());
      tracker.add(
          new CommandRecord(ran, List.of(CheckRun.ofLine("make", root, status)), null, false));
    }
    assertThat(tracker.take(Instant.EPOCH, Instant.EPOCH).warnings()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "find . -exec pytest {} +, false",
    "ls | xargs ./suite, false",
    "ls | xargs cat, true"
  })
  void aProgramThatRunsAnotherIsNoViewer(String line, boolean shows) {
    assertThat(CheckCommands.onlyShowsText(line, working)).isEqualTo(shows);
  }

  @ParameterizedTest
  @CsvSource({
    "cd a && go test ./..., cd a && go test -v ./...",
    "go test -json, go test -json",
    "cargo test, cargo test"
  })
  void verifyHasGoListItsTests(String given, String run) {
    assertThat(Verifier.withCounts(given)).isEqualTo(run);
  }

  @ParameterizedTest
  @ValueSource(strings = {"make -s test", "grep -rn 'a b' app | head"})
  void plainChecksAndOtherCommandsDoNotLoadTheParser(String line, @TempDir Path cache)
      throws IOException {
    ending(new Parsers(cache), line);
    assertThat(cache).isEmptyDirectory();
  }

  private static CheckScope scope(String command) {
    return CheckScope.of(List.of(command.split(" ")));
  }

  private static String ending(Parsers parsers, String line) throws IOException {
    CheckTracker tracker = new CheckTracker();
    run(line, watch(parsers, tracker));
    run("ls", watch(parsers, tracker));
    var last = tracker.take(Instant.EPOCH, Instant.EPOCH).last();
    return last.command().equals(line) ? last.ending() : "no check";
  }

  private static CommandWatch watch(Parsers parsers, CheckTracker tracker) {
    return new WatchedCommand(parsers, root, "token", false, tracker::add);
  }

  /** Returns the line's output, exit status and last folder. */
  private static List<Object> run(String line, CommandWatch watch) throws IOException {
    var output = new ByteArrayOutputStream();
    Shell.Exit exit = watch.around(host).start(line, root, output).exit().join();
    watch.end(new Shell.Ran(line, exit, Instant.now(), Instant.now()));
    return List.of(output.toString(UTF_8), exit.status(), exit.directory());
  }
}
