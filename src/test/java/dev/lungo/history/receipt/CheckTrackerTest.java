package dev.lungo.history.receipt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.platform.process.Shell;
import dev.lungo.platform.syntax.Grammar;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.syntax.ShellScript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How command lines are read, with the parser and on a machine where it cannot load. */
class CheckTrackerTest {
  private static Parsers working;
  private static Parsers unloadable;

  @BeforeAll
  static void makeParsers(@TempDir Path cache) throws IOException {
    working = new Parsers(cache);
    unloadable = new Parsers(Files.createFile(cache.resolve("not-a-folder")));
    assertThat(working.unavailable(Grammar.BASH)).isEmpty();
    assertThat(unloadable.unavailable(Grammar.BASH)).isPresent();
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
        "diff tests/x tests/x # false",
        "python3 -m json.tool tests/d.json # false",
        "npm install jest # false",
        "make 2>&1 --version # false",
        "test -f a # false",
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
                  .anyMatch(CheckCommands::isCheck))
          .isEqualTo(check);
    }
  }

  /** The middle column has the statuses of the last pipeline, and a ¶ stands for a line end. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      quoteCharacter = '^',
      textBlock =
          """
          cd app && make 2>&1 | tail -5 @ 2 0 @ exit 2
          make |& tail @ 2 0 @ exit 2
          make &>log && echo ok @ 2 @ exit 2
          make > "$(mktemp)" @ 2 @ exit 2
          make -j"$(nproc)" | tail @ 2 0 @ exit 2
          out=$(make) @ 2 @ exit 2
          time (cd app && make) @ 2 @ exit 2
          make; @ 2 @ exit 2
          make # it's slow; really @ 2 @ exit 2
          make \\¶ all | tail @ 2 0 @ exit 2
          make &&¶ echo ok @ 2 @ exit 2
          make && [ -f a ] @ 0 @ exit 0
          make && ! grep x log @ 0 @ exit 0
          cat > a <<'E'¶make¶E¶pytest | tail @ 1 0 @ exit 1
          make; [ -f a ] @ 0 @ status hidden
          make; (( 1 )) @ 0 @ status hidden
          make || [[ -f a ]] @ 0 @ status hidden
          make; x=1 @ 0 @ status hidden
          make¶echo done @ 0 @ status hidden
          make & @ 0 @ status hidden
          true || make @ 0 @ status hidden
          if make; then echo ok; fi @ 0 @ status hidden
          if [ -f a ]; then make; fi @ 0 @ status hidden
          for d in a b; do make -C $d; done @ 0 @ status hidden
          echo "a; make" @ 0 @ no check
          echo $(make) @ 0 @ no check
          cat > a <<'E'¶make¶E @ 0 @ no check
          f() { make; } @ 0 @ no check
          ! make @ 0 @ no check
          """)
  void reportsAStatusOnlyIfItIsTheChecksOwn(String line, String statuses, String ending) {
    for (Parsers parsers : List.of(working, unloadable)) {
      assertThat(ending(parsers, line.replace('¶', '\n'), statuses)).as(line).isEqualTo(ending);
    }
  }

  @Test
  void plainChecksAndOtherCommandsDoNotLoadTheParser(@TempDir Path cache) {
    assertThat(ending(new Parsers(cache), "./mvnw -q test", "1")).isEqualTo("exit 1");
    assertThat(ending(new Parsers(cache), "grep -rn 'a b' src | head", "0 0"))
        .isEqualTo("no check");
    assertThat(cache).isEmptyDirectory();
  }

  private static String ending(Parsers parsers, String line, String statuses) {
    CheckTracker tracker = new CheckTracker(parsers);
    tracker.add(ran(line, statuses));
    tracker.add(ran("ls", "0"));
    var last = tracker.take(Instant.EPOCH, Instant.EPOCH).last();
    return last.command().equals(line) ? last.ending() : "no check";
  }

  private static Shell.Ran ran(String line, String statuses) {
    List<Integer> stages = Stream.of(statuses.split(" ")).map(Integer::valueOf).toList();
    Shell.Exit exit = new Shell.Exit(stages.get(stages.size() - 1), "", false, stages);
    return new Shell.Ran(line, exit, Instant.EPOCH, Instant.EPOCH);
  }
}
